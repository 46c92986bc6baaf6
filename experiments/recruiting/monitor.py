"""How a study is going, from a number of queries that does not grow with it."""

import statistics
from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Min, OuterRef, Q, Subquery, Sum
from django.utils import timezone

from experiments.models import ExitReason, Judgement, Step, Study, Turnaway
from experiments.models.participant import ParticipantQuerySet
from experiments.recruiting.quality import seconds_taken
from games.models import Game

People = ParticipantQuerySet
Stage = str | int  # a step's name, or the number of a game, whose steps count as one


@dataclass(frozen=True)
class Level:
    name: str
    reached: int
    here: int  # right now
    stopped: int  # for good, or so far


@dataclass(frozen=True)
class Pace:
    """Medians over those who completed. Pay is in minor units an hour."""

    people: int
    minutes: float
    reward_an_hour: int
    all_an_hour: int


def funnel(people: People) -> list[Level]:
    begun = Step.objects.filter(started_at__isnull=False).order_by()
    theirs = begun.filter(participant__in=people)
    counts = {"people": Count("participant", distinct=True), "first": Min("number")}
    in_games = theirs.exclude(trial=None)
    # Whoever is queued again after a no-show keeps the first steps of a game, but not the game.
    others = theirs.exclude(name__in=in_games.values("name"))
    reached = {
        stage: (count, first)
        for steps, by in ((others, "name"), (in_games, "trial__number"))
        for stage, count, first in steps.values_list(by).annotate(**counts)
    }
    last = begun.filter(participant=OuterRef("pk")).order_by("-number")[:1]
    ends = people.exclude(exit=ExitReason.COMPLETED).annotate(
        name=Subquery(last.values("name")), game=Subquery(last.values("trial__number"))
    )
    ends = ends.annotate(here=Q(exit="", held_until__gte=timezone.now()))
    ended = Counter(
        (game or name, bool(is_here))
        for name, game, is_here in ends.values_list("name", "game", "here")
    )
    games_begin = reached.get(1, (0, 0))[1]

    def place(stage: Stage) -> tuple[int, int]:
        """A pair that is cut short gets to the survey early, but it still comes after the games."""
        return (games_begin, stage) if isinstance(stage, int) else (reached[stage][1], 10_000)

    return [
        Level(_title(stage), reached[stage][0], ended[stage, True], ended[stage, False])
        for stage in sorted(reached, key=place)
    ]


def _title(stage: Stage) -> str:
    return f"game {stage}" if isinstance(stage, int) else stage.replace("_", " ")


def statuses(people: People) -> dict[str, int]:
    found = people.with_status().values_list("status", flat=True)
    return {_title(status): count for status, count in Counter(found).most_common()}


def turnaways(study: Study) -> dict[str, int]:
    counts = study.turnaways.values_list("reason").annotate(Count("pk")).order_by("reason")
    return {Turnaway(reason=reason).get_reason_display(): count for reason, count in counts}


def pace(study: Study, people: People) -> Pace | None:
    if not (seconds := seconds_taken(people)) or not (usual := statistics.median(seconds.values())):
        return None
    earned = people.filter(exit=ExitReason.COMPLETED).annotate(
        total=Sum("ledger__amount", default=0)
    )
    in_all = statistics.median(earned.values_list("total", flat=True))
    hourly = (round(3600 * amount / usual) for amount in (float(100 * study.reward), in_all))
    return Pace(len(seconds), usual / 60, *hourly)


def coverage(study: Study, people: People) -> list[tuple[Game, dict[str, int]]]:
    """For each game, the judgements that count in each condition."""
    counted = people.usable()
    given = Judgement.objects.filter(trial__participant__in=counted)
    rows = given.values_list("trial__game", "trial__participant__condition").annotate(Count("pk"))
    counts = Counter({(game, condition): count for game, condition, count in rows})
    return [
        (game, {own: counts[game.pk, own] for own in study.conditions}) for game in study.all_games
    ]
