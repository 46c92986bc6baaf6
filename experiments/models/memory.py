"""What a process remembers of a study, so that a participant's request need not read it again.

A memory belongs to one `Study.revision`. Every write to the study or to its blocks makes a new
revision, and each request reads the current one. So no process uses an outdated memory.
"""

import copy
from functools import lru_cache
from typing import Any

from experiments.models.study import Study

_ROW = "the study's own row"


@lru_cache(maxsize=32)
def _memory(study_id: int, revision: str) -> dict[Any, Any]:
    return {}


def study_at(study_id: int, revision: str) -> Study:
    """For a request that has just read this revision. The study is the request's own copy."""
    stored = _memory(study_id, revision).get(_ROW) or Study.objects.get(pk=study_id)
    _memory(study_id, stored.revision).setdefault(_ROW, stored)
    return remembering(stored)


def remembering(study: Study) -> Study:
    """A copy whose `recall` remembers, for one action that does not change the design."""
    duplicate = copy.copy(study)
    # Until the design is frozen, its games and items can change within a revision.
    duplicate.memory = _memory(study.pk, study.revision) if study.frozen_at else {}
    return duplicate


def forget_everything() -> None:
    _memory.cache_clear()
