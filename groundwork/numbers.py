"""Form fields for numbers as people type them, with a decimal point or a decimal comma."""

import re
from typing import Any

from django import forms

_DECIMAL_COMMA = re.compile(r"[+-]?\d*,\d+")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


class _Typed(forms.Field):
    """In a text box, since a browser's number box drops a typed comma and makes 50 of 0,50."""

    default_error_messages = {
        "invalid": "Enter a plain number, such as 0.50 or 0,50.",
        "ambiguous": "%(typed)s could mean %(large)s or %(small)s. Enter it without the comma.",
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"widget": forms.TextInput({"size": 8}), **options})

    def to_python(self, value: Any) -> Any:
        typed = "" if value is None else str(value).strip().replace("\N{MINUS SIGN}", "-")
        with_point = typed.replace(",", ".")
        if _THOUSANDS.fullmatch(typed):
            readings = {"typed": typed, "large": typed.replace(",", ""), "small": with_point}
            raise forms.ValidationError(self.error_messages["ambiguous"], "ambiguous", readings)
        return super().to_python(with_point if _DECIMAL_COMMA.fullmatch(typed) else typed)


class DecimalField(_Typed, forms.DecimalField):
    pass


class FloatField(_Typed, forms.FloatField):
    pass


class WholeNumberField(forms.IntegerField):
    """In a text box, since a browser's number box drops a typed comma and makes 15 of 1,5."""

    def __init__(self, **options: Any) -> None:
        options["widget"] = forms.TextInput({"inputmode": "numeric", "size": 8})
        super().__init__(**options)

    def to_python(self, value: Any) -> Any:
        if "." in str(value):  # Django would read 1.000 as 1
            raise forms.ValidationError(self.error_messages["invalid"], "invalid")
        return super().to_python(value)
