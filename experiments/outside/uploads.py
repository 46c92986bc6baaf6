"""An uploaded file is checked by one job and, once it is confirmed, stored by another."""

import io
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.module_loading import import_string

from experiments.models import Upload
from experiments.outside.importer import Importer
from groundwork.errors import InputError
from groundwork.jobs.chunks import run_next_chunk
from groundwork.jobs.queue import queue_job
from groundwork.portions import delete_in_portions

JOB_KIND = "import_file"
_KEPT_FOR = timedelta(days=1)
_SMALL_BYTES = 50_000  # such a file is done in a second or two


def path_of(importer: type[Importer]) -> str:
    return f"{importer.__module__}.{importer.__qualname__}"


def forget_old_uploads() -> None:
    delete_in_portions(Upload.objects.filter(created_at__lt=timezone.now() - _KEPT_FOR), 1)


def receive(
    importer: type[Importer], content: bytes, name: str, options: dict[str, str], owner: Any
) -> Upload:
    with transaction.atomic():
        upload = Upload.objects.create(
            owner=owner, importer=path_of(importer), name=name, content=content, options=options
        )
        _queue(upload, f"{importer.title}: checking a file")
    _run_if_small(upload)
    return upload


def confirm(upload: Upload) -> None:
    """A second press of the button does nothing."""
    importer = import_string(upload.importer)
    with transaction.atomic():
        previewed = Upload.objects.filter(pk=upload.pk, preview__isnull=False, is_confirmed=False)
        if not previewed.update(is_confirmed=True):
            return
        _queue(upload, f"{importer.title}: storing a file")
    _run_if_small(upload)


def _queue(upload: Upload, title: str) -> None:
    upload.job = queue_job(JOB_KIND, title, [{"upload_id": upload.pk}])
    upload.save(update_fields=["job"])


def _run_if_small(upload: Upload) -> None:
    """This spares the wait for a worker to start."""
    if len(upload.content) <= _SMALL_BYTES:
        run_next_chunk(Q(pk=upload.job_id))


def check_or_store(*, upload_id: int) -> None:
    """A refusal may quote a person's id, so it goes to the upload and not to the list of jobs."""
    waiting = Upload.objects.filter(pk=upload_id, destination="")
    upload = waiting.first()
    if not upload:  # it was discarded, or this is a second run
        return
    importer: type[Importer] = import_string(upload.importer)
    try:
        read = importer(io.BytesIO(upload.content), upload.name, upload.options)
        if upload.is_confirmed:
            waiting.update(destination=read.store(upload.owner), content=b"")
        else:
            waiting.update(preview=asdict(read.preview()))
    except InputError as error:
        waiting.update(refusal=str(error))
