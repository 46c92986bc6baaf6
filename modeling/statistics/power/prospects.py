"""Many simulated studies of one size, and what they show on average."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from statsmodels.stats.proportion import proportion_confint

from modeling.statistics.clustered import UNKNOWN
from modeling.statistics.power.aims import Aim, Result
from modeling.statistics.power.blueprint import Blueprint
from modeling.statistics.power.dealing import deal

_DEALINGS = 10  # runs share them, since dealing takes longer than an analysis


@dataclass(frozen=True)
class Prospect:
    """Means over the runs. The interval's are NaN unless most runs have one."""

    people: int
    value: float
    low: float
    high: float
    width: float
    width_error: float  # the margin of its 95% Monte Carlo interval
    tested: float  # as in a `Result`
    chance: float  # that the report shows that difference, the right way round
    chance_low: float
    chance_high: float

    @classmethod
    def of(cls, people: int, results: Sequence[Result]) -> Self:
        estimates = pd.DataFrame(result.estimate for result in results)
        intervals = estimates.dropna(subset=["low", "high"])
        if 2 * len(intervals) < len(results):
            intervals = intervals.head(0)
        widths = intervals.high - intervals.low
        tested = pd.Series(result.tested for result in results).mean()
        found = sum(result.is_clear and result.tested * tested > 0 for result in results)
        return cls(
            people,
            *map(float, (estimates.value.mean(), intervals.low.mean(), intervals.high.mean())),
            *map(float, (widths.mean(), 1.96 * widths.sem(), tested, found / len(results))),
            *map(float, proportion_confint(found, len(results), method="wilson")),
        )

    @property
    def has_interval(self) -> bool:
        return math.isfinite(self.width)


def prospects_of(
    aims: Sequence[Aim],
    blueprint: Blueprint,
    people: int,
    *,
    runs: int,
    seed: int,
    pulse: Callable[[], object] = lambda: None,
) -> list[Prospect]:
    """One for each aim. `pulse` is called now and then, and may stop the work by raising."""
    rng = np.random.default_rng([seed, people])
    results: list[list[Result]] = [[] for _ in aims]
    for share in np.array_split(range(runs), _DEALINGS):
        trials = deal(blueprint, people, rng)
        for aim, its_results in zip(aims, results, strict=True):
            pulse()
            is_kept = rng.random(trials.participant.max() + 1) >= aim.share_excluded
            analysed = aim.trials_among(trials[is_kept[trials.participant]])
            run = aim.prepare(analysed) if len(analysed) else lambda _: Result(UNKNOWN)
            its_results += [run(rng) for _ in share]
    return [Prospect.of(people, its_results) for its_results in results]
