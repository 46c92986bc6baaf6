"""What a researcher does to a study as a whole."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from django.db import transaction

from experiments.blocks.checks import require_runnable
from experiments.design.contrasts import require_a_possible_plan
from experiments.design.files import create_study, describe
from experiments.design.unfinished import dismantle
from experiments.models import Listing, Participant, Study, Submission
from experiments.models.participant import new_token
from experiments.models.study import UNFINISHED
from experiments.predictions.self_play import follow_with_predictions
from experiments.researchers.making_way import remove_in_portions
from experiments.researchers.saving import BeginSaving, check_then_save
from groundwork.errors import Refused
from groundwork.jobs.queue import cancel_job
from groundwork.snapshot import one_snapshot
from groundwork.uploads.documents import as_read


def open_study(study: Study) -> None:
    check_then_save(study, partial(check_and_open, study))


def check_and_open(study: Study, begin_saving: BeginSaving) -> None:
    study.refresh_from_db()
    jobs = study.jobs.count()
    require_runnable(study)
    require_a_possible_plan(study)
    begin_saving()
    if study.jobs.count() != jobs:  # a worker may now be preparing one of its blocks
        require_runnable(study)
    study.status = Study.Status.OPEN
    study.save(update_fields=["status"])
    follow_with_predictions(study)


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


def clone_study(study: Study, *, owner: Any, members: Iterable[Any] = ()) -> Study:
    """A draft with the same design, but not its codes: a recruiter has them per study."""
    with one_snapshot():  # or half of somebody's edit could be copied
        study.refresh_from_db()
        design = describe(study)

    def share(clone: Study) -> None:
        clone.members.set(members)
        clone.bars.set(study.bars.all())

    return create_study(as_read(design), owner=owner, finish=share)


def remove_test_data(study: Study) -> int:
    """Delete previews and simulated participants, and return how many there were."""
    return remove_in_portions(study.participants.all())


def obstacles_to_deleting(study: Study) -> list[str]:
    """The data of an imported study are still in the file that they came from."""
    if not study.citation and study.participants.filter(kind=Participant.Kind.HUMAN).exists():
        return ["People have taken part in this study, so it is kept. You can close it instead."]
    if any(listing.may_send_people for listing in Listing.objects.filter(study=study)):
        return ["This study is published on Prolific, so it is kept. Close it first."]
    if Submission.objects.filter(listing__study=study, status=Submission.Status.AWAITING_REVIEW):
        return ["Submissions await review on Prolific, so the study is kept. Settle them first."]
    if study.borrowers.exists():
        return ["Another study shows data of this one, so it is kept."]
    return []


def delete_study(study: Study) -> None:
    """It is gone for everybody at once, and its name is free. Its rows follow."""
    with transaction.atomic():
        study.lock()  # the first participant may be arriving right now
        obstacles = obstacles_to_deleting(study)
        if obstacles:
            raise Refused(obstacles[0])
        hidden = {"status": UNFINISHED, "slug": f"deleted-{new_token()}"[:50], "owner": None}
        Study.objects.filter(pk=study.pk).update(**hidden)
        for job in study.jobs.all():
            cancel_job(job)
    dismantle(study)
