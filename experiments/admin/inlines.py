from typing import Any

from django import forms
from django.contrib import admin
from django.db import models
from django.http import HttpRequest

from experiments.admin.forms import TextField
from experiments.models import Exit, Question, QuizItem, RuleText, StudySet


class StudyPart(admin.StackedInline):
    extra = 0
    classes = ["collapse"]
    formfield_overrides = {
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


class QuizInline(FrozenPart):
    model = QuizItem
    fields = [("order", "condition"), "prompt", "options", "answer", "explanation"]


class SurveyInline(FrozenPart):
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
    verbose_name_plural = "Exits and completion codes"
    fields = ["message", "code", "return_url", "amount"]
    can_delete = False

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
