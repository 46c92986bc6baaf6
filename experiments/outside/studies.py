"""What imported studies have in common, the paper's included."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django import forms
from django.db import IntegrityError, transaction
from django.utils import timezone

from experiments.blocks.texts import all_texts
from experiments.design.editing import add_block, follow_blocks
from experiments.design.unfinished import building
from experiments.models import Block, ExitReason, Identity, Participant, Passage, Study
from experiments.models.recruiter_ids import simplified
from experiments.models.study import UNFINISHED
from experiments.predictions.self_play import queue_predictions
from experiments.researchers import history
from groundwork.errors import Refused, quoted
from groundwork.jobs.running import require_active
from groundwork.portions import portions_to_write

_PEOPLE_AT_ONCE = 200


class StudyOptions(forms.Form):
    study = forms.SlugField(
        label="Short name of the new study", max_length=50, help_text="Used in links and commands."
    )


def require_free(slug: str) -> None:
    if Study.objects.filter(slug=slug).exists():
        raise _name_is_taken(slug)


def _name_is_taken(slug: str) -> Refused:
    return Refused(
        f"There is already a study named {slug}. An import makes a new study and never adds to "
        "one, so choose another name."
    )


def import_study(
    slug: str, file_name: str, owner: Any, task: str, ask: str, fill: Callable[[Block], None]
) -> Study:
    """A closed study with one block. It has another name until it is whole."""
    citation = f"Imported from the file {quoted(file_name, 200)} on {timezone.localdate()}."
    working_name = f"importing-{secrets.token_hex(8)}"
    study = Study(slug=working_name, title=slug, citation=citation, status=UNFINISHED)
    finished = {"slug": slug, "status": Study.Status.CLOSED, "frozen_at": timezone.now()}
    with _refusing_a_taken_name(slug), building(study, owner=owner, **finished):
        study.texts = all_texts(study)
        study.save()
        block = add_block(study, task, ask=ask)
        follow_blocks(study)
        fill(block)
        require_active()
    if owner:
        history.record(owner, study, citation)
    queue_predictions(study)
    return study


@contextmanager
def _refusing_a_taken_name(slug: str) -> Iterator[None]:
    """Somebody may take it during the import."""
    try:
        yield
    except IntegrityError:
        require_free(slug)
        raise


def add_outside_people(block: Block, ids: Sequence[str], conditions: Sequence[str]) -> list[int]:
    """Return their keys. An id may be personal, so it is stored as a recruiter's id is."""
    keys = []
    for portion in portions_to_write(zip(ids, conditions, strict=True), _PEOPLE_AT_ONCE):
        require_active()
        by_pseudonym = {f"p-{secrets.token_hex(6)}": condition for _, condition in portion}
        with transaction.atomic():
            people = add_people(block, by_pseudonym).values()
            Identity.objects.bulk_create(
                Identity(
                    participant=person,
                    study=block.study,
                    person_key=simplified(person_id),
                    person_id=person_id,
                )
                for person, (person_id, _) in zip(people, portion, strict=True)
                if person_id
            )
        keys += [person.pk for person in people]
    return keys


def add_people(block: Block, conditions: dict[str, str]) -> dict[str, Participant]:
    """Both are by pseudonym."""
    people = Participant.objects.bulk_create(
        Participant(
            study=block.study,
            pseudonym=pseudonym,
            kind=Participant.Kind.HUMAN,
            condition=condition,
            exit=ExitReason.COMPLETED,
        )
        for pseudonym, condition in conditions.items()
    )
    Passage.objects.bulk_create(
        Passage(participant=person, block=block, number=1, state=Passage.State.FINISHED)
        for person in people
    )
    return {person.pseudonym: person for person in people}
