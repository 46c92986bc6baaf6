"""How many people have reached each stage of a study, from a fixed number of queries."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count, Min, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from experiments.blocks.factors import versions_of
from experiments.models import Block, ExitReason, Participant, Step, Study
from experiments.models.block import MAX_BLOCKS

_AFTER_ALL_BLOCKS = MAX_BLOCKS + 1


@dataclass(frozen=True)
class StageCount:
    """One row of the funnel."""

    block: Block | None  # in which people meet it; the debrief has none
    name: str
    reached: int
    here: int  # right now
    stopped: int  # for good, or so far


class _Stage(NamedTuple):
    """A step outside the games, or all the steps of a block's first game, or second, and so on."""

    block_id: int | None
    step_name: str = ""
    game_number: int = 0

    def title(self, trial_names: dict[int | None, str]) -> str:
        if self.game_number:
            return f"{trial_names[self.block_id]} {self.game_number}"
        return self.step_name.replace("_", " ")


class _Arrivals(NamedTuple):
    people: int
    first_step: int  # the lowest number that anybody's step there has
    block_order: int  # of the block in which it is met


def funnel(study: Study, people: QuerySet[Participant]) -> list[StageCount]:
    """In the order in which a participant meets the stages."""
    steps = Step.objects.filter(participant__in=people, started_at__isnull=False).order_by()
    arrivals = _arrivals_in_games(steps) | _arrivals_outside_games(steps)
    here, stopped = _last_stages(people)
    blocks = {block.order: block for block in study.blocks.all()}
    trial_names: dict[int | None, str] = {block.pk: _trial_name(block) for block in blocks.values()}
    return [
        StageCount(
            block=blocks.get(arrivals[stage].block_order),
            name=stage.title(trial_names),
            reached=arrivals[stage].people,
            here=here[stage],
            stopped=stopped[stage],
        )
        for stage in sorted(arrivals, key=lambda stage: _order_of(stage, arrivals))
    ]


def _trial_name(block: Block) -> str:
    """Where arms differ, the more exact word holds for all: a game of one round is a match too."""
    names = {version.trial_name for version in versions_of(block)}
    return min(names - {"game"}, default="game")


def _arrivals_in_games(steps: QuerySet[Step]) -> dict[_Stage, _Arrivals]:
    by_game = steps.exclude(trial=None).values_list("block", "block__order", "trial__number")
    rows = by_game.annotate(people=Count("participant", distinct=True), first=Min("number"))
    return {
        _Stage(block_id, game_number=number): _Arrivals(people, first, order)
        for block_id, order, number, people, first in rows
    }


def _arrivals_outside_games(steps: QuerySet[Step]) -> dict[_Stage, _Arrivals]:
    # A quiz may show a later block's instructions. The step after them is then an earlier block's.
    next_step = Step.objects.filter(
        participant=OuterRef("participant"), number=OuterRef("number") + 1
    )
    by_name = steps.filter(trial=None).values_list("block", "block__order", "name")
    rows = by_name.annotate(
        people=Count("participant", distinct=True),
        first=Min("number"),
        next_order=Min(Subquery(next_step.values("block__order"))),
    )
    # Whoever is queued again after a no-show keeps the first steps of a game, but not the game.
    game_steps = set(steps.exclude(trial=None).values_list("block", "name").distinct())
    arrivals = {}
    for block_id, order, name, people, first, next_order in rows:
        if (block_id, name) not in game_steps:
            met_in = order or _AFTER_ALL_BLOCKS
            if name == "instructions":
                met_in = min(met_in, next_order or met_in)
            arrivals[_Stage(block_id, name)] = _Arrivals(people, first, met_in)
    return arrivals


def _last_stages(people: QuerySet[Participant]) -> tuple[Counter[_Stage], Counter[_Stage]]:
    """Where those who have not completed are now, and where they stopped."""
    started = Step.objects.filter(participant=OuterRef("pk"), started_at__isnull=False)
    last = started.order_by("-number")[:1]
    rows = people.exclude(exit=ExitReason.COMPLETED).annotate(
        block_id=Subquery(last.values("block")),
        name=Subquery(last.values("name")),
        game_number=Subquery(last.values("trial__number")),
        is_here=Q(exit="", held_until__gte=timezone.now()),
    )
    here = Counter[_Stage]()
    stopped = Counter[_Stage]()
    for block_id, name, number, is_here in rows.values_list(
        "block_id", "name", "game_number", "is_here"
    ):
        stage = _Stage(block_id, game_number=number) if number else _Stage(block_id, name)
        counts = here if is_here else stopped
        counts[stage] += 1
    return here, stopped


def _order_of(stage: _Stage, arrivals: dict[_Stage, _Arrivals]) -> tuple[int, int, bool, int]:
    """A block's games stay together, although people who are cut short get past them early."""
    first_game = _Stage(stage.block_id, game_number=1)
    start = first_game if stage.game_number and first_game in arrivals else stage
    is_outside_games = not stage.game_number
    order = arrivals[stage].block_order
    return order, arrivals[start].first_step, is_outside_games, stage.game_number
