"""A study's factors and arms, and the versions of a block that they give."""

import itertools
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence

from django.db.models import QuerySet

from experiments.blocks.registry import task_of, tasks_of
from experiments.blocks.task import Task
from experiments.models import Block, Level, Participant, Study
from experiments.models.block import Levels

MAX_FACTORS = 6
MAX_LEVELS = 12
MAX_ARMS = 64
CONDITION = "condition"  # the factor that `ask: both` makes. A participant has a column for it.
Factors = Mapping[str, Sequence[str]]  # the levels of each


def factors_of(study: Study) -> dict[str, list[str]]:
    """Those that the design names, and then those that its blocks' settings make."""
    factors = study.levels_by_factor
    for task in tasks_of(study):
        factors |= task.own_factors
    return factors


def combinations(factors: Factors) -> list[dict[str, str]]:
    return [
        dict(zip(factors, names, strict=True)) for names in itertools.product(*factors.values())
    ]


def arms_of(study: Study) -> dict[str, dict[str, str]]:
    """The levels of each, by its name. A study without factors has none."""
    factors = factors_of(study)
    return {arm_name(factors, arm): arm for arm in combinations(factors) if arm}


def arm_name(factors: Factors, levels: Levels) -> str:
    """It is empty until every level has been drawn."""
    names = [levels.get(factor, "") for factor in factors]
    return "/".join(names) if all(names) else ""


def factors_varying(block: Block) -> dict[str, list[str]]:
    if not block.overrides:
        return {}
    factors = block.study.levels_by_factor
    return {factor: levels for factor, levels in factors.items() if factor in block.overrides}


def versions_of(block: Block) -> list[Task]:
    """Each different way in which people get the block, if it is not left out for everybody."""
    if not block.overrides:
        return [task_of(block.as_in({}))]
    versions: dict[str, Block] = {}
    for levels in combinations(factors_varying(block)):
        version = block.as_in(levels)
        if block.skip or not version.skip:
            content = json.dumps([version.settings, version.texts], sort_keys=True)
            versions.setdefault(content, version)
    return [task_of(version) for version in versions.values()]


def all_versions(study: Study) -> list[Task]:
    """Of the blocks that people go through, in order."""
    return [task for block in study.blocks_in_use for task in versions_of(block)]


def minutes_by_arm(study: Study) -> list[float]:
    blocks = study.blocks_in_use
    minutes = []
    for levels in combinations(study.levels_by_factor):
        versions = [block.as_in(levels) for block in blocks]
        minutes.append(sum(task_of(version).minutes() for version in versions if not version.skip))
    return minutes


def conditions_of(study: Study) -> list[str]:
    """What a whole person judges. There is nothing if blocks or arms ask different things."""
    return list(study.recall("conditions", lambda: _conditions_of(study)))


def _conditions_of(study: Study) -> list[str]:
    asked = {tuple(task.conditions) for task in all_versions(study)} - {()}
    between_people = [conditions for conditions in asked if len(conditions) > 1]
    if between_people:
        return list(between_people[0])
    return list(asked.pop()) if len(asked) == 1 else []


def levels_by_person(study: Study, people: QuerySet[Participant]) -> dict[int, dict[str, str]]:
    """By primary key: their levels so far, with their condition and their orders of blocks."""
    levels: dict[int, dict[str, str]] = defaultdict(dict)
    for person, condition in people.values_list("pk", "condition"):
        levels[person] = _as_a_level(study, condition)
    drawn = Level.objects.filter(participant__in=people.values("pk"))
    for person, factor, name in drawn.values_list("participant", "factor", "name"):
        levels[person][factor] = name
    return levels


def levels_of(participant: Participant) -> dict[str, str]:
    """As `levels_by_person` gives them."""
    return _as_a_level(participant.study, participant.condition) | participant.levels


def _as_a_level(study: Study, condition: str) -> dict[str, str]:
    """A study may give that name to a factor of its own."""
    return {CONDITION: condition} if condition and CONDITION not in study.levels_by_factor else {}


def has_levels(levels: Levels, wanted: Levels) -> bool:
    return wanted.items() <= levels.items()
