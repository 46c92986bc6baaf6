"""Columns whose forms read a decimal comma."""

from typing import Any

from django.db import models

from groundwork import numbers


class DecimalField(models.DecimalField):
    def formfield(self, *args: Any, **options: Any) -> Any:
        return super().formfield(*args, **{"form_class": numbers.DecimalField, **options})


class FloatField(models.FloatField):
    def formfield(self, *args: Any, **options: Any) -> Any:
        return super().formfield(*args, **{"form_class": numbers.FloatField, **options})
