"""How often a report on made-up studies claims a difference, without one and with one planted."""

import gc
import sys
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from modeling.statistics.compared import DRAW, PAYOFF, THINK_TIME, ComparedMeasure
from modeling.statistics.comparisons import Design
from modeling.statistics.contrasts import contrasts_in, corrected
from modeling.statistics.statements import Contrast

RUNS = 1000
PLANTED = 1.0  # in standard deviations of one answer's noise, as all sizes here


@dataclass(frozen=True)
class Scenario:
    """People differ by 0.5 and games by 2. Each arm has `people`, who have `each` of the games."""

    people: int
    games: int
    each: int = 0  # all of them
    factors: tuple[str, ...] = ("pace",)
    blocks: tuple[str, ...] = ("first",)
    shuffled: bool = False
    pairs: float = 0  # how much pairs differ
    game_by_arm: float = 0  # how much the arms' difference varies between games

    @property
    def design(self) -> Design:
        shuffle = "tasks" if self.shuffled else ""
        arms = product("ab", repeat=len(self.factors))
        return Design(
            {
                "blocks": [
                    {"key": key, "task": "rating", "shuffle": shuffle} for key in self.blocks
                ],
                "arms": {"/".join(arm): dict(zip(self.factors, arm, strict=True)) for arm in arms},
            }
        )

    def run(self, seed: int, planted: float = 0) -> list[Contrast]:
        """What is planted raises payoffs in the first factor's second level, or the last block."""
        rng = np.random.default_rng(seed)
        rows = self.rows(rng)
        raised = rows.factor_pace == "b" if self.factors else rows.block == self.blocks[-1]
        observed: dict[ComparedMeasure, pd.DataFrame] = {
            PAYOFF: rows.assign(value=self.noise(rows, rng) + planted * raised),
            # Many answers lie at an end of the slider, and times have a long tail.
            DRAW: rows.assign(value=np.clip(30 + 15 * self.noise(rows, rng), 0, 100)),
            THINK_TIME: rows.assign(value=self.noise(rows, rng) + rng.exponential(1, len(rows))),
        }
        return corrected(list(contrasts_in(observed, self.design)))

    def rows(self, rng: np.random.Generator) -> pd.DataFrame:
        rows = []
        for arm, levels in enumerate(product("ab", repeat=len(self.factors))):
            for number in range(self.people):
                person = arm * self.people + number
                cluster = person // 2 if self.pairs else person
                order = " ".join(np.roll(self.blocks, number))
                games = rng.permutation(self.games)[: self.each or self.games]
                for block, game in product(self.blocks, games):
                    treatment = arm * len(self.blocks) + self.blocks.index(block)
                    rows.append((person, cluster, game, block, order, treatment, *levels))
        columns = ["participant", "cluster", "game", "block", "order_tasks", "treatment"]
        return pd.DataFrame(rows, columns=columns + [f"factor_{name}" for name in self.factors])

    def noise(self, rows: pd.DataFrame, rng: np.random.Generator) -> np.ndarray:
        def shared(first: pd.Series, second: pd.Series | int = 0) -> np.ndarray:
            return np.asarray(rng.normal(size=(first.max() + 1, np.max(second) + 1))[first, second])

        of_pairs = self.pairs * (shared(rows.cluster) + shared(rows.cluster, rows.game))
        of_games = 2 * shared(rows.game) + self.game_by_arm * shared(rows.game, rows.treatment)
        of_answers = rng.normal(size=len(rows))
        return np.asarray(of_answers + 0.5 * shared(rows.participant) + of_pairs + of_games)


SCENARIOS = {
    "10 people an arm, 1 game": Scenario(10, 1),
    "30 people an arm, 10 games": Scenario(30, 10),
    "8 pairs an arm, 3 games": Scenario(16, 3, pairs=0.5),
    "15 people an arm, 5 of 40 games each": Scenario(15, 40, each=5),
    "20 people an arm, 5 games, game-by-arm variation": Scenario(20, 5, game_by_arm=0.4),
    "20 people an arm, 10 games, game-by-arm variation": Scenario(20, 10, game_by_arm=0.4),
    "2 × 2 arms of 10 people, 6 games": Scenario(10, 6, factors=("pace", "board")),
    "Before and after, 20 people, 1 of 2 games each": Scenario(
        20, 2, each=1, factors=(), blocks=("before", "after")
    ),
    "Three shuffled blocks, 9 pairs, 4 games": Scenario(
        18, 4, factors=(), blocks=("rate", "play", "watch"), shuffled=True, pairs=0.5
    ),
}


def false_reports(scenario: Scenario, runs: int) -> float:
    """The share of runs with nothing planted that report anything."""
    runs_of = map(scenario.run, range(runs))
    return float(np.mean([any(contrast.is_reported for contrast in run) for run in runs_of]))


def recovery(scenario: Scenario, runs: int) -> tuple[float, float]:
    """The shares of runs that report the planted difference, and whose interval holds it."""
    found = []
    covered = []
    for seed in range(runs):
        on_payoff = [run for run in scenario.run(seed, PLANTED) if run.measure == PAYOFF]
        sides = ("b", scenario.blocks[-1])
        planted = next(run for run in on_payoff if run.comparison.terms[0].other in sides)
        found.append(planted.is_reported)
        covered.append(planted.difference.low < PLANTED < planted.difference.high)
    return float(np.mean(found)), float(np.mean(covered))


def main() -> None:
    gc.freeze()  # statsmodels collects garbage at each correction, which is slow
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else RUNS
    for name, scenario in SCENARIOS.items():
        found, covered = recovery(scenario, runs // 5)
        count = len(scenario.run(0))
        false = false_reports(scenario, runs)
        print(f"| {name} | {count} | {false:.1%} | {found:.0%} | {covered:.0%} |", flush=True)


if __name__ == "__main__":
    main()
