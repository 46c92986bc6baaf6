"""A task describes its settings once, as a frozen dataclass whose fields come from this module.

That gives the block's form, the checks on a design file, the defaults and the manual's table.
"""

import copy
import dataclasses
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from django import forms

from groundwork import numbers
from modeling import BadAgent, parse_agent


@dataclasses.dataclass(frozen=True)
class Setting:
    name: str
    default: Any
    form_field: forms.Field
    common: bool  # the form shows these first
    stays_editable: bool  # after the first participant has frozen the design
    for_everybody: bool  # no level of a factor can change it


class AgentField(forms.CharField):
    def clean(self, value: Any) -> str:
        try:
            return str(parse_agent(super().clean(value)))
        except BadAgent as error:
            raise forms.ValidationError(str(error)) from None


def setting(default: Any, form_field: forms.Field, *, common: bool = True) -> Any:
    """A setting that any Django form field checks. JSON must be able to hold its value."""
    return dataclasses.field(default=default, metadata={"form_field": form_field, "common": common})


def whole_number(
    label: str, default: int | None, *, least: int, most: int, hint: str = "", common: bool = True
) -> Any:
    """With a default of None, it may be left empty."""
    form_field = numbers.WholeNumberField(
        label=label, min_value=least, max_value=most, help_text=hint, required=default is not None
    )
    return setting(default, form_field, common=common)


def number(
    label: str, default: float, *, least: float, most: float, hint: str = "", common: bool = True
) -> Any:
    form_field = numbers.FloatField(label=label, min_value=least, max_value=most, help_text=hint)
    return setting(float(default), form_field, common=common)


def amount(label: str, default: str, *, hint: str = "", common: bool = True) -> Any:
    """Money, in whole dollars, pounds or euros."""
    form_field = numbers.DecimalField(
        label=label, min_value=0, max_digits=7, decimal_places=2, help_text=hint
    )
    return setting(Decimal(default), form_field, common=common)


def switch(label: str, default: bool, *, hint: str = "", common: bool = True) -> Any:
    form_field = forms.BooleanField(label=label, required=False, help_text=hint)
    return setting(default, form_field, common=common)


def choice(
    label: str, default: str, options: Mapping[str, str], *, hint: str = "", common: bool = True
) -> Any:
    """`options` maps each stored value to its words on the form."""
    if not isinstance(options, Mapping):
        raise TypeError(f"The options of “{label}” must be a dictionary, from values to words.")
    form_field = forms.ChoiceField(label=label, choices=dict(options), help_text=hint)
    return setting(default, form_field, common=common)


def agent(label: str, *, hint: str = "", common: bool = True) -> Any:
    form_field = AgentField(label=label, max_length=200, help_text=hint)
    return setting("intuitive", form_field, common=common)


def staying_editable(described: Any) -> Any:
    """For a setting that changes nothing of what a participant sees, such as a target."""
    return for_everybody(_marked(described, "stays_editable"))


def for_everybody(described: Any) -> Any:
    """For a setting that cannot differ between arms."""
    return _marked(described, "for_everybody")


def _marked(described: Any, mark: str) -> Any:
    metadata = {**described.metadata, mark: True}
    return dataclasses.field(default=described.default, metadata=metadata)


def settings_in(settings_class: Any) -> list[Setting]:
    """Each has its own copy of the form field, for the caller to change."""
    return [
        Setting(
            field.name,
            field.default,
            copy.deepcopy(field.metadata["form_field"]),
            field.metadata["common"],
            field.metadata.get("stays_editable", False),
            field.metadata.get("for_everybody", False),
        )
        for field in dataclasses.fields(settings_class)
    ]


def from_json(settings_class: Any, stored: Mapping[str, Any]) -> Any:
    """A setting that is newer than the stored block takes its default."""
    values = {}
    for field in dataclasses.fields(settings_class):
        value = stored.get(field.name, field.default)
        if isinstance(value, list | dict):
            value = copy.deepcopy(value)  # a task may shuffle it, and requests share what is stored
        values[field.name] = Decimal(value) if isinstance(field.default, Decimal) else value
    return settings_class(**values)


def to_json(settings: Any) -> dict[str, Any]:
    """Every value, so that a stored block means the same under later defaults."""
    values = dataclasses.asdict(settings)
    for field in dataclasses.fields(settings):
        if isinstance(field.default, Decimal):
            values[field.name] = f"{values[field.name]:.2f}"
        elif isinstance(field.default, float):
            values[field.name] = float(values[field.name])
    return values
