"""What the forms of admin share, and their changes in words, for a study's history."""

from collections.abc import Iterator
from typing import Any, cast

from django import forms
from django.db import models
from django.db.models import QuerySet

from experiments.models import Participant
from experiments.models.recruiter_ids import simplified
from experiments.researchers.access import SEE_IDS
from groundwork import numbers

NO_CHANGES = "No changes."
# For an admin's `formfield_overrides`.
NUMBER_FIELDS: dict[Any, dict[str, Any]] = {
    models.IntegerField: {"form_class": numbers.WholeNumberField},
    models.DecimalField: {"form_class": numbers.DecimalField},
    models.FloatField: {"form_class": numbers.FloatField},
}


class ParticipantField(forms.ModelChoiceField):
    """A typed pseudonym. `offer_people` says who may be named, and whether by recruiter id too."""

    widget = forms.TextInput
    default_error_messages = {"invalid_choice": "This study has nobody of that name."}
    takes_ids = False

    def __init__(self) -> None:
        people = Participant.objects.none()
        super().__init__(people, to_field_name="pseudonym__iexact", help_text="Their pseudonym.")

    def to_python(self, value: Any) -> Any:
        typed = forms.CharField(required=False).clean(value)
        if typed and self.takes_ids:
            people: Any = self.queryset
            person = people.filter(identity__person_key=simplified(typed)).first()
            if person:
                return person
        return super().to_python(typed)


def offer_people(form: forms.BaseForm, name: str, people: QuerySet[Participant], user: Any) -> None:
    field = cast(ParticipantField, form.fields[name])
    field.queryset = people
    if user.has_perm(SEE_IDS):
        field.takes_ids = True
        field.help_text = "Their pseudonym or recruiter id."


def offer(form: forms.BaseForm, name: str, choices: QuerySet) -> None:
    """Let a field of this one form take those rows, and no others."""
    cast(forms.ModelChoiceField, form.fields[name]).queryset = choices


def describe_changes(form: forms.BaseForm, *formsets: forms.BaseModelFormSet) -> str:
    """With old and new values."""
    changes = list(_changes_in(form))
    for formset in formsets:
        changes += _changes_in_rows(formset)
    return " ".join(changes) or NO_CHANGES


def _changes_in(form: forms.BaseForm, prefix: str = "") -> Iterator[str]:
    for name in form.changed_data:
        old = form[name].initial
        new = form.cleaned_data.get(name)
        field = form.fields[name]
        if isinstance(field, forms.ModelMultipleChoiceField) and new is not None:
            before = set(map(str, old or []))
            yield from _changes_in_choices(f"{prefix}{name}", before, set(map(str, new)))
            continue
        if isinstance(field, forms.ModelChoiceField):  # its initial value is only a key
            old = field.queryset.filter(pk=old).first()  # type: ignore[union-attr]
        yield f"{prefix}{name}: from “{'' if old is None else old}” to “{new}”."


def _changes_in_choices(name: str, before: set[str], after: set[str]) -> Iterator[str]:
    for verb, names in (("added", after - before), ("removed", before - after)):
        if names:
            yield f"{name}: {verb} {'; '.join(sorted(names))}."


def _changes_in_rows(formset: forms.BaseModelFormSet) -> Iterator[str]:
    for form in formset.forms:
        if form.cleaned_data.get("DELETE"):
            if form in formset.initial_forms:
                yield f"Deleted {_name(form)}."
        elif form.has_changed():
            yield from _changes_in(form, f"{_name(form)}, ")


def _name(form: forms.ModelForm) -> str:
    return f"{form.instance._meta.verbose_name} “{form.instance}”"
