"""Saving a page that was opened before somebody else saved.

A page carries the values that it showed, in one hidden input. On a save, each field has three
values: the one shown, the one sent and the one stored now. A field that was left as shown takes the
stored value. A field that both people changed is a clash, which is an error at that field. The page
then comes back carrying the stored values, so a second save is deliberate and goes through.
"""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.core import signing
from django.forms.utils import pretty_name
from django.http import HttpRequest, QueryDict
from django.utils.html import format_html

# What a browser sends for each field of a form or row. A multiple choice has several strings.
Values = dict[str, list[str]]

_INPUT = "_shown"
_UNKNOWN = [""]  # equal to no value that was sent or stored, since those hold no empty string
CLASH = (
    "Somebody changed this to “{}” after you opened the page. "
    "Save again to replace that with what is here."
)
_ROW_CHANGED = (
    "Somebody changed this after you opened the page. To delete it all the same, tick Delete again."
)
_ROW_DELETED = "Somebody deleted this after you opened the page. Save again to bring it back."
_READ_ONLY = (
    "These became read-only after you opened the page, so your changes to them cannot be saved: "
    "{}. Save again to keep your other changes."
)


class Edit:
    """One visit to a page of forms. Put `{{ edit }}` inside the page's `<form>`.

    Lock what is edited, build each form or formset as usual, and `merge` it before it is validated.
    """

    def __init__(self, request: HttpRequest) -> None:
        self._forms: list[forms.BaseForm] = []
        self._showing: dict[str, Any] = {}
        try:
            self._shown = signing.loads(request.POST.get(_INPUT, ""), salt=_INPUT)
        except signing.BadSignature:
            self._shown = {}

    def __str__(self) -> str:
        value = signing.dumps(self._showing, salt=_INPUT, compress=True)
        return format_html('<input type="hidden" name="{}" value="{}">', _INPUT, value)

    def show(self, name: str, stored: dict[str, Any]) -> dict[str, Any]:
        """Note what the page shows under this name, and return what the page that was sent did."""
        self._showing[name] = stored
        return dict(self._shown.get(name, {}))

    def merge(self, form: forms.BaseForm) -> None:
        """The form's initial values must be the stored ones."""
        self._forms.append(form)
        for field in form.fields.values():
            field.show_hidden_initial = False  # or a value that was merged in counts as a change
        stored = _stored_in(form)
        shown = self.show(form.prefix or type(form).__name__, stored)
        if not form.is_bound:
            return
        if not self._shown:  # then whatever would replace or clear a stored value is a clash
            shown = dict.fromkeys(stored, _UNKNOWN)
        gone = [name for name in shown if name not in stored]
        sent = _sent(form.data, form.prefix, gone)
        _merge_fields(form, shown)
        self._report_read_only(form, [_changes(sent, shown)])

    def merge_rows(self, formset: Any, *, read_only: bool = False) -> None:
        """Rows are matched by their keys, since others may have been added or deleted."""
        shown = self._shown.get(formset.prefix, {})
        if formset.is_bound and read_only:
            changes = _changes_by_row(formset, shown)
            self._report_read_only(formset.empty_form, changes.values())
            _lay_out(formset, {}, [])
        elif formset.is_bound:
            _merge_rows(formset, shown)
        if not read_only:
            self._forms += formset.forms
            stored = {str(form.instance.pk): _stored_in(form) for form in formset.initial_forms}
            self.show(formset.prefix, stored)

    @property
    def only_change(self) -> str | None:
        """The name of a field of the first form, if nothing else on the page was changed."""
        if not self._forms:
            return None
        first, *others = self._forms
        if len(first.changed_data) == 1 and not any(form.changed_data for form in others):
            return first.changed_data[0]
        return None

    def refuse(self, error: Exception) -> None:
        """Show why the save was refused: at the field that caused it, or else above the form."""
        self._forms[0].add_error(self.only_change, str(error))

    def _report_read_only(self, form: forms.BaseForm, changes: Iterable[Values]) -> None:
        typed = []
        for row in changes:
            for name, value in row.items():
                typed.append(f"{_label_in(form, name)} “{', '.join(value)}”")
        if typed:
            self._forms[0].add_error(None, _READ_ONLY.format("; ".join(typed)))


def _label_in(form: Any, name: str) -> str:
    """Admin takes a read-only field out of its form, and leaves its label in the form's Meta."""
    if name in form.fields:
        return str(form[name].label)
    labels = form._meta.labels if isinstance(form, forms.ModelForm) else None
    return str((labels or {}).get(name, pretty_name(name)))


def _merge_fields(form: Any, shown: Values) -> None:
    stored = _stored_in(form)
    sent = _sent(form.data, form.prefix, stored)
    form.data = form.data.copy()
    clashes = []
    for name in stored:
        field = form[name]
        before = shown.get(name, [])
        if isinstance(field.field, forms.MultipleChoiceField | forms.ModelMultipleChoiceField):
            form.data.setlist(field.html_name, _merge_choices(before, sent[name], stored[name]))
        elif sent[name] == before:
            form.data.setlist(field.html_name, stored[name])
        elif stored[name] != before and field.field.has_changed(field.initial, field.data):
            clashes.append(field)
    # Last, because the first error validates the whole form.
    for field in clashes:
        form.add_error(field.name, CLASH.format(_in_words(field, stored[field.name])))


def _merge_choices(shown: list[str], sent: list[str], stored: list[str]) -> list[str]:
    """Each choice is ticked or unticked by itself, so two people's choices never clash."""
    added = set(sent) - set(shown)
    removed = set(shown) - set(sent)
    return sorted((set(stored) | added) - removed)


def _merge_rows(formset: Any, shown: dict[str, Values]) -> None:
    stored_keys = {str(row.pk) for row in formset.get_queryset()}
    changes = _changes_by_row(formset, shown)
    sent = _sent_rows(formset)
    new = [key for key in sent if key not in stored_keys and "DELETE" not in changes[key]]
    revived = [key for key in new if key in shown and changes[key]]
    added = [key for key in new if key not in shown]
    _lay_out(formset, sent, [sent[key] for key in revived + added])
    for form in formset.initial_forms:
        key = str(form.instance.pk)
        before = shown.get(key, {}) if key in sent else {}
        deletes_unseen_work = "DELETE" in changes.get(key, {}) and before != _stored_in(form)
        if deletes_unseen_work:
            del form.data[form.add_prefix("DELETE")]
        _merge_fields(form, before)
        if deletes_unseen_work:
            form.add_error(None, _ROW_CHANGED)
    for form in formset.extra_forms[: len(revived)]:
        form.add_error(None, _ROW_DELETED)


def _sent_rows(formset: Any) -> dict[str, Values]:
    """By primary key. A new row has none, and goes by its prefix."""
    names = [*_stored_in(formset.empty_form), "DELETE"]
    rows = {}
    for index in range(formset.total_form_count()):
        prefix = formset.add_prefix(index)
        key = formset.data.get(f"{prefix}-{formset.model._meta.pk.name}") or prefix
        rows[key] = _sent(formset.data, prefix, names)
    return rows


def _changes_by_row(formset: Any, shown: dict[str, Values]) -> dict[str, Values]:
    return {key: _changes(row, shown.get(key, {})) for key, row in _sent_rows(formset).items()}


def _lay_out(formset: Any, sent: dict[str, Values], new: list[Values]) -> None:
    """Number the formset's data afresh: every row that is stored now, and then the new ones."""
    key_name = formset.model._meta.pk.name
    keys = [str(row.pk) for row in formset.get_queryset()]
    rows = [sent.get(key, {}) | {key_name: [key]} for key in keys] + new
    data = QueryDict(mutable=True)
    data[formset.add_prefix("INITIAL_FORMS")] = str(len(keys))
    data[formset.add_prefix("TOTAL_FORMS")] = str(len(rows))
    for index, row in enumerate(rows):
        for name, value in row.items():
            data.setlist(f"{formset.add_prefix(index)}-{name}", value)
    formset.data = data
    vars(formset).pop("management_form", None)  # cached from the data as they were sent


def _changes(sent: Values, shown: Values) -> Values:
    return {name: value for name, value in sent.items() if value != shown.get(name, [])}


def _sent(data: Any, prefix: str | None, names: Iterable[str]) -> Values:
    return {name: _tidy(data.getlist(f"{prefix}-{name}" if prefix else name)) for name in names}


def _stored_in(form: forms.BaseForm) -> Values:
    fields = [field for field in form.visible_fields() if not field.field.disabled]
    return {field.name: _as_sent(field) for field in fields if field.name != "DELETE"}


def _as_sent(field: forms.BoundField) -> list[str]:
    """The stored value, as a browser would send it back untouched."""
    value = field.field.prepare_value(field.initial)
    widget: Any = getattr(field.field.widget, "widget", field.field.widget)  # admin wraps some
    if isinstance(widget, forms.CheckboxInput):
        return ["on"] if value else []
    formatted = widget.format_value(value)
    return _tidy(formatted if isinstance(formatted, list) else [formatted or ""])


def _tidy(values: list[str]) -> list[str]:
    """Without what a browser changes by itself: line ends, and the order of choices."""
    texts = [value.replace("\r\n", "\n").strip() for value in values]
    return sorted(text for text in texts if text)


def _in_words(field: forms.BoundField, stored: list[str]) -> str:
    if isinstance(field.field, forms.BooleanField):
        return "ticked" if stored else "not ticked"
    labels = {str(value): str(label) for value, label in getattr(field.field, "choices", [])}
    text = "".join(stored)
    return labels.get(text, text)
