"""Whether a study has a place for one more person."""

from experiments.kinds import kind_of
from experiments.models import Study


def is_full(study: Study) -> bool:
    return study.status == Study.Status.OPEN and not kind_of(study).has_room(study)
