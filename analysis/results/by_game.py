"""Judgements beside predictions, per game."""

import statistics
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet

from experiments.models import Judgement, Participant, Study
from experiments.models.answers import payoff
from experiments.predictions.stored import Predicted, stored_predictions
from games.models import Game


@dataclass(frozen=True)
class GameResult:
    game: Game
    means: dict[str, float]  # of win, draw, payoff and fun, where there are any
    counts: dict[str, int]
    predicted: Predicted | None


def judgements_by(kind: str, studies: Iterable[Study]) -> QuerySet[Judgement]:
    """Without those who withdrew, met a model or were excluded; automatic flags do not count."""
    people = Participant.objects.usable().filter(kind=kind, study__in=studies)
    return Judgement.objects.filter(
        trial__participant__in=people.exclude(player__pair__model_agent__gt="")
    )


def results_by_game(study: Study, kind: str) -> list[GameResult]:
    judgements = judgements_by(kind, [study])
    given: dict[int, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for game, win, draw, fun in judgements.values_list("trial__game", "win", "draw", "fun"):
        sliders = {"win": win, "draw": draw, "fun": fun, "payoff": payoff(win, draw)}
        for name, value in sliders.items():
            if value is not None:
                given[game][name].append(value)
    predictions = stored_predictions(study)
    return [
        GameResult(
            game,
            {name: statistics.fmean(values) for name, values in given[game.pk].items()},
            {name: len(values) for name, values in given[game.pk].items()},
            predictions.get(game),
        )
        for game in study.all_games
    ]


def payoff_pairs(results: list[GameResult]) -> dict[Game, tuple[float, float]]:
    """The model's payoff and the mean judged payoff, for games that have both."""
    return {
        result.game: (result.predicted.games.payoff, result.means["payoff"])
        for result in results
        if result.predicted and "payoff" in result.means
    }


def r_squared(pairs: list[tuple[float, float]]) -> float | None:
    """None where it would mean nothing: under three games, or no variation."""
    model, judged = [x for x, _ in pairs], [y for _, y in pairs]
    if len(pairs) < 3 or len(set(model)) == 1 or len(set(judged)) == 1:
        return None
    return statistics.correlation(model, judged) ** 2
