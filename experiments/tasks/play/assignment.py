"""Which set and condition a pair gets: always those that are furthest from the target."""

import itertools
import math
from collections import Counter
from datetime import timedelta
from functools import partial
from random import Random
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from experiments.blocks.factors import levels_of
from experiments.blocks.registry import comes_first, task_of
from experiments.blocks.tallies import People, Rows
from experiments.judging.task import JudgingTask
from experiments.models import Block, Participant, Passage, StudySet
from experiments.participation.levels import give_levels, open_levels
from experiments.tasks.play.models import Pair, Player
from experiments.tasks.play.settings import Opponents

OPPONENTS = "opponents"  # the factor that `opponents: both` makes
OPPONENT_LEVELS = [Opponents.PEOPLE.value, Opponents.MODEL.value]
_TIME_TO_THE_LOBBY = timedelta(minutes=2)
# For each setting, whom people meet: False is other people, and True is the model.
_ARMS: dict[str, list[bool]] = {
    Opponents.PEOPLE: [False],
    Opponents.FALLBACK: [False],
    Opponents.MODEL: [True],
    Opponents.BOTH: [False, True],
}


def has_room(task: JudgingTask) -> bool:
    if task.block.players.count() < places(task):
        return True  # too few have come to meet the target, which spares a launch the counting
    return max(_free_places(task, Participant.Kind.HUMAN).values()) > 0


def places(task: JudgingTask) -> int:
    sizes = [1 if against_model else 2 for against_model in _ARMS[task.settings.opponents]]
    in_a_cell: int = sum(size * math.ceil(task.settings.target / size) for size in sizes)
    return in_a_cell * len(task.cell_conditions) * len(_sets_of(task.block))


def assign(task: JudgingTask, participant: Participant, rng: Random) -> None:
    """Only whom they are to meet. Games and condition come with the partner."""
    arms = _ARMS[task.settings.opponents]
    is_a_factor = task.settings.opponents == Opponents.BOTH
    if is_a_factor:
        levels = open_levels([participant], OPPONENTS, OPPONENT_LEVELS)
        arms = [arm for arm in arms if OPPONENT_LEVELS[arm] in levels]
    free = _free_places(task, participant.kind) if len(arms) > 1 else {arms[0]: 0}
    meets_model = max(arms, key=lambda arm: (free[arm], rng.random()))
    if is_a_factor:
        give_levels(participant, {OPPONENTS: OPPONENT_LEVELS[meets_model]})
    task.block.players.create(participant=participant, meets_model=meets_model)


def choose_cell(
    task: JudgingTask, people: list[Participant], rng: Random
) -> tuple[str, StudySet | None]:
    """The condition and the set for a new pair. With `games_from`, there is no set."""
    conditions = task.open_conditions(*people)
    against_model = len(people) == 1
    pairs = _pairs_by_cell(task, people[0].kind)
    game_sets: list[StudySet | None] = [None]
    if not task.block.games_from_id:
        game_sets = list(_sets_of(task.block))
    cells = [(condition, game_set) for condition in conditions for game_set in game_sets]

    def crowding(cell: tuple[str, StudySet | None]) -> tuple[int, float]:
        condition, game_set = cell
        return pairs[against_model, condition, game_set.pk if game_set else None], rng.random()

    return min(cells, key=crowding)


def _sets_of(block: Block) -> list[StudySet]:
    return block.recall("sets", lambda: list(block.sets.all()))


def _pairs_by_cell(task: JudgingTask, kind: str) -> Counter[tuple[bool, str, int | None]]:
    """By whether they have the model, by condition and by set.

    A pair that was cut short, or has lost somebody, has its places given out again.
    """

    def pairs_of(people: People) -> Rows:
        players = task.block.players.filter(
            participant__in=people.values("pk"), pair__ending__in=["", Pair.Ending.COMPLETED]
        )
        return players.values_list("pair", "pair__model_agent", "pair__condition", "pair__game_set")

    members = task.tally("members of pairs", kind, pairs_of)
    return Counter(
        (bool(model_agent), condition, game_set)
        for (_, model_agent, condition, game_set), count in members.items()
        if model_agent or count == 2
    )


def _free_places(task: JudgingTask, kind: str) -> dict[bool, int]:
    """For each arm, how many more people the target needs than are paired or on their way."""
    arms = _ARMS[task.settings.opponents]
    if task.block.games_from_id:  # it has no target, so the emptier arm has the most room
        players = task.tally("players", kind, partial(_arms_of, task.block.players.all()))
        return {arm: -players[arm,] for arm in arms}
    set_ids = [game_set.pk for game_set in _sets_of(task.block)]
    cells = list(itertools.product(task.cell_conditions, set_ids))
    pairs = _pairs_by_cell(task, kind)
    without_a_pair = task.block.players.filter(pair=None)
    on_their_way = task.tally("players on their way", kind, partial(_arms_of, without_a_pair))
    free = {}
    for against_model in arms:
        size = 1 if against_model else 2
        wanted = math.ceil(task.settings.target / size)
        missing = sum(max(0, wanted - pairs[against_model, *cell]) for cell in cells)
        free[against_model] = size * missing - on_their_way[against_model,]
    if False in arms and free[False] < 1 and lacks_a_partner(task, kind):
        free[False] = 1
    return free


def _arms_of(players: QuerySet[Player], people: People) -> Rows:
    theirs = players.filter(participant__in=people.values("pk"))
    return theirs.values_list("meets_model")


def lacks_a_partner(task: JudgingTask, kind: str) -> bool:
    """Whether somebody waits alone in the lobby, with no recent newcomer on the way.

    The person who holds the other place may have left, so a full study lets one more in. After
    another main block, a newcomer would reach the lobby too late.
    """
    if task.group_size() == 1 or not comes_first(task):
        return False
    placed = task.study.participants.filter(kind=kind).with_a_place([task.block])
    has_a_place = Exists(placed.filter(pk=OuterRef("participant")))
    waiting = task.block.players.filter(has_a_place, lobby_until__isnull=False, meets_model=False)
    last = waiting.order_by("queued_at").last()
    if not last or not last.queued_at:
        return False
    lately = timezone.now() - _TIME_TO_THE_LOBBY
    since = max(last.queued_at, lately)
    if unpaired(task.block, placed).filter(started_at__gt=since).exists():
        return False
    is_connecting = Q(seen_at=None, queued_at__gt=lately)  # where the lobby is the first screen
    present = waiting.filter(Q(connected=True) | is_connecting).select_related("participant")
    return not any(share_levels(*two) for two in itertools.combinations(present, 2))


def share_levels(first: Player, second: Player) -> bool:
    """Whether they agree on each factor of their block. One that is not drawn yet fits any."""
    block = first.block
    first_levels = levels_of(first.participant)
    second_levels = levels_of(second.participant)
    factors = {*block.overrides, *task_of(block).own_factors}
    drawn_for_both = factors & first_levels.keys() & second_levels.keys()
    return all(first_levels[factor] == second_levels[factor] for factor in drawn_for_both)


def unpaired(block: Block, people: Any) -> Any:
    """Those of a queryset of participants who are in the lobby, or yet to reach it."""
    states = [Passage.State.WAITING, Passage.State.CURRENT]
    coming = block.passages.filter(participant=OuterRef("pk"), state__in=states, cut_short="")
    provided_for = block.players.exclude(pair=None, meets_model=False)
    return people.filter(Exists(coming), ~Exists(provided_for.filter(participant=OuterRef("pk"))))
