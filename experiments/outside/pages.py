"""The page on which a file is uploaded, previewed and confirmed."""

import re
from typing import Any

from django import forms
from django.contrib import messages
from django.core.files.base import ContentFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html

from experiments.models import Upload
from experiments.outside import uploads
from experiments.outside.importer import Board, Importer
from experiments.researchers.pages import render_admin
from games import Position, parse_code
from games.drawing import Marks


def upload_page(request: HttpRequest, importer: type[Importer]) -> HttpResponse:
    """The caller checks the researcher's rights."""
    uploads.forget_old_uploads()
    upload = _upload_named(request, importer)
    if "upload" in request.GET and not upload and not request.FILES:
        messages.error(request, "That file was replaced, discarded or has expired.")
        return redirect(request.path)
    if upload and "confirm" in request.POST:
        return _confirm(request, upload)
    if upload and "discard" in request.POST:
        return _discard(request, upload)
    kept = upload if upload and not upload.is_taken else None
    form = _form(request, importer, kept)
    if form.is_valid():
        return _check(request, importer, form.cleaned_data, kept)
    boards = upload.preview["boards"] if upload and upload.preview else []
    return render_admin(
        request,
        "import_file",
        importer.title,
        columns_help=importer.columns_help,
        form=form,
        upload=upload,
        boards=[_drawn(Board(*board)) for board in boards],
    )


def _upload_named(request: HttpRequest, importer: type[Importer]) -> Upload | None:
    key = request.GET.get("upload", "")
    if not re.fullmatch("[0-9]{1,9}", key):
        return None
    theirs = Upload.objects.filter(owner=request.user.pk, importer=uploads.path_of(importer))
    return theirs.filter(pk=key).select_related("job").defer("content").first()


def _form(request: HttpRequest, importer: type[Importer], kept: Upload | None) -> forms.Form:
    if request.method == "POST":
        form = importer.options_form(request.POST, request.FILES)
    else:
        form = importer.options_form(initial=kept.options if kept else None)
    # Django does not escape a help text.
    hint = format_html("Leave this empty to read {} again.", kept.name) if kept else ""
    form.fields["file"] = forms.FileField(required=not kept, max_length=255, help_text=hint)
    form.order_fields(["file"])
    return form


def _check(
    request: HttpRequest, importer: type[Importer], values: dict[str, Any], kept: Upload | None
) -> HttpResponse:
    """Other options make another upload, so a stale preview cannot be confirmed."""
    file = values.pop("file")
    if kept and not file:
        file = ContentFile(bytes(kept.content), kept.name)
    upload = uploads.receive(importer, file.read(), file.name, values, request.user)
    if kept:
        Upload.objects.filter(pk=kept.pk).not_taken().delete()
    return redirect(f"{request.path}?upload={upload.pk}")


def _confirm(request: HttpRequest, upload: Upload) -> HttpResponse:
    uploads.confirm(upload)
    stored = Upload.objects.filter(pk=upload.pk).exclude(destination="").first()
    if not stored:
        return redirect(request.get_full_path())
    messages.success(request, f"Imported {stored.name}.")
    return redirect(stored.destination)


def _discard(request: HttpRequest, upload: Upload) -> HttpResponse:
    deleted, _ = Upload.objects.filter(pk=upload.pk).not_taken().delete()
    if not deleted:
        messages.error(request, f"{upload.name} has already been confirmed.")
        return redirect(request.get_full_path())
    messages.success(request, f"Discarded {upload.name}. Nothing was imported.")
    return redirect(request.path)


def _drawn(board: Board) -> dict[str, Any]:
    position = Position.start(parse_code(board.code), board.cells)
    line = position.outcome.line if position.outcome else ()
    marks = Marks(numbered=board.cells, highlighted=line)
    return {"code": board.code, "position": position, "marks": marks, "caption": board.caption}
