"""Made-up rating studies, of games and people that are drawn from a known population.

A game is one of the catalogue's, with that game's self-play, and with quirks that no agent knows.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from games import CATALOGUE, parse_code
from modeling import Agent, FunnessFeatures, IntuitiveGamer, RandomGamer, Simulations, simulate
from modeling.statistics.data import read_export
from modeling.statistics.funness import pools_for
from modeling.statistics.predictions import Games, Predictions, self_play
from modeling.statistics.trimming import values_of

AGENTS = (IntuitiveGamer(), RandomGamer())
JUDGES = 20  # of each game
_MODELS = list(CATALOGUE)
_CODES = [f"{rows}x{cols}, 3" for rows in range(3, 14) for cols in range(3, 14)]
_PREDICTIONS = Predictions()


@cache
def payoffs(agent: Agent) -> np.ndarray:
    return np.array([_PREDICTIONS.pool(self_play(game, agent)).payoff for game in _MODELS])


@cache
def features() -> pd.DataFrame:
    pools = (map(_PREDICTIONS.pool, pools_for(game, AGENTS[0])) for game in _MODELS)
    return pd.DataFrame([FunnessFeatures.of(*of_game) for of_game in pools])


@cache
def _chances() -> np.ndarray:
    """Of a win, a draw and a loss in self-play, from other games than the analyses will play."""
    pools = [simulate(parse_code(game), AGENTS[0], n=2000, seed=1) for game in _MODELS]
    return np.array([[pool.p1_wins, pool.draws, pool.p2_wins] for pool in pools]) / 2000


@dataclass(frozen=True)
class Study:
    """Its arrays have a row a game. Answers have a column for each judge, and then the sliders."""

    models: np.ndarray  # the catalogue's games behind these
    strangers: np.ndarray  # other games, whose reward for thinking is put in: a feature of noise
    chances: np.ndarray  # of the outcomes that people imagine
    fun: np.ndarray  # the mean, before the slider's ends
    judges: np.ndarray  # the people's numbers

    @classmethod
    def draw(cls, games: int, each: int, rng: np.random.Generator) -> "Study":
        """Each person judges `each` of the games, which must divide their number."""
        models, strangers = rng.integers(len(_MODELS), size=(2, games))
        chances = 0.7 * _chances()[models] + 0.3 * rng.dirichlet([1.5] * 3, games)
        z = _z_scores(models)
        fun = 50 + 7 * z["balance"] + 8 * z["length"] - 2 * z["length"] ** 2
        rounds = np.concatenate([rng.permutation(games) for _ in range(JUDGES)])
        judges = np.argsort(rounds, kind="stable").reshape(games, JUDGES) // each
        return cls(models, strangers, chances, fun + rng.normal(0, 7, games), judges)

    @property
    def codes(self) -> list[str]:
        """Names in sorted order. Their rules have nothing to do with the answers."""
        return sorted(_CODES)[: len(self.models)]

    def outcomes(self, rng: np.random.Generator) -> np.ndarray:
        """New people's. They differ in their optimism and boldness, and 1 in 20 is careless."""
        sliders = _imagine(self.chances, 6, rng)
        boldness = self._of_people(rng.normal(1, 0.2, self.judges.size))
        optimism = self._of_people(rng.normal(0, 6, self.judges.size))
        sliders[..., 0] = 50 + boldness * (sliders[..., 0] - 50) + optimism
        return self._as_given(sliders, rng)

    def ratings(self, rng: np.random.Generator) -> np.ndarray:
        """New people's. They differ in their generosity, and in how much they like balance."""
        generosity = self._of_people(rng.normal(0, 10, self.judges.size))
        taste = self._of_people(rng.normal(0, 5, self.judges.size))
        liking = generosity + taste * _z_scores(self.models)["balance"][:, None]
        return self._as_given(rng.normal(self.fun[:, None] + liking, 18)[..., None], rng)

    def reasoned(self, k: int, rng: np.random.Generator) -> np.ndarray:
        """Of people who do just as the model says, and imagine k games."""
        return _imagine(_chances()[self.models], k, rng).round()

    def _of_people(self, traits: np.ndarray) -> np.ndarray:
        return np.asarray(traits[self.judges])

    def _as_given(self, sliders: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        careless = self._of_people(rng.random(self.judges.size) < 0.05)[..., None]
        given = np.where(careless, rng.uniform(0, 100, sliders.shape), sliders)
        return np.asarray(given.clip(0, 100).round())

    def read(self, folder: Path, answers: np.ndarray) -> pd.DataFrame:
        """The judgements that an analysis gets, from an export with these answers."""
        people = {"participant_kind": "human", "status": "completed"}
        people |= {"decision": "", "decision_note": ""}
        names = np.char.add("p", self.judges.astype(str))
        participants = pd.DataFrame({"participant": np.unique(names), **people})
        given: Mapping[str, object] = {"condition": "fun", "fun": answers.ravel()}
        if answers.shape[-1] == 2:
            win, draw = answers.reshape(-1, 2).T
            payoff = values_of(answers).ravel()
            given = {"condition": "outcome", "win": win, "draw": draw, "payoff": payoff}
        rows = {"participant": names.ravel(), "game": np.repeat(self.codes, JUDGES)}
        judgements = pd.DataFrame({**rows, "participant_kind": "human", **given})
        participants.to_csv(folder / "participants.csv", index=False)
        judgements.to_csv(folder / "judgements.csv", index=False)
        settings = {"slug": "made-up", "kind": "rating", "citation": ""}
        (folder / "study.json").write_text(json.dumps(settings))
        return read_export(folder).judgements["rating"]


class StudyPredictions(Predictions):
    """Answers for a made-up game with the simulations of the catalogue's game behind it."""

    def __init__(self, study: Study, seed: int) -> None:
        super().__init__(seed)
        self._models = dict(zip(study.codes, study.models, strict=True))
        self._strangers = dict(zip(study.codes, study.strangers, strict=True))

    def pool(self, games: Games) -> Simulations:
        behind = self._models if games.agent == games.opponent else self._strangers
        return _PREDICTIONS.pool(games._replace(game=_MODELS[behind[games.game]]))


def _z_scores(models: np.ndarray) -> dict[str, np.ndarray]:
    columns = {name: features()[name].to_numpy() for name in ("balance", "length")}
    return {name: (all_[models] - all_.mean()) / all_.std() for name, all_ in columns.items()}


def _imagine(chances: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    counts = rng.multinomial(k, chances[:, None], (len(chances), JUDGES))
    decided = k - counts[..., 1]
    win = np.where(decided > 0, counts[..., 0] / np.maximum(decided, 1), 0.5)
    return 100 * np.stack([win, counts[..., 1] / k], axis=-1)
