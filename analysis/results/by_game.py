"""One block's judgements beside the predictions, per game."""

import statistics
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from experiments.judging.table import after_cut_short
from experiments.models import Block, Judgement, Participant, Study
from experiments.models.answers import payoff
from experiments.predictions.stored import Predicted, stored_predictions
from games.models import Game

_AGAINST_A_MODEL = Q(trial__seating__match__pair__model_agent__gt="")
_AFTER_CUT_SHORT = after_cut_short() & ~Q(trial__participant__decision__verdict="keep")


@dataclass(frozen=True)
class GameResult:
    game: Game
    means: dict[str, float]  # of win, draw, payoff and fun, where there are any
    counts: dict[str, int]
    predicted: Predicted | None


def judgements_by(kind: str, studies: Iterable[Study]) -> QuerySet[Judgement]:
    """Without those by people who withdrew or were excluded, or of matches against a model.

    Those that follow a block that ended early are left out too. Other flags do not count here.
    """
    return _by_usable_people(kind, studies).exclude(_AGAINST_A_MODEL | _AFTER_CUT_SHORT)


def count_against_a_model(block: Block, kind: str) -> int:
    """How many judgements are left out for that reason alone."""
    judgements = _by_usable_people(kind, [block.study])
    return judgements.filter(_AGAINST_A_MODEL, trial__block=block).count()


def count_after_cut_short(block: Block, kind: str) -> int:
    judgements = _by_usable_people(kind, [block.study]).exclude(_AGAINST_A_MODEL)
    return judgements.filter(_AFTER_CUT_SHORT, trial__block=block).count()


def _by_usable_people(kind: str, studies: Iterable[Study]) -> QuerySet[Judgement]:
    people = Participant.objects.usable().filter(kind=kind, study__in=studies)
    return Judgement.objects.filter(trial__participant__in=people)


def results_by_game(block: Block, kind: str) -> list[GameResult]:
    judgements = judgements_by(kind, [block.study]).filter(trial__block=block)
    given: dict[int, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for game, win, draw, fun in judgements.values_list("trial__game", "win", "draw", "fun"):
        sliders = {"win": win, "draw": draw, "fun": fun, "payoff": payoff(win, draw)}
        for name, value in sliders.items():
            if value is not None:
                given[game][name].append(value)
    predictions = stored_predictions(block.study)
    return [
        GameResult(
            game,
            {name: statistics.fmean(values) for name, values in given[game.pk].items()},
            {name: len(values) for name, values in given[game.pk].items()},
            predictions.get(game),
        )
        for game in block.all_games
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
    model = [predicted for predicted, _ in pairs]
    judged = [mean for _, mean in pairs]
    if len(pairs) < 3 or len(set(model)) == 1 or len(set(judged)) == 1:
        return None
    return statistics.correlation(model, judged) ** 2
