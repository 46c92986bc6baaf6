"""Uploads with a preview. Until it is confirmed, what was read is kept in the page alone."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, BinaryIO, TypeVar

from django import forms
from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiments.access import require_ids
from experiments.admin.access import done, render_admin, render_page, staff_page, study_page
from experiments.files.demographics import Matched, match_demographics, store_demographics
from experiments.files.game_list import GameList, read_game_list
from experiments.models import Study
from games import InputError
from games.models import Game, GameSet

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
    found, name = form.read(read_game_list), request.POST.get("name", "")
    if confirmed := _unseal(request):
        found = GameList(**confirmed)
        try:
            game_set = GameSet.of(name, found.categories)
        except InputError as error:
            messages.error(request, f"Nothing was saved. {error}")
        else:
            messages.success(request, f"Saved {len(found.categories)} games as {game_set}.")
            return redirect("admin:games_gameset_change", game_set.pk)
    elif found:
        name = form.cleaned_data["file"].name.rpartition(".")[0][:100]
    categories = found.categories if found else {}
    known = dict(Game.objects.filter(code__in=categories).values_list("code", "category"))
    games = [Game(code=code, category=known.get(code, own)) for code, own in categories.items()]
    context = {"form": form, "found": found, "games": games, "known": known, "name": name}
    title = "Upload a list of games"
    return render_admin(request, "games/upload", title, sealed=_seal(request, found), **context)


@study_page
def demographics(request: HttpRequest, study: Study) -> HttpResponse:
    require_ids(request.user)
    form = upload_form(request)
    matched = form.read(lambda file, name: match_demographics(study, file, name))
    if confirmed := _unseal(request):
        values = {int(pk): own for pk, own in confirmed["values"].items()}
        matched, ticked = Matched(**confirmed | {"values": values}), request.POST.getlist("columns")
        if picked := [at for at in range(len(matched.columns)) if str(at) in ticked]:
            count = store_demographics(study, matched, picked)
            names = ", ".join(matched.columns[at] for at in picked)
            return done(request, study, f"Imported for {count} people: {names}.", "analysis:data")
        messages.error(request, "Nothing was saved. Tick the columns to import.")
    context = {"form": form, "matched": matched}
    return render_page(request, study, "demographics", sealed=_seal(request, matched), **context)
