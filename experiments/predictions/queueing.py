import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from experiments.blocks.task import Json
from experiments.models import Study
from groundwork.jobs.models import Chunk, Job
from groundwork.jobs.queue import NotYet, cancel_job, queue_job, settle
from groundwork.portions import portions


def queue_unqueued(
    study: Study, kind: str, title: str, name: str, ids: Iterable[int], *, per_chunk: int = 1
) -> list[Job]:
    """For a locked study, queue `{name: id}` for each id that no job of this kind has waiting.

    A chunk lists any further ids as `others`. Return the jobs to wait for.
    """
    active = study.jobs.filter(kind=kind, status=Job.Status.ACTIVE)
    waiting = Chunk.objects.filter(job__in=active, done=False).values_list("arguments", flat=True)
    queued = {row_id for chunk in waiting for row_id in [chunk[name], *chunk.get("others", ())]}
    groups = portions((row_id for row_id in ids if row_id not in queued), per_chunk)
    missing = [
        {name: first, "others": others} if others else {name: first} for first, *others in groups
    ]
    if missing:
        study.jobs.add(queue_job(kind, f"{title} for {study.slug}", missing))
    return list(active)


def queue_missing(study: Study, kind: str, title: str, wanted: Iterable[Json]) -> list[Job]:
    """For a locked study. What is still wanted stays queued, and what is not goes.

    Return the jobs to wait for.
    """
    missing = {json.dumps(chunk, sort_keys=True): chunk for chunk in wanted}
    active = study.jobs.filter(kind=kind, status=Job.Status.ACTIVE)
    for job in active.all():
        unwanted = []
        for chunk_id, arguments in job.chunks.filter(done=False).values_list("pk", "arguments"):
            if missing.pop(json.dumps(arguments, sort_keys=True), None) is None:
                unwanted.append(chunk_id)
        for chunk_ids in portions(unwanted):
            job.chunks.filter(pk__in=chunk_ids).delete()
        settle(job)
    if missing:
        study.jobs.add(queue_job(kind, f"{title} for {study.slug}", missing.values()))
    return list(active)


@contextmanager
def storing_for(study: Study) -> Iterator[None]:
    """Store predictions, or start again if the study's model has changed since it was read."""
    model = study.agent, study.model_seed
    with transaction.atomic():
        study.lock()
        if (study.agent, study.model_seed) != model:
            raise NotYet
        yield


@receiver(pre_delete, sender=Study)
def _cancel_jobs(instance: Study, **_: Any) -> None:
    for job in instance.jobs.all():
        cancel_job(job)
