"""The form for the texts of a study or of a block, and the study's Texts page."""

from functools import cache
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiments.blocks.texts import all_texts, default_labels, default_pages, placeholders_of
from experiments.design.block_files import MAX_TEXT_LENGTH
from experiments.models import Block, Study
from experiments.models.study import FROZEN_MESSAGE
from experiments.researchers import history
from experiments.researchers.editing import Edit
from experiments.researchers.forms import describe_changes
from experiments.researchers.pages import render_page, saves_in_turn, study_page
from experiments.researchers.saving import BeginSaving
from groundwork.errors import Refused
from groundwork.languages.formats import has_a_broken_plural, placeholders_in
from groundwork.text_fields import TextField

_MAX_LABEL_LENGTH = 500


class TextsForm(forms.Form):
    def __init__(self, data: Any, owner: Study | Block, prefix: str | None = None) -> None:
        texts = all_texts(owner)
        super().__init__(data, initial=texts, prefix=prefix)
        self._page_keys = list(default_pages(owner))
        self._label_keys = list(default_labels(owner))
        for key in self._page_keys:
            lines = 2 + texts[key].count("\n") + len(texts[key]) // 80
            widget = forms.Textarea({"rows": min(lines, 17)})
            self.fields[key] = TextField(label=key, widget=widget, max_length=MAX_TEXT_LENGTH)
        for key in self._label_keys:
            self.fields[key] = TextField(label=key, max_length=_MAX_LABEL_LENGTH)

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        keys_by_title = {"Pages": self._page_keys, "Labels": self._label_keys}
        return [
            (title, [self[key] for key in keys]) for title, keys in keys_by_title.items() if keys
        ]


def warn_of_unknown_placeholders(request: HttpRequest, owner: Study | Block) -> None:
    """A text may also use those of its default, which are filled in where it is shown."""
    known = cache(lambda: set(placeholders_of(owner)))  # it reads every block, so only if needed
    defaults = {**default_pages(owner), **default_labels(owner)}
    for key, text in all_texts(owner).items():
        added = placeholders_in(text) - placeholders_in(defaults.get(key, ""))
        unknown = added - known() if added else set()
        for name in sorted(unknown):
            messages.warning(
                request, f"In {key}, {{{name}}} stands for nothing, so people will see it as typed."
            )
        if has_a_broken_plural(text):
            messages.warning(
                request,
                f"In {key}, a plural is incomplete, so people will see it as typed. Write it as "
                "in {games, plural, one {# game} other {# games}}.",
            )


@study_page
@saves_in_turn
def texts(request: HttpRequest, study: Study, begin_saving: BeginSaving) -> HttpResponse:
    form = TextsForm(request.POST or None, study)
    edit = Edit(request)
    edit.merge(form)
    if form.is_bound and study.frozen_at:
        edit.refuse(Refused(FROZEN_MESSAGE))
    if form.is_valid():
        begin_saving()
        study.texts = form.cleaned_data
        study.save()
        history.record(request.user, study, describe_changes(form))
        messages.success(request, "Saved the texts.")
        warn_of_unknown_placeholders(request, study)
        return redirect(request.path)
    placeholders = placeholders_of(study)
    return render_page(request, study, "texts", form=form, edit=edit, placeholders=placeholders)
