"""Exports that a worker zips. The database keeps them in pieces, as the worker may be elsewhere."""

import hashlib
import tempfile
from functools import partial
from pathlib import Path
from typing import IO, Any

from django.db import transaction
from django.dispatch import receiver
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from analysis.export.folder import write_export
from analysis.models import Export
from experiments.models import Study
from experiments.recruiting.erasure import erased, erasing
from experiments.researchers.exports import discard_exports
from groundwork.errors import Refused
from groundwork.folders import zip_folder
from groundwork.jobs.models import Job
from groundwork.jobs.queue import queue_job
from groundwork.portions import portions_to_write

JOB_KIND = "export"
KEPT = 5  # for each study
_PIECE_BYTES = 1_000_000


def queue_export(study: Study, *, excel: bool) -> Export:
    with transaction.atomic():
        study.lock()
        if study.exports.filter(job__status=Job.Status.ACTIVE).count() >= KEPT:
            raise Refused(f"{KEPT} exports of this study are already being made. Wait for those.")
        export = study.exports.create(excel=excel)
        export.job = queue_job(JOB_KIND, f"Export of {study.slug}", [{"export_id": export.pk}])
        export.save()
    ended = study.exports.filter(pk__lt=export.pk).exclude(job__status=Job.Status.ACTIVE)
    discard_exports(ended.filter(pk__in=[oldest.pk for oldest in ended[KEPT - 1 :]]))
    return export


def make_export(*, export_id: int) -> None:
    export = Export.objects.filter(pk=export_id, finished_at=None).first()
    if not export:
        return
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as archive:
        write_export(export.study, Path(folder), excel=export.excel)
        zip_folder(Path(folder), archive)
        _store(export, archive)


def _store(export: Export, archive: IO[bytes]) -> None:
    """Each piece has its own transaction. The export is offered once all of them are there."""
    # It is not waiting if an erasure has deleted it, or another worker was first.
    waiting = Export.objects.filter(pk=export.pk, finished_at=None)
    digest = hashlib.sha256()
    piece_ids = []
    archive.seek(0)
    pieces = iter(partial(archive.read, _PIECE_BYTES), b"")
    for (data,) in portions_to_write(pieces, 1):
        digest.update(data)
        with transaction.atomic():
            export.study.lock()  # so that an erasure misses no piece
            if not waiting.exists():
                return
            piece_ids.append(export.pieces.create(data=data).pk)
    with transaction.atomic():
        export.study.lock()
        size = archive.tell()
        if waiting.update(finished_at=timezone.now(), size=size, sha256=digest.hexdigest()):
            export.pieces.exclude(pk__in=piece_ids).delete()  # those of other attempts


def download(export: Export) -> StreamingHttpResponse:
    if not export.finished_at:
        raise Refused(f"The export is not ready: its job is {export.status}.")
    name = f"{export.study.slug}-{export.finished_at:%Y%m%d-%H%M%S}.zip"
    headers = {
        "Content-Disposition": content_disposition_header(True, name) or "",
        "Content-Length": str(export.size),  # so that a download that is cut off fails
    }
    ids = list(export.pieces.order_by("pk").values_list("pk", flat=True))
    pieces = (bytes(export.pieces.get(pk=pk).data) for pk in ids)
    return StreamingHttpResponse(pieces, content_type="application/zip", headers=headers)


@receiver(erasing)
def _discard_exports(study: Study, **_: Any) -> None:
    discard_exports(study.exports.all())


@receiver(erased)
def _delete_exports(study: Study, **_: Any) -> None:
    """Those that were being made, or have been made since."""
    study.exports.all().delete()
