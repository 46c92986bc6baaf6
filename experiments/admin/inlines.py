from typing import Any

from django import forms
from django.contrib import admin
from django.db import models
from django.http import HttpRequest

from experiments.models import Exit, RuleText, StudySet
from experiments.researchers.forms import NUMBER_FIELDS
from experiments.tasks.questionnaire.models import Question
from experiments.tasks.quiz.models import QuizItem
from groundwork.numbers import WholeNumberField
from groundwork.text_fields import TextField


class StudyPart(admin.StackedInline):
    extra = 0
    classes = ["collapse"]
    formfield_overrides = NUMBER_FIELDS | {
        models.TextField: {
            "form_class": TextField,
            "widget": forms.Textarea({"rows": 3, "cols": 80}),
        }
    }


class FrozenPart(StudyPart):
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not (obj and obj.frozen_at) and super().has_add_permission(request, obj)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not (obj and obj.frozen_at) and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not (obj and obj.frozen_at) and super().has_delete_permission(request, obj)


class ItemForm(forms.ModelForm):
    order = WholeNumberField(
        required=False, min_value=0, max_value=10_000, help_text="Empty puts it last."
    )

    def save(self, commit: bool = True) -> Any:
        item = self.instance
        if self.cleaned_data["order"] is None:
            siblings = type(item).objects.filter(study=item.study)
            item.order = siblings.aggregate(last=models.Max("order", default=0))["last"] + 1
        return super().save(commit)


class QuizInline(FrozenPart):
    form = ItemForm
    model = QuizItem
    fields = [("order", "condition"), "prompt", "options", "answer", "explanation"]


class SurveyInline(FrozenPart):
    form = ItemForm
    model = Question
    fields = [("order", "condition", "kind"), "key", "prompt", "low", "middle", "high"]


class RuleTextInline(FrozenPart):
    model = RuleText
    autocomplete_fields = ["game"]


class SetInline(FrozenPart):
    model = StudySet
    autocomplete_fields = ["games"]


class ExitInline(StudyPart):
    model = Exit
    verbose_name_plural = "Exit messages"
    fields = ["message"]
    can_delete = False

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
