"""One block's judgements beside the predictions, per game."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Q, QuerySet

from analysis.results.sample import Sample, sample_of
from experiments.judging.table import after_cut_short
from experiments.models import Block, Judgement, Participant, Study
from experiments.models.answers import payoff
from experiments.predictions.stored import Predicted, stored_predictions
from games.models import Game

_AGAINST_A_MODEL = Q(trial__seating__match__pair__model_agent__gt="")
_AFTER_CUT_SHORT = after_cut_short() & ~Q(trial__participant__decision__verdict="keep")


class Judged(NamedTuple):
    person: int
    game: int
    round: int
    sliders: dict[str, float]  # win, draw and payoff, or fun


@dataclass(frozen=True)
class Judgements:
    """Those of a block, sorted into the sets that are never mixed."""

    usual: list[Judged]
    against_a_model: list[Judged]
    after_cut_short: list[Judged]


@dataclass(frozen=True)
class GameResult:
    game: Game
    means: dict[str, float]  # of win, draw, payoff and fun, where there are any
    counts: dict[str, int]  # of people
    predicted: Predicted | None


@dataclass(frozen=True)
class GroupResult:
    """Of an arm or a round."""

    people: int
    means: dict[str, float]  # over the games' means
    r_squared: float | None


def judgements_by(kind: str, studies: Iterable[Study]) -> QuerySet[Judgement]:
    """Without those by people who withdrew or were excluded, or of matches against a model.

    Those that follow a block that ended early are left out too. Other flags do not count here.
    """
    people = Participant.objects.usable().filter(kind=kind, study__in=studies)
    judgements = Judgement.objects.filter(trial__participant__in=people)
    return judgements.exclude(_AGAINST_A_MODEL | _AFTER_CUT_SHORT)


def judgements_in(block: Block, sample: Sample) -> Judgements:
    stored = Judgement.objects.filter(trial__block=block, trial__participant__kind=sample.kind)
    in_full = stored.exclude(_AFTER_CUT_SHORT)
    return Judgements(
        usual=_read(in_full.exclude(_AGAINST_A_MODEL), sample),
        against_a_model=_read(in_full.filter(_AGAINST_A_MODEL), sample),
        after_cut_short=_read(stored.filter(_AFTER_CUT_SHORT), sample),
    )


def _read(judgements: QuerySet[Judgement], sample: Sample) -> list[Judged]:
    rows = judgements.values_list(
        "trial__participant", "trial__game", "trial__round", "win", "draw", "fun"
    )
    found = []
    for person, game, round_number, win, draw, fun in rows:
        if person in sample:
            sliders = {"win": win, "draw": draw, "fun": fun, "payoff": payoff(win, draw)}
            given = {name: value for name, value in sliders.items() if value is not None}
            found.append(Judged(person, game, round_number, given))
    return found


def predictions_in(block: Block) -> dict[Game, Predicted | None]:
    stored = stored_predictions(block.study)
    return {game: stored.get(game) for game in block.all_games}


def results_by_game(block: Block, kind: str) -> list[GameResult]:
    """Of all arms together."""
    judged = judgements_in(block, sample_of(block.study, kind)).usual
    return game_results(judged, predictions_in(block))


def game_results(
    judged: Iterable[Judged], predictions: Mapping[Game, Predicted | None]
) -> list[GameResult]:
    """Somebody who judged a game in several rounds counts once, with their mean."""
    by_game: dict[int, dict[int, list[dict[str, float]]]] = defaultdict(lambda: defaultdict(list))
    for row in judged:
        by_game[row.game][row.person].append(row.sliders)
    results = []
    for game, predicted in predictions.items():
        by_person = [_means(rounds) for rounds in by_game[game.pk].values()]
        counts = {name: len(values) for name, values in _by_slider(by_person).items()}
        results.append(GameResult(game, _means(by_person), counts, predicted))
    return results


def group_result(
    judged: Sequence[Judged], predictions: Mapping[Game, Predicted | None]
) -> GroupResult:
    games = game_results(judged, predictions)
    return GroupResult(
        people=len({row.person for row in judged}),
        means=_means(result.means for result in games),
        r_squared=r_squared(list(payoff_pairs(games).values())),
    )


def by_round(judged: Iterable[Judged]) -> dict[str, list[Judged]]:
    """There are none unless there are several."""
    groups: dict[str, list[Judged]] = defaultdict(list)
    for row in sorted(judged, key=lambda row: row.round):
        groups[f"Round {row.round}"].append(row)
    return groups if len(groups) > 1 else {}


def _by_slider(answers: Iterable[dict[str, float]]) -> dict[str, list[float]]:
    values = defaultdict(list)
    for sliders in answers:
        for name, value in sliders.items():
            values[name].append(value)
    return values


def _means(answers: Iterable[dict[str, float]]) -> dict[str, float]:
    return {name: statistics.fmean(values) for name, values in _by_slider(answers).items()}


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
