"""How often the intervals of `individuals`, `times` and `scratchpad` hold the truth.

Each run writes a made-up study as an export, with new people and new games, and reads it back.
"""

import json
import math
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import entr, expit

from games import Position, parse_code
from modeling import Agent, IntuitiveGamer
from modeling.kernels.scratch import Scratch
from modeling.statistics.choices import PARAMETERS, as_parameters, read_choices, terms_in
from modeling.statistics.clustered import pairs_in
from modeling.statistics.data import Data, read_export
from modeling.statistics.findings import Findings
from modeling.statistics.individuals import individuals_fit
from modeling.statistics.moves import GAIN, STAGES, boards_before
from modeling.statistics.predictions import Boards, Predictions, View
from modeling.statistics.scratchpad import scratchpad_fit, scratchpads_in
from modeling.statistics.shrinkage import fit_group
from modeling.statistics.times import times_fit

GAMES = [
    f"{rows}x{cols}, {k}{directions}"
    for rows, cols, k, directions in product(range(4, 9), range(4, 9), (3, 4), ("", " HV", " D"))
]
GAMES_EACH = 6
MOST_PIECES = 14  # then the players agree to a draw
# Points are as in `choices`: three log weights, and the lapse's logit.
TYPICAL = np.array([0.9, -0.3, -0.3, -1.8])
SPREAD = np.array([0.4, 0.4, 0.4, 0.7])
OF_GAMES = 0.15  # the spread of a game's own shift of each parameter
PER_BIT = 0.1  # of log time; people, pairs and games each differ in it by half as much
BY_STAGE = {"early": 0.0, "middle": 0.1, "late": 0.2}
ATTEMPTS = 1.5  # on a scratchpad, on average; half are finished

Row = dict[str, Any]
Intervals = Iterator[tuple[str, float, float, float]]  # measure, value, low, high


class Scenario(NamedTuple):
    people: int
    games: int
    spread: float = 1  # of people's parameters, as a multiple of SPREAD


class Played(NamedTuple):
    cells: list[int]
    entropies: list[float]


def play(game: str, parameters: np.ndarray, rng: np.random.Generator, most: int) -> Played:
    """`parameters` has each seat's weights and lapse."""
    rules = parse_code(game)
    scratch = Scratch(Position.start(rules))
    played = Played([], [])
    while scratch.payoff is None and len(played.cells) < most:
        *weights, lapse = parameters[scratch.seat - 1]
        terms = terms_in(scratch, rules)
        values = np.dot(weights, terms) * (rng.random() >= lapse)
        cell = scratch.legal_moves[(values + rng.gumbel(size=len(values))).argmax()]
        odds = np.exp(terms.sum(0))
        played.entropies.append(entr(odds / odds.sum()).sum() / math.log(2))
        played.cells.append(cell)
        scratch.play(cell)
    return played


def exported(task: str, people: int, tables: dict[str, list[Row]]) -> Data:
    everybody = {"participant_kind": "human", "status": "completed"}
    everybody |= {"decision": "", "decision_note": ""}
    participants = [{"participant": f"p{number}", **everybody} for number in range(people)]
    blocks = [{"key": task, "task": task}]
    settings = {"slug": "made-up", "kind": task, "citation": "", "blocks": blocks}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "study.json").write_text(json.dumps(settings))
        for table in ("judgements", "draw_offers"):
            (folder / f"{table}.csv").write_text("participant,game,played_by\n")
        for table, rows in {"participants": participants, **tables}.items():
            pd.DataFrame(rows).to_csv(folder / f"{table}.csv", index=False)
        return read_export(folder)


def play_study(scenario: Scenario, seed: int) -> tuple[Data, np.ndarray]:
    """With each person's point. With no number of games, each match has a new one."""
    rng = np.random.default_rng(seed)
    pairs = scenario.people // 2
    games = rng.choice(GAMES, scenario.games or pairs * GAMES_EACH, replace=not scenario.games)
    points = rng.normal(TYPICAL, scenario.spread * SPREAD, (scenario.people, len(TYPICAL)))
    shifts = rng.normal(0, OF_GAMES, (len(games), len(TYPICAL)))
    # Of log time: a level, a slope for each bit, and a slope for each stage.
    paces = np.array([0.3, PER_BIT / 2, 0.05])
    of_people = rng.normal(0, paces, (scenario.people, 3))
    of_people += rng.normal(0, paces, (pairs, 3)).repeat(2, axis=0)
    of_games = rng.normal(0, paces, (len(games), 3))
    matches: list[Row] = []
    moves = []
    for pair in range(pairs):
        for index in rng.choice(len(games), GAMES_EACH, replace=False):
            game = str(games[index])
            seated = rng.permutation([2 * pair, 2 * pair + 1])
            played = play(game, as_parameters(points[seated] + shifts[index]), rng, MOST_PIECES)
            about = {"match": len(matches), "game": game, "played_by": "human-human"}
            matches.append(
                about
                | {"player1": f"p{seated[0]}", "player2": f"p{seated[1]}", "ending": "line"}
                | {"cells": " ".join(map(str, played.cells)), "pieces": len(played.cells)}
            )
            for move in _timed(game, played, of_people[seated] + of_games[index], rng):
                moves.append(about | move | {"participant": f"p{seated[move['seat'] - 1]}"})
    return exported("play", scenario.people, {"matches": matches, "moves": moves}), points


def _timed(game: str, played: Played, paces: np.ndarray, rng: np.random.Generator) -> Iterator[Row]:
    """Each player's first move is slow, whatever the position."""
    cells = parse_code(game).cells
    for index, (cell, entropy) in enumerate(zip(*played, strict=True)):
        third = 3 * index // len(played.cells)
        level, per_bit, per_stage = paces[index % 2]
        mean = 1 + level + (index < 2) + (PER_BIT + per_bit) * entropy
        mean += BY_STAGE[STAGES[third]] + per_stage * third
        yield (
            {"move": index + 1, "seat": 1 + index % 2, "cell": cell, "empty_cells": cells - index}
            | {"seconds": rng.lognormal(mean, 0.6), "response_ms": None}
            | {"true_entropy": entropy, "true_stage": STAGES[third]}
        )


def times_of(data: Data) -> Findings:
    """The moves bring their entropy, since scoring them again would take most of a run."""
    moves = data.moves
    scores = {"entropy": moves.true_entropy, "stage": moves.true_stage, "cluster": pairs_in(moves)}
    return times_fit(moves, data.matches, {"intuitive": pd.DataFrame(scores)})


def truths_of_play(spread: float, people: int = 1600) -> dict[str, float]:
    """What is not planted is taken from one very large study."""
    data, _ = play_study(Scenario(people, games=0, spread=spread), seed=2**31)
    group = as_parameters(fit_group(read_choices(boards_before(data.moves, data.matches))))
    truths = {f"group_{name}": value for name, value in zip(PARAMETERS, group, strict=True)}
    truths |= {measure: value for measure, value, *_ in _intervals(times_of(data))}
    return truths | {"time_ratio_per_bit": math.exp(PER_BIT)}


def play_coverage(scenario: Scenario, runs: int, truths: dict[str, float]) -> dict[str, float]:
    intervals = []
    of_people: dict[str, list[bool]] = defaultdict(list)
    for seed in range(runs):
        data, points = play_study(scenario, seed)
        individuals = individuals_fit(data.moves, data.matches, seed)
        intervals += [*_intervals(times_of(data)), *_intervals(individuals)]
        for index, name in enumerate(PARAMETERS):
            rows = individuals.tables["people"].query("parameter == @name")
            true = as_parameters(points)[rows.participant.str[1:].astype(int), index]
            of_people[f"own_{name}"] += list((rows.low <= true) & (true <= rows.high))
    shares = {name: float(np.mean(covered)) for name, covered in of_people.items()}
    return _coverage(intervals, truths) | shares


@cache
def _whole_game(game: str, number: int) -> list[int]:
    """One of a few for each game, so that their views can be kept between runs."""
    rng = np.random.default_rng([GAMES.index(game), number])
    return play(game, as_parameters(np.array([TYPICAL, TYPICAL])), rng, most=100).cells


def rating_study(scenario: Scenario, seed: int) -> Data:
    """People differ much in how many games they try, and in whether they finish them."""
    rng = np.random.default_rng(seed)
    games = rng.choice(GAMES, scenario.games, replace=False)
    of_games = rng.normal(0, (0.3, 0.7), (scenario.games, 2))
    judgements: list[dict[str, Any]] = []
    events: list[dict[str, Any]] = []
    for person in range(scenario.people):
        own = rng.normal(0, (0.6, 1), 2)
        for index in rng.choice(scenario.games, GAMES_EACH, replace=False):
            eagerness, patience = own + of_games[index]
            game = str(games[index])
            about = {"participant": f"p{person}", "participant_kind": "human", "game": game}
            sliders = {"win": None, "draw": None, "payoff": None, "fun": rng.integers(100)}
            judgements.append(about | sliders | {"condition": "fun"})
            # Less half of both variances, so that the mean is ATTEMPTS.
            for _ in range(rng.poisson(ATTEMPTS * math.exp(eagerness - (0.3**2 + 0.6**2) / 2))):
                cells = _whole_game(game, int(rng.integers(4)))
                kept = cells if rng.random() < expit(patience) else cells[: len(cells) // 2]
                events += [about | event | {"step_name": "think"} for event in _logged(kept)]
    tables = {"judgements": judgements, "scratchpad_events": events}
    return exported("rating", scenario.people, tables)


def _logged(cells: Sequence[int]) -> Iterator[Row]:
    for index, cell in enumerate(cells):
        yield {"action": "place", "cell": cell, "colour": ("blue", "red")[index % 2]}
    yield {"action": "clear"}


class _Remembered(Predictions):
    def __init__(self) -> None:
        super().__init__()
        self._views: dict[Boards, Sequence[View]] = {}

    def views(self, boards: Boards, agent: Agent) -> Sequence[View]:
        if boards not in self._views:
            self._views[boards] = super().views(boards, agent)
        return self._views[boards]


def scratchpad_coverage(scenario: Scenario, runs: int) -> dict[str, float]:
    predictions = _Remembered()
    intervals: list[tuple[str, float, float, float]] = []
    for seed in range(runs):
        trials = scratchpads_in(rating_study(scenario, seed))
        intervals += _intervals(scratchpad_fit(trials, [IntuitiveGamer()], predictions))
    truths = {"games_begun": ATTEMPTS, "games_finished": ATTEMPTS / 2, "share_ended": 0.5}
    coverage = _coverage(intervals, truths)
    others = ("games_worth", "share_used", "share_reaching_k", "pieces", GAIN)
    return {measure: coverage[measure] for measure in (*truths, *others)}


def _intervals(found: Findings) -> Intervals:
    for _, measure, value, low, high in found.rows:
        if low is not None and high is not None:
            yield measure, value, low, high


def _coverage(intervals: Sequence[tuple], truths: dict[str, float]) -> dict[str, float]:
    """A measure with no given truth is a plain mean, whose truth is its average over the runs."""
    table = pd.DataFrame(intervals, columns=["measure", "value", "low", "high"])
    true = table.measure.map(truths).fillna(table.groupby("measure").value.transform("mean"))
    return dict(true.between(table.low, table.high).groupby(table.measure, sort=False).mean())


RUNS = {Scenario(people=20, games=10): 150, Scenario(people=60, games=60): 60}


def main() -> None:
    truths = truths_of_play(spread=1)
    for scenario, runs in RUNS.items():
        coverage = play_coverage(scenario, runs, truths) | scratchpad_coverage(scenario, runs)
        print(f"{scenario.people} people, {scenario.games} games, {runs} runs")
        for measure, share in coverage.items():
            print(f"| {measure} | {share:.1%} |", flush=True)


if __name__ == "__main__":
    main()
