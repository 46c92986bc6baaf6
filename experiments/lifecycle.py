"""What a researcher does to a study as a whole."""

import copy
from typing import Any

from django.db import transaction

from experiments.errors import Refused
from experiments.kinds import kind_of
from experiments.models import Participant, Study
from experiments.predictions import queue_predictions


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


def close_study(study: Study) -> None:
    """Admit nobody new. People who have started can finish."""
    Study.objects.filter(pk=study.pk, status=Study.Status.OPEN).update(status=Study.Status.CLOSED)


@transaction.atomic
def clone_study(study: Study, *, owner: Any) -> Study:
    """A draft with the same design. Codes are left out: a recruiter issues them per study."""
    original = study.specific
    renewed = {"id", "study_ptr", "slug", "status", "owner", "frozen_at", "citation", "seed"}
    fields = {
        field.attname: getattr(original, field.attname)
        for field in original._meta.fields
        if field.name not in renewed
    }
    clone = type(original).objects.create(slug=_free_slug(study.slug), owner=owner, **fields)
    for name in ("games", "anchors", "members"):
        getattr(clone, name).set(getattr(original, name).all())
    for name in ("quiz_items", "questions", "rule_texts", "exits"):
        for row in map(copy.copy, getattr(original, name).all()):
            row.pk, row.study, row._state.adding = None, clone, True
            row.save()
    for own in original.sets.all():
        clone.sets.create(name=own.name).games.set(own.games.all())
    kind_of(study).copy_parts(original, clone)
    clone.exits.update(code="", return_url="")
    return clone


def _free_slug(slug: str) -> str:
    number = 2
    while Study.objects.filter(slug=(candidate := f"{slug[:44]}-{number}")).exists():
        number += 1
    return candidate


def remove_test_data(study: Study) -> int:
    """Delete previews and simulated participants, and return how many there were."""
    _, deleted = study.participants.exclude(kind=Participant.Kind.HUMAN).delete()
    return deleted.get(Participant._meta.label, 0)
