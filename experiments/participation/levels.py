"""Drawing levels so that arms fill evenly. Whoever draws holds the study's lock.

Only people with a place are counted, so a dropout's level is the next to be given out.
"""

from collections.abc import Iterator, Sequence
from random import Random

from experiments.blocks.factors import (
    CONDITION,
    Factors,
    combinations,
    factors_of,
    factors_varying,
    has_levels,
    levels_by_person,
    levels_of,
    versions_of,
)
from experiments.blocks.registry import task_of, tasks_of
from experiments.blocks.shuffling import order_factor
from experiments.blocks.task import Task
from experiments.models import Block, Level, Participant, Study
from experiments.models.block import Levels
from experiments.participation.places import arms_taken, count_with, fills_by_arm, placed_people


def draw_levels(party: Sequence[Participant], factors: Factors) -> dict[str, str]:
    """Give one person, or two partners, the same level of each factor. A level once given stays."""
    levels = _known_to(party, factors)
    lacking = {factor: names for factor, names in factors.items() if factor not in levels}
    if lacking:
        first = party[0]
        first.study.lock()
        earlier = first.study.participants.filter(kind=first.kind, pk__lt=first.pk).count()
        rng = Random(f"{first.study.seed}|{first.kind}|{earlier}|{' '.join(lacking)}")
        levels |= rng.choice(_neediest(party, lacking, by_count=True))
    for person in party:
        give_levels(person, levels)
    return levels


def give_levels(participant: Participant, levels: Levels) -> None:
    """Those of the factors for which they have none yet."""
    rows = [
        Level(participant=participant, factor=factor, name=name)
        for factor, name in levels.items()
        if factor not in participant.levels
    ]
    if rows:
        Level.objects.bulk_create(rows, ignore_conflicts=True)
        participant.forget_levels()


def open_levels(party: Sequence[Participant], factor: str, names: Sequence[str]) -> list[str]:
    """For a factor that a task draws itself: the levels among which its targets may choose."""
    for person in party:
        if factor in levels_of(person):
            return [levels_of(person)[factor]]
    neediest = _neediest(party, {factor: names}, by_count=fills_by_arm(party[0].study))
    return [levels[factor] for levels in neediest]


def draw_for_blocks(participant: Participant, blocks: Sequence[Block]) -> None:
    """Draw the levels that they need to begin these blocks. One level can make another needed."""
    while True:
        needed: dict[str, list[str]] = {}
        for block in blocks:
            needed |= _needed_at_the_start(block, participant)
        if not needed or needed.keys() <= participant.levels.keys():
            return
        draw_levels([participant], needed)


def draw_for_a_skipped_task(participant: Participant, task: Task) -> None:
    """The levels that the task would have drawn, without which they would be in no arm."""
    factors = dict(task.own_factors)
    conditions = factors.pop(CONDITION, [])
    draw_levels([participant], factors)
    if conditions:
        participant.study.lock()
        candidates = open_levels([participant], CONDITION, conditions)
        participant.condition = task.rng_for(participant).choice(candidates)
        participant.save(update_fields=["condition"])


def _needed_at_the_start(block: Block, participant: Participant) -> dict[str, list[str]]:
    """The block's other factors can wait for the partner, and then belong to the pair."""
    needed = {}
    for factor, names in factors_varying(block).items():
        versions = [block.as_in(participant.levels | {factor: name}) for name in names]
        starts = [task_of(version).before_pairing(participant) for version in versions]
        is_for_pairs = task_of(block).party_size > 1 and starts.count(starts[0]) == len(starts)
        if not is_for_pairs or any(version.skip for version in versions):
            needed[factor] = names
    return needed


def shared_by_partners(study: Study) -> Iterator[tuple[Block, set[str]]]:
    """Each block in which people play each other, with the factors on which they must agree."""
    for task in tasks_of(study):
        block = task.block
        if any(version.group_size() > 1 for version in versions_of(block)):
            yield block, {*block.overrides, *task.own_factors, order_factor(block.shuffle)}


def _known_to(party: Sequence[Participant], factors: Factors) -> dict[str, str]:
    known: dict[str, str] = {}
    for person in party:
        known = person.levels | known
    return {factor: known[factor] for factor in factors if factor in known}


def _neediest(
    party: Sequence[Participant], factors: Factors, *, by_count: bool
) -> list[dict[str, str]]:
    """The combinations of levels that have an equal claim to be given out next."""
    candidates = combinations(factors)
    if len(party) == 1:
        candidates = _needing_a_partner(party[0], candidates) or candidates
    if not by_count:
        return candidates
    study = party[0].study
    taken = arms_taken(study, party[0].kind, but=party)
    arm_factors = factors_of(study)

    def crowding(candidate: dict[str, str]) -> tuple[int, int, int]:
        """Their arm counts most. Then come the level as such, and their orders of blocks."""
        in_arm = 0
        in_order = 0
        for levels in map(levels_of, party):
            arm = {factor: name for factor, name in levels.items() if factor in arm_factors}
            in_arm += count_with(arm | candidate, taken)
            in_order += count_with(levels | candidate, taken)
        return in_arm, count_with(candidate, taken), in_order

    crowdings = [crowding(candidate) for candidate in candidates]
    least = min(crowdings)
    return [candidates[index] for index, crowded in enumerate(crowdings) if crowded == least]


def _needing_a_partner(
    participant: Participant, candidates: list[dict[str, str]]
) -> list[dict[str, str]]:
    """The candidates whose lobby expects an odd number of people, so that one needs a partner."""
    study = participant.study
    for block, shared in shared_by_partners(study):
        if not shared & candidates[0].keys():
            continue
        others = placed_people(study, participant.kind).exclude(pk=participant.pk)
        unpaired = levels_by_person(study, task_of(block).unpaired(others)).values()
        wanted = []
        for candidate in candidates:
            levels = levels_of(participant) | candidate
            agreed = {factor: name for factor, name in levels.items() if factor in shared}
            version = block.as_in(levels)
            needs_partners = not version.skip and task_of(version).group_size() > 1
            if needs_partners and sum(has_levels(other, agreed) for other in unpaired) % 2:
                wanted.append(candidate)
        return wanted
    return []
