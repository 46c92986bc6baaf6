"""How often the intervals for moves, clicks, offers and games' values hold the truth.

python -m benchmarks.coverage.moves [RUNS]
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.coverage import play_world as world
from benchmarks.coverage.play_world import AGENTS, PREDICTIONS, Size, Study
from modeling.statistics import admixture, clicks, moves, offers, truth, watched
from modeling.statistics.data import Data, read_export
from modeling.statistics.findings import PEOPLE, CannotEstimate, Findings

RUNS = 300
SIZES = {
    "10 games, 20 pairs": Size(games=10, pairs=20, games_each=5),
    "121 games, 121 pairs": Size(games=121, pairs=121, games_each=4),
}
NAMES = [str(agent) for agent in AGENTS]
FIRST = NAMES[0]
PAIRED = f"{FIRST} - {NAMES[1]}"
_OWN_FITS = 2  # games in each study whose own mixture is checked


class Tally:
    """Intervals by label, each with its truth.

    Some truths depend on how many people there are, such as the distance from their mean. Those are
    given as None, and are then the mean over all studies.
    """

    def __init__(self) -> None:
        self.rows: list[tuple[Any, ...]] = []
        self.games: dict[str, list[pd.DataFrame]] = defaultdict(list)  # with predicted and truth
        self.ceilings: list[tuple[float, float]] = []  # estimated and true

    def add(
        self, label: str, found: Findings, agent: str, measure: str, true: float | None = None
    ) -> None:
        for name, of_row, *estimate in found.rows:
            if (name, of_row) == (agent, measure):
                self.rows.append((label, f"{agent} {measure}", *estimate, true))

    def coverage(self) -> pd.DataFrame:
        """By label: the share of intervals that hold their truth, and how many there are."""
        table = pd.DataFrame(self.rows, columns=["label", "row", "value", "low", "high", "truth"])
        table = table.astype(dict.fromkeys(["low", "high", "truth"], float))
        for label, games in self.games.items():
            for row, true in _true_r2(pd.concat(games)).items():
                table.loc[table.label.str.startswith(label) & (table.row == row), "truth"] = true
        true = table.truth.fillna(table.groupby(["label", "row"]).value.transform("mean"))
        covered = ((table.low <= true) & (true <= table.high))[table.low.notna()]
        return covered.groupby(table.label, sort=False).agg(["mean", "size"])

    @property
    def ceiling_bias(self) -> float:
        estimated, true = np.mean(self.ceilings, axis=0)
        return float(estimated / true - 1)


def _true_r2(games: pd.DataFrame) -> dict[str, float]:
    """From the games of all studies together."""
    r = {name: rows.predicted.corr(rows.truth) for name, rows in games.groupby("agent")}
    signed = {name: value * abs(value) for name, value in r.items()}
    true = {f"{name} {truth.R2}": value**2 for name, value in r.items()}
    return true | {f"{PAIRED} r2_difference": signed[FIRST] - signed[NAMES[1]]}


def _moves(tally: Tally, study: Study, data: Data) -> None:
    gains = world.true_gains()[0]
    kinds = {
        "Moves": (data.moves, data.matches),
        "Moves against a model": (data.model_moves, data.model_matches),
    }
    for label, (played, matches) in kinds.items():
        scored = moves.score_moves(played, matches, AGENTS, PREDICTIONS)
        choices = moves.choices_in(scored)
        found = Findings()
        by_agent = {name: moves.gains_in(scored[name]) for name in NAMES[:2]}
        moves.add_comparison(found, choices, by_agent, moves.GAIN, moves.DIFFERENCE)
        tally.add(f"{label}: score over chance", found, FIRST, moves.GAIN, gains[0])
        tally.add(
            f"{label}: paired difference", found, PAIRED, moves.DIFFERENCE, gains[0] - gains[1]
        )
        if label == "Moves":
            chances = np.column_stack([table.p_at_1 for table in scored.values()])
            _mixtures(tally, study, label, choices, chances)


def _mixtures(
    tally: Tally, study: Study, label: str, choices: pd.DataFrame, chances: np.ndarray
) -> None:
    def add(what: str, rows: np.ndarray, true: np.ndarray) -> None:
        weights = admixture.mixture_weights(choices[rows], chances[rows])
        for name, weight, true_weight in zip(NAMES, weights, true, strict=True):
            tally.rows.append((f"{label}: {what}", name, *weight[:3], true_weight))

    add("weights", np.full(len(choices), True), world.WEIGHTS)
    if label == "Moves":  # in one game's clicks, its favourite cells would shift the truth
        for game in choices.item.unique()[:_OWN_FITS]:
            add("one game's weights", (choices.item == game).to_numpy(), study.true_weights(game))


def _watchers(tally: Tally, study: Study, data: Data) -> None:
    boards = list(watched.gather_boards(data.stimuli, data.suggestions, AGENTS, PREDICTIONS))
    found = clicks.click_fit(boards, NAMES)
    gains = world.true_gains()[1]
    tally.add("Clicks: score over chance", found, FIRST, moves.GAIN, gains[0])
    tally.add("Clicks: paired difference", found, PAIRED, moves.DIFFERENCE, gains[0] - gains[1])
    tally.add("Clicks: distance", found, FIRST, clicks.DISTANCE)
    tally.add("Clicks: difference in distance", found, PAIRED, "distance_difference")
    for measure in clicks.PLAYED:
        tally.add("Clicks: the move played, by stage", found, PEOPLE, measure)
    _mixtures(tally, study, "Clicks", *watched.clicks_in(boards))
    distances = []
    for board in boards:
        true = study.true_clicks[int(board.board.board.rpartition(":")[2])]
        distances.append(watched.variation(board.shares.mean(0), true[board.cells]))
    tally.ceilings.append((found.value(PEOPLE, "noise_ceiling"), np.mean(distances)))


def _offers(tally: Tally, study: Study, data: Data) -> None:
    found = Findings()
    fun = {game: study.fun[game] for game in study.games[1:]}  # one game is unrated
    regressed = offers.offers_to_regress(
        found, offers.with_cells(data.draw_offers, data.matches), fun
    )
    offers.add_share_accepted(found, regressed)
    offers.add_log_odds(found, FIRST, offers.with_prospects(regressed, AGENTS[0], PREDICTIONS))
    share, slopes = world.true_acceptance()
    tally.add("Offers: share accepted", found, PEOPLE, "share_accepted", share)
    for name, slope in zip(("payoff", "length", "fun"), slopes, strict=True):
        tally.add(f"Offers: slope of {name}", found, FIRST, f"log_odds_{name}", slope)


def _truths(study: Study, data: Data) -> Iterator[tuple[str, Findings]]:
    judged = data.judgements["rating"].groupby("game").payoff.mean().to_dict()
    proved = world.proved_values()
    values = {game: proved.get(world.real_name(game)) for game in study.games}
    known = {game: value for game, value in values.items() if value is not None}
    yield "Perfect play", truth.against_values(known, judged, AGENTS[:2], PREDICTIONS)
    yield "Real matches", truth.against_matches(data.matches, judged, AGENTS[:2], PREDICTIONS)


def _games(tally: Tally, study: Study, data: Data) -> None:
    for label, found in _truths(study, data):
        tally.games[label].append(found.tables["games"])
        for name in (PEOPLE, FIRST):
            tally.add(f"{label}: accuracy", found, name, truth.ACCURACY)
            tally.add(f"{label}: R²", found, name, truth.R2)
            tally.add(f"{label}: mean absolute error", found, name, "deviation_over_games")
        tally.add(f"{label}: difference in accuracy", found, PAIRED, "accuracy_difference")
        tally.add(f"{label}: difference in R²", found, PAIRED, "r2_difference")


def run(size: Size, runs: int) -> Tally:
    tally = Tally()
    for seed in range(runs):
        study = Study(size, seed)
        with tempfile.TemporaryDirectory() as folder:
            study.write(Path(folder))
            data = read_export(folder)
        for analyse in (_moves, _watchers, _offers, _games):
            with suppress(CannotEstimate):
                analyse(tally, study, data)
    return tally


def main() -> None:
    """Large studies take longer, and get half as many runs."""
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else RUNS
    tallies = {
        name: run(size, runs // (1 if size.games < 50 else 2)) for name, size in SIZES.items()
    }
    table = pd.concat({name: tally.coverage() for name, tally in tallies.items()}, axis=1)
    print(f"| Interval | {' | '.join(SIZES)} |")
    for label, row in table.iterrows():
        cells = [f"{row[name, 'mean']:.0%} of {row[name, 'size']:.0f}" for name in SIZES]
        print(f"| {label} | {' | '.join(cells)} |")
    biases = [f"{tally.ceiling_bias:+.1%}" for tally in tallies.values()]
    print(f"| The noise ceiling's bias | {' | '.join(biases)} |")


if __name__ == "__main__":
    main()
