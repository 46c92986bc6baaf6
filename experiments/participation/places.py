"""Whether a study has a place for one more person."""

from experiments.blocks.task import kind_of
from experiments.models import ExitReason, Participant, Study


def has_room(study: Study) -> bool:
    return kind_of(study).has_room(study) or _has_a_spare_place(study)


def is_full(study: Study) -> bool:
    return study.status == Study.Status.OPEN and not has_room(study)


def _has_a_spare_place(study: Study) -> bool:
    """Spare places stand in for people who may have left, so they end when the target is met."""
    if not study.spare_places:
        return False
    needed = kind_of(study).places(study)
    placed = study.participants.filter(kind=Participant.Kind.HUMAN).with_a_place()
    held = placed.count()
    completed = placed.filter(exit=ExitReason.COMPLETED).count()
    return completed < min(held, needed) and held < needed + study.spare_places
