"""What a researcher does to a study as a whole."""

import copy
from collections.abc import Iterable
from itertools import chain, count
from typing import Any

from django.db import transaction

from experiments.blocks.task import kind_of
from experiments.models import Participant, Study
from experiments.predictions.self_play import queue_predictions
from experiments.recruiting.recruiters import renew_codes
from groundwork.errors import Refused
from groundwork.jobs.queue import cancel_job


def require_runnable(study: Study) -> None:
    if study.citation:
        raise Refused("An imported study takes no participants. Clone it to run it again.")
    if problems := kind_of(study).problems(study):
        raise Refused(f"The study cannot run. {' '.join(problems)}")


@transaction.atomic
def open_study(study: Study) -> None:
    study.lock()
    require_runnable(study)
    study.status = Study.Status.OPEN
    study.save(update_fields=["status"])
    queue_predictions(study)


@transaction.atomic
def pause_study(study: Study) -> None:
    """Ask newcomers to try again later. People who have started notice nothing."""
    study.lock()
    if study.status == Study.Status.CLOSED and not study.citation:
        raise Refused("The study is closed. A pause would invite people to come back.")
    _stop_admitting(study, Study.Status.PAUSED)


def close_study(study: Study) -> None:
    """Send newcomers back to the recruiter. People who have started can finish."""
    _stop_admitting(study, Study.Status.CLOSED)


def _stop_admitting(study: Study, status: str) -> None:
    opened = Study.objects.filter(pk=study.pk, citation="").exclude(status=Study.Status.DRAFT)
    if not opened.update(status=status):
        raise Refused("The study has not been opened.")


@transaction.atomic
def clone_study(study: Study, *, owner: Any, members: Iterable[Any] = ()) -> Study:
    """A draft with the same design, but not its codes: a recruiter has them per study."""
    study.lock()  # or half of somebody's edit could be copied
    original = study.specific
    renewed = {"id", "study_ptr", "slug", "status", "owner", "frozen_at", "citation"}
    fields = {
        field.attname: getattr(original, field.attname)
        for field in original._meta.fields
        if field.name not in renewed
    }
    if not Study.objects.visible_to(owner).filter(pk=fields.get("source_id") or 0).exists():
        fields.pop("source_id", None)  # or the clone could draw more matches from it
    clone = type(original).objects.create(slug=free_slug(study.slug), owner=owner, **fields)
    clone.members.set(members)
    for name in ("games", "anchors", "bars"):
        getattr(clone, name).set(getattr(original, name).all())
    for name in ("quiz_items", "questions", "rule_texts", "exits"):
        for row in map(copy.copy, getattr(original, name).all()):
            row.pk, row.study, row._state.adding = None, clone, True
            row.save()
    for own in original.sets.all():
        clone.sets.create(name=own.name).games.set(own.games.all())
    kind_of(study).copy_parts(original, clone)
    renew_codes(clone)
    return clone


def free_slug(slug: str) -> str:
    candidates = chain([slug], (f"{slug[:44]}-{number}" for number in count(2)))
    return next(one for one in candidates if not Study.objects.filter(slug=one).exists())


def remove_test_data(study: Study) -> int:
    """Delete previews and simulated participants, and return how many there were."""
    _, deleted = study.participants.exclude(kind=Participant.Kind.HUMAN).delete()
    return deleted.get(Participant._meta.label, 0)


def obstacles_to_deleting(study: Study) -> list[str]:
    if study.participants.filter(kind=Participant.Kind.HUMAN).exists():
        return ["People have taken part in this study, so it is kept. You can close it instead."]
    if Study.objects.filter(watchstudy__source=study.pk).exists():
        return ["A watch study takes its matches from this study, so it is kept."]
    return []


@transaction.atomic
def delete_study(study: Study) -> None:
    for job in study.jobs.all():
        cancel_job(job)
    remove_test_data(study)
    study.delete()
