"""The rows on a study's Settings page."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db import models
from django.http import HttpRequest

from experiments.models import Exit, RuleText
from experiments.researchers.forms import NUMBER_FIELDS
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


class RuleTextInline(FrozenPart):
    model = RuleText
    autocomplete_fields = ["game"]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "text":
            kwargs["help_text"] = RuleText.WARNING
        return super().formfield_for_dbfield(db_field, request, **kwargs)


class ExitInline(StudyPart):
    model = Exit
    verbose_name_plural = "Exit messages"
    fields = ["message"]
    can_delete = False

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
