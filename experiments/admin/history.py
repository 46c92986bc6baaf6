"""A study's history, kept in admin's own log, with old and new values."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import QuerySet

from experiments.models import Study


class TextField(forms.CharField):
    """Browsers send line ends as CRLF, which must not count as a change."""

    def to_python(self, value: object) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


def record(user: Any, study: Study, message: str) -> None:
    LogEntry.objects.log_actions(user.pk, [study.specific], CHANGE, message)


def history_of(study: Study) -> QuerySet[LogEntry]:
    kind = ContentType.objects.get_for_model(study.specific)
    return LogEntry.objects.filter(content_type=kind, object_id=str(study.pk)).order_by("pk")


def changes_in(form: forms.BaseForm, prefix: str = "") -> Iterator[str]:
    for name in form.changed_data:
        old, new = form[name].initial, form.cleaned_data.get(name)
        if isinstance(new, QuerySet):
            before, after = set(old or []), set(new)
            for verb, items in (("added", after - before), ("removed", before - after)):
                if items:
                    yield f"{prefix}{name}: {verb} {'; '.join(sorted(map(str, items)))}."
        else:
            yield f"{prefix}{name}: from “{'' if old is None else old}” to “{new}”."


def changes_in_rows(formset: forms.BaseModelFormSet) -> Iterator[str]:
    for form in formset.forms:
        if form.cleaned_data.get("DELETE"):
            if form in formset.initial_forms:
                yield f"Deleted {_name(form)}."
        elif form.has_changed():
            yield from changes_in(form, f"{_name(form)}, ")


def _name(form: forms.ModelForm) -> str:
    return f"{form.instance._meta.verbose_name} “{form.instance}”"
