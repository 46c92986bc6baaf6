"""Designs whose chances are neither 0 nor 1, and what their studies showed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from statsmodels.stats.proportion import proportion_confint

from analysis.power.forecasting import Forecaster
from analysis.power.request import Request
from analysis.power.wording import names_of
from benchmarks.coverage import power_studies as studies
from benchmarks.coverage.power_studies import Filler, Json, made_up, ratings_by, study_of
from modeling import Agent, IntuitiveGamer, parse_agent
from modeling.statistics import clicks, contrasts, moves, payoff
from modeling.statistics.data import Data, read_export
from modeling.statistics.findings import PEOPLE
from modeling.statistics.power.prospects import Prospect
from modeling.statistics.predictions import Predictions
from modeling.statistics.statements import LEVEL
from modeling.statistics.watched import gather_boards

TO_RATE = [
    *("3x3, 3", "4x4, 3", "4x4, 4", "5x5, 4", "4x9, 4", "5x5, 5", "4x4, 3 L", "5x5, 4 HV"),
    *("5x5, 3 D", "3x3, 3 L", "3x3, 3 (P2 K2)", "4x6, 4", "4x4, 3 (P2 2p)", "3x4, 3", "2x5, 3"),
    *("4x4, 3 HV", "6x6, 4", "5x5, 3 L", "5x5, 4 (P2 K3)", "4x4, 4 (P1 2p)"),
]
TO_PLAY = ["3x3, 3", "3x4, 3", "4x4, 3", "4x4, 4", "4x5, 4", "4x4, 3 HV"]
TO_WATCH = ["3x3, 3", "4x4, 4", "4x5, 4", "5x5, 4", "4x6, 4"]
CONTRAST = "payoff: pace fast vs slow in rating"


class Seen(NamedTuple):
    """In one study."""

    value: float
    width: float
    is_clear: bool


@dataclass(frozen=True)
class Comparison:
    what: str
    promised: Prospect
    seen: pd.DataFrame  # a row a study

    @property
    def chance_range(self) -> tuple[float, float]:
        low, high = proportion_confint(self.seen.is_clear.sum(), len(self.seen), method="wilson")
        return float(low), float(high)

    def row(self, name: str) -> str:
        promised = self.promised
        seen = self.seen
        low, high = self.chance_range
        cells = [
            *(name, self.what, str(len(seen))),
            f"{promised.value:.2f}, {seen.value.mean():.2f}",
            f"{promised.width:.3f}, {seen.width.mean():.3f} ± {1.96 * seen.width.sem():.3f}",
            f"{promised.chance:.0%}, {seen.is_clear.mean():.0%} ({100 * low:.0f} to {high:.0%})",
        ]
        return f"| {' | '.join(cells)} |"


@dataclass(frozen=True)
class Check:
    design: Json
    request: Request  # for one number of people
    fill: Filler
    count: int  # of studies
    pilot: Filler | None = None
    pilots: int = 10  # each has its own luck with its games, so their promises are averaged

    def run(self) -> Iterator[Comparison]:
        [people] = self.request.people
        pilots = self.pilot(self.design, 200, self.pilots) if self.pilot else [None]
        by_pilot = [_promises(self.design, self.request, pilot) for pilot in pilots]
        promised = {key: [promises[key] for promises in by_pilot] for key in by_pilot[0]}
        promises = {key: _mean(prospects) for key, prospects in promised.items()}
        predictions = Predictions()
        seen: dict[str, list[Seen]] = {key: [] for key in promises}
        for data in self.fill(self.design, people, self.count):
            for key, rows in seen.items():
                rows.append(self._analyse(key, data, predictions, promises[key]))
        for key, rows in seen.items():
            what = "Contrast" if key == CONTRAST else f"`{key}`"
            if self.pilot:
                chances = [prospect.chance for prospect in promised[key]]
                what += f" (single pilots promise {min(chances):.0%} to {max(chances):.0%})"
            yield Comparison(what, promises[key], pd.DataFrame(rows))

    def _analyse(self, key: str, data: Data, predictions: Predictions, promise: Prospect) -> Seen:
        if key != CONTRAST:
            return _fit(key, data, parse_agent(self.request.rival), predictions, promise)
        rows = data.all_judgements
        shifted = rows.payoff + self.request.size * (rows.factor_pace == "fast")
        planted = replace(data, all_judgements=rows.assign(payoff=shifted))
        found = contrasts.contrasts(planted, IntuitiveGamer(), predictions)
        row = found.results.set_index("measure").loc[key]
        is_reported = found.value(PEOPLE, f"p_holm: {key}") < LEVEL
        return Seen(row.value, row.high - row.low, is_reported and row.value > 0)


def _promises(design: Json, request: Request, pilot: Data | None) -> dict[str, Prospect]:
    outlooks = Forecaster(study_of(design), request, pilot).outlooks()
    return {names_of(outlook.aim).key: outlook.prospects[0] for outlook in outlooks}


def _fit(key: str, data: Data, rival: Agent, predictions: Predictions, promise: Prospect) -> Seen:
    agents = [IntuitiveGamer(), rival]
    measure, difference = moves.GAIN, moves.DIFFERENCE
    if key == "payoff":
        found = payoff.fit_over_games(data.judgements["rating"], agents, predictions)
        measure, difference = "r2_over_games", "r2_difference"
    elif key == "moves":
        found = moves.move_fit(moves.score_moves(data.moves, data.matches, agents, predictions), 0)
    else:
        boards = list(gather_boards(data.stimuli, data.suggestions, agents, predictions))
        found = clicks.click_fit(boards, list(map(str, agents)))
    results = found.results.set_index(["agent", "measure"])
    fit = results.loc["intuitive", measure]
    lead = results.loc[f"intuitive - {rival}", difference]
    return Seen(
        fit.value, fit.high - fit.low, lead.low > 0 if promise.tested > 0 else lead.high < 0
    )


def against_published(folder: Path, draws: int = 40) -> Comparison:
    """Real people: 20 of their games are the study, and 60 others are its pilot."""
    data = read_export(folder)
    judged = data.judgements["rating"].dropna(subset=["payoff"])
    rng = np.random.default_rng(0)
    predictions = Predictions()
    promised = []
    seen = []
    for _ in range(draws):
        games = rng.permutation(sorted(set(judged.game) - {"3x3, 3"})).tolist()
        design = {"blocks": [_rating(games[:20], games_per_person=2)]}
        in_pilot = data.all_judgements.game.isin(games[20:80])
        pilot = replace(data, all_judgements=data.all_judgements[in_pilot])
        promise = _promises(design, Request((200,), runs=20), pilot)["payoff"]
        study = replace(data, judgements={"rating": judged[judged.game.isin(games[:20])]})
        promised.append(promise)
        seen.append(_fit("payoff", study, parse_agent("random"), predictions, promise))
    return Comparison("`payoff`", _mean(promised), pd.DataFrame(seen))


def _mean(prospects: list[Prospect]) -> Prospect:
    return Prospect(**{str(name): value for name, value in pd.DataFrame(prospects).mean().items()})


def _rating(games: list[str], **settings: object) -> Json:
    return {"key": "rating", "task": "rating", "games": games, "scratchpad": False, **settings}


TWO_ARMS = {
    "factors": {"pace": {"slow": {}, "fast": {"rating": {"think_seconds": 10}}}},
    "blocks": [_rating(TO_RATE, games_per_person=10)],
    "plan": {"contrasts": [CONTRAST]},
}
ANCHORED = {"blocks": [_rating(TO_RATE[1:13], games_per_person=6, anchors=TO_RATE[:1])]}
PLAY = {"blocks": [{"key": "play", "task": "play", "games": TO_PLAY, "ask": "nothing"}]}
WATCH = {"blocks": [{"key": "watch", "task": "watch", "games": TO_WATCH, "ask": "nothing"}]}
_REAL = studies.with_simulated_participants
_UNLIKE = ratings_by(studies.unlike_the_model)
CHECKS = {
    "Simulated participants: 20 rate 6 of 12 games and an anchor": Check(
        ANCHORED, Request((20,), "intuitive:w_block=0", runs=1000), _REAL, 25
    ),
    "Simulated participants: 4 pairs play 6 games": Check(
        PLAY, Request((8,), "intuitive:temperature=2", runs=500), _REAL, 15
    ),
    "Simulated participants: 6 watch 5 games": Check(
        WATCH, Request((6,), "intuitive:temperature=2", runs=500), _REAL, 20
    ),
    "Made up from the model: 2 arms of 20 rate 10 of 20 games": Check(
        TWO_ARMS,
        Request((40,), "intuitive:w_block=0", size=0.07, runs=1000),
        made_up(ratings_by(studies.imagining)),
        100,
    ),
    "Made up unlike the model, with a pilot: the same design": Check(
        TWO_ARMS,
        Request((40,), "random", size=0.1, runs=200),
        made_up(_UNLIKE),
        100,
        pilot=made_up(_UNLIKE, seed=1),
    ),
    "Made up from the model: 4 pairs play 6 games": Check(
        PLAY, Request((8,), "intuitive:temperature=2", runs=500), made_up(studies.matches), 100
    ),
}
