"""Uploads with a preview. Until it is confirmed, what was read is kept in the page alone."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, BinaryIO, TypeVar

from django import forms
from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from experiments.models import Study
from experiments.prolific.demographics import fetch_demographics
from experiments.prolific.listings import listing_of
from experiments.recruiting.demographics import (
    Matched,
    clear_people,
    match_demographics,
    remove_column,
    store_demographics,
    stored_columns,
)
from experiments.researchers.access import require_ids
from experiments.researchers.pages import done, render_admin, render_page, staff_page, study_page
from games.lists import MODIFIER_COLUMNS, GameList, read_game_list
from games.models import Game, GameSet
from groundwork.errors import InputError, quoted

Read = TypeVar("Read")
_PREVIEW_SECONDS = 24 * 3600


class UploadForm(forms.Form):
    file = forms.FileField()

    def read(self, reader: Callable[[BinaryIO, str], Read]) -> Read | None:
        """If the file is refused, the form says why."""
        if self.is_valid():
            try:
                return reader(self.cleaned_data["file"], self.cleaned_data["file"].name)
            except InputError as error:
                self.add_error("file", str(error))
        return None


def upload_form(request: HttpRequest) -> UploadForm:
    uploading = request.method == "POST" and "previewed" not in request.POST
    return UploadForm(request.POST, request.FILES) if uploading else UploadForm()


def _seal(request: HttpRequest, read: Any) -> str:
    return signing.dumps(asdict(read), salt=request.path, compress=True) if read else ""


def _unseal(request: HttpRequest) -> dict[str, Any] | None:
    if "previewed" in request.POST:
        try:
            sealed = request.POST["previewed"]
            return dict(signing.loads(sealed, salt=request.path, max_age=_PREVIEW_SECONDS))
        except signing.BadSignature:
            messages.error(request, "The preview has expired. Please upload the file again.")
    return None


@staff_page("games.add_gameset")
def game_list(request: HttpRequest) -> HttpResponse:
    form = upload_form(request)
    found = form.read(read_game_list)
    name = request.POST.get("name", "")
    name_error = ""
    confirmed = _unseal(request)
    if confirmed:
        found = GameList(**confirmed)
        try:
            game_set = GameSet.of(name, found.categories)
        except InputError as error:
            name_error = str(error)
        else:
            count = len(found.categories)
            messages.success(request, f"Saved {count} game{pluralize(count)} as {game_set}.")
            return redirect("admin:games_gameset_change", game_set.pk)
    elif found:
        name = form.cleaned_data["file"].name.rpartition(".")[0][:100]
    categories = found.categories if found else {}
    known = dict(Game.objects.filter(code__in=categories).values_list("code", "category"))
    games = []
    for code, category in categories.items():
        games.append(Game(code=code, category=known.get(code, category)))
    return render_admin(
        request,
        "games/upload",
        "Upload a list of games",
        form=form,
        found=found,
        games=games,
        known=known,
        modifier_columns=MODIFIER_COLUMNS,
        name=name,
        name_error=name_error,
        sealed=_seal(request, found),
    )


@study_page
def demographics(request: HttpRequest, study: Study) -> HttpResponse:
    require_ids(request.user)
    if "remove" in request.POST:
        return _remove_column(request, study, request.POST["remove"].replace("\0", ""))
    listing = listing_of(study)
    matched: Matched | None
    if listing and "fetch" in request.POST:
        form = UploadForm()
        try:
            matched = fetch_demographics(request.user, listing)
        except InputError as error:
            messages.error(request, f"{error} You can download the file there, and upload it here.")
            return redirect(request.path)
    else:
        form = upload_form(request)
        matched = form.read(lambda file, name: match_demographics(study, file, name))
    confirmed = _unseal(request)
    if confirmed:
        confirmed["values"] = {int(pk): cells for pk, cells in confirmed["values"].items()}
        matched = Matched(**confirmed)
        ticked = request.POST.getlist("columns")
        picked = [index for index in range(len(matched.columns)) if str(index) in ticked]
        if picked or matched.revoked:
            return done(request, study, _import(study, matched, picked), "analysis:data")
    return render_page(
        request,
        study,
        "demographics",
        form=form,
        listing=listing,
        matched=matched,
        none_ticked=bool(confirmed),
        sealed=_seal(request, matched),
        stored=stored_columns(study),
    )


def _import(study: Study, matched: Matched, picked: list[int]) -> str:
    """Return what was done, in words."""
    sentences = []
    if matched.revoked:  # first, as the rest may be interrupted
        clear_people(study, matched.revoked)
    if picked:
        count = store_demographics(study, matched, picked)
        names = ", ".join(matched.columns[index] for index in picked)
        sentences.append(f"Imported for {_people(count)}: {names}.")
    if matched.revoked:
        sentences.append(f"Cleared {_people(len(matched.revoked))} who revoked consent.")
    return " ".join(sentences)


def _remove_column(request: HttpRequest, study: Study, name: str) -> HttpResponse:
    count = remove_column(study, name)
    if not count:
        messages.error(request, f"No column {quoted(name)} is stored. Nothing was removed.")
        return redirect(request.path)
    return done(request, study, f"Removed {name} for {_people(count)}.", "study:demographics")


def _people(count: int) -> str:
    return f"{count} {pluralize(count, 'person,people')}"
