"""How a study is going, from a number of queries that does not grow with its people."""

import statistics
from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Sum

from experiments.blocks.factors import combinations, versions_of
from experiments.blocks.registry import tasks_of
from experiments.blocks.task import Games, Task
from experiments.models import ExitReason, Study, Trial, Turnaway
from experiments.models.participant import ParticipantQuerySet
from experiments.recruiting.quality import seconds_taken
from games.models import Game

People = ParticipantQuerySet


@dataclass(frozen=True)
class Pace:
    """Medians over those who completed. Pay is in minor units an hour."""

    people: int
    minutes: float
    reward_an_hour: int
    all_an_hour: int


@dataclass(frozen=True)
class Coverage:
    """One block's judgements of each game, by condition.

    Where nothing is judged, it counts those who have reached the game, under an empty condition.
    """

    task: Task
    games: dict[Game, dict[str, int]]

    @property
    def target(self) -> int:
        """Each arm that gets the block has the block's target."""
        block = self.task.block
        arms = combinations(block.study.levels_by_factor)
        return (self.task.target() or 0) * sum(not block.as_in(arm).skip for arm in arms)


def statuses(people: People) -> dict[str, int]:
    counts = Counter(people.with_status().values_list("status", flat=True))
    return {status.replace("_", " "): count for status, count in counts.most_common()}


def turnaways(study: Study) -> dict[str, int]:
    counts = study.turnaways.values_list("reason").annotate(Count("pk")).order_by("reason")
    return {Turnaway(reason=reason).get_reason_display(): count for reason, count in counts}


def pace(study: Study, people: People) -> Pace | None:
    seconds = seconds_taken(people)
    median_seconds = statistics.median(seconds.values()) if seconds else 0
    if not median_seconds:
        return None
    completed = people.filter(exit=ExitReason.COMPLETED)
    earnings = completed.annotate(total=Sum("ledger__amount", default=0))
    median_earnings = statistics.median(earnings.values_list("total", flat=True))
    return Pace(
        people=len(seconds),
        minutes=median_seconds / 60,
        reward_an_hour=round(3600 * float(100 * study.reward) / median_seconds),
        all_an_hour=round(3600 * median_earnings / median_seconds),
    )


def coverage(study: Study, people: People) -> list[Coverage]:
    """Of each block that has games, without people who withdrew or were excluded."""
    tasks = [task for task in tasks_of(study) if task.games != Games.NONE]
    return [_coverage_of(task, people.usable()) for task in tasks]


def _coverage_of(task: Task, people: People) -> Coverage:
    trials = Trial.objects.filter(block=task.block, participant__in=people)
    versions = versions_of(task.block)
    conditions = list(dict.fromkeys(name for version in versions for name in version.conditions))
    if conditions:
        trials = trials.filter(judgement__isnull=False)
    else:
        trials = trials.filter(steps__started_at__isnull=False)
    rows = trials.values_list("game", "condition").annotate(Count("participant", distinct=True))
    counts = Counter({(game, condition): count for game, condition, count in rows})
    games = {
        game: {condition: counts[game.pk, condition] for condition in conditions or [""]}
        for game in task.block.all_games
    }
    return Coverage(task, games)
