"""What the imported studies have in common."""

from collections.abc import Callable

from django.db import transaction
from django.utils import timezone

from experiments.models import Block, ExitReason, Participant, Passage, Study
from experiments.published.source import CITATION
from groundwork.errors import Refused


@transaction.atomic
def import_once(
    slug: str, title: str, create: Callable[..., Study], fill: Callable[[Study], None]
) -> tuple[Study, bool]:
    """Return the study, and whether it is new."""
    existing = Study.objects.filter(slug=slug).first()
    if existing:
        if not existing.citation:
            raise Refused(f"Another study is named {slug}. Rename it, then import again.")
        return existing, False
    title = f"Collins et al. (2026): {title}"
    study = create("both", slug=slug, title=title, citation=CITATION, status=Study.Status.CLOSED)
    fill(study)
    Study.objects.filter(pk=study.pk).update(frozen_at=timezone.now())
    return study, True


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
