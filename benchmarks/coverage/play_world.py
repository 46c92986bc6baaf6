"""Made-up studies of play and watching, as export folders, and the truth behind them.

A made-up game is a real one's boards under a new name, so that games are drawn from an endless
population. Games, pairs and people each have their own mixture of agents. Some people are excluded
by the researcher, and choose at random, so that any of their data would bias the results.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri
from statsmodels.discrete.discrete_model import Logit

from games import CATALOGUE, Position, parse_code
from modeling import Agent, IntuitiveGamer, RandomGamer, Simulations
from modeling.solver import solve_within
from modeling.statistics.moves import STAGES, log_likelihoods
from modeling.statistics.offers import BONUS, pools_for
from modeling.statistics.predictions import Boards, Games, Predictions, View, self_play

AGENTS = (IntuitiveGamer(), IntuitiveGamer(w_block=0), RandomGamer())
WEIGHTS = np.array([0.5, 0.2, 0.3])  # the population's mean
_CONCENTRATION = 3  # of each game's, pair's and person's own weights
_OF_GAME = 0.5  # the share that a game's own weights have in a choice
_MATCHES_A_GAME = 3
_EXCLUDED = 0.05
_OFFERED = 0.7  # of matches
_LAPSED = 0.1
_CLICKS = (3, 1, 1)  # a watcher's five clicks are three independent choices
_HABIT = 0.3  # the share of watchers' choices that go to a board's two favourite cells
_ACCEPTING = np.array([-4, 0.02, -0.02, 1])  # log odds: payoff, length, fun and a constant
_SPREAD_OF_LOG_ODDS = 0.6  # between games, and between pairs


class Match(NamedTuple):
    cells: tuple[int, ...]
    chances: np.ndarray  # by move, cell and agent
    prospects: np.ndarray  # before each move: player 1's payoff, and the moves left

    @property
    def text(self) -> str:
        return " ".join(map(str, self.cells))

    @property
    def stops(self) -> list[int]:
        """The pieces on the three boards that are watched."""
        return [len(self.cells) * sixths // 6 for sixths in (1, 3, 5)]


class Renamed(Predictions):
    """The real agents' predictions for games with made-up names, each computed once."""

    def __init__(self) -> None:
        super().__init__()
        self._views: dict[tuple[Boards, Agent], Sequence[View]] = {}

    def pool(self, games: Games) -> Simulations:
        return super().pool(games._replace(game=real_name(games.game)))

    def views(self, boards: Boards, agent: Agent) -> Sequence[View]:
        key = boards._replace(game=real_name(boards.game)), agent
        if key not in self._views:
            self._views[key] = super().views(*key)
        return self._views[key]


PREDICTIONS = Renamed()


def real_name(game: str) -> str:
    return game.partition(" #")[0]


@cache
def real_games() -> dict[str, list[Match]]:
    """The catalogue's games of 9 to 20 cells, each with a few matches of self-play."""
    rng = np.random.default_rng(0)
    codes = [code for code in CATALOGUE if 9 <= parse_code(code).cells <= 20]
    return {code: [_self_play(code, rng) for _ in range(_MATCHES_A_GAME)] for code in codes}


def _self_play(code: str, rng: np.random.Generator) -> Match:
    position = Position.start(parse_code(code))
    while not position.outcome:
        position = position.play(AGENTS[0].evaluate(position).sample(rng))
    cells = tuple(position.moves)
    pieces = np.arange(len(cells))
    boards = Boards(code, cells, tuple(pieces.tolist()))
    views = [[view.probabilities for view in PREDICTIONS.views(boards, agent)] for agent in AGENTS]
    text = " ".join(map(str, cells))
    offers = pd.DataFrame({"game": code, "cells": text, "pieces": pieces, "fate": "accepted"})
    pools = map(PREDICTIONS.pool, pools_for(offers, AGENTS[0]))
    prospects = np.array([(pool.payoff, pool.mean_length) for pool in pools])
    prospects[:, 1] -= pieces
    return Match(cells, np.transpose(views, (1, 2, 0)), prospects)


@cache
def proved_values() -> dict[str, int]:
    values = {code: solve_within(parse_code(code), 100_000).value for code in real_games()}
    return {code: value for code, value in values.items() if value is not None}


def _gains(match: Match) -> np.ndarray:
    """By move and agent: the expected score over chance, of a choice by the mean weights."""
    moves, cells, _ = match.chances.shape
    gains = []
    for move in range(moves):
        empty = np.array(cells - move)
        scores = [log_likelihoods(chances, empty).mean(0) for chances in match.chances[move].T]
        gains.append(np.array(scores) @ (match.chances[move] @ WEIGHTS) + np.log(empty))
    return np.array(gains)


@cache
def true_gains() -> tuple[np.ndarray, np.ndarray]:
    """By agent: of moves, and of clicks."""
    of_moves = []
    of_clicks = []
    for matches in real_games().values():
        of_moves.append(np.concatenate([_gains(match) for match in matches]).mean(0))
        of_clicks += [_gains(match)[match.stops].mean(0) for match in matches]
    return np.mean(of_moves, axis=0), np.mean(of_clicks, axis=0)


@cache
def true_acceptance() -> tuple[float, np.ndarray]:
    """The share accepted, and the slopes of a regression on all offers of the population."""
    rng = np.random.default_rng(0)
    matches = [match for matches in real_games().values() for match in matches]
    rows = []
    for match in matches:
        payoff, length = match.prospects[rng.integers(len(match.cells), size=2000)].T
        payoff = BONUS * rng.choice([-1, 1], len(payoff)) * payoff
        rows.append(np.column_stack([payoff, length, _fun(rng, len(payoff)), np.ones(len(payoff))]))
    design = np.concatenate(rows)
    effects = np.sqrt(2) * _SPREAD_OF_LOG_ODDS * ndtri(np.arange(0.5, 50) / 50)
    chances = expit((design @ _ACCEPTING)[:, None] + effects).mean(1)
    return chances.mean(), Logit(chances, design).fit(disp=False).params[:3]


def _fun(rng: np.random.Generator, count: int) -> np.ndarray:
    return rng.uniform(20, 80, count)


@dataclass(frozen=True)
class Size:
    games: int
    pairs: int  # and as many watchers, and as many who rate
    games_each: int


class Study:
    """People rate, play, play against a model, and watch. Each task has its own people."""

    def __init__(self, size: Size, seed: int) -> None:
        self.size = size
        self.rng = np.random.default_rng(seed)
        codes = self.rng.choice(list(real_games()), size.games)
        self.games = [f"{code} #{number}" for number, code in enumerate(codes)]
        self.own_weights = {game: self._weights() for game in self.games}
        self.fun = dict(zip(self.games, _fun(self.rng, size.games), strict=True))
        self.eagerness = {game: self.rng.normal(0, _SPREAD_OF_LOG_ODDS) for game in self.games}
        self.payoffs = {game: self._true_payoff(game) for game in self.games}
        self.true_clicks: dict[int, np.ndarray] = {}  # by board, over all cells
        self.tables: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self._add_boards()
        for games in self._dealt():
            self._add_rater(games)
            self._add_pair(games)
            self._add_watcher(games)
            self._add_opponent_of_model(games)

    def true_weights(self, game: str) -> np.ndarray:
        return self._blend(game, WEIGHTS)

    def _blend(self, game: str, of_person: np.ndarray) -> np.ndarray:
        return np.asarray(_OF_GAME * self.own_weights[game] + (1 - _OF_GAME) * of_person)

    def _weights(self) -> np.ndarray:
        return self.rng.dirichlet(_CONCENTRATION * WEIGHTS)

    def _true_payoff(self, game: str) -> float:
        model = PREDICTIONS.pool(self_play(game, AGENTS[0])).payoff
        return float(np.clip(0.8 * model + self.rng.normal(0, 0.2), -0.9, 0.9))

    def _dealt(self) -> list[list[str]]:
        """Each game about equally often, and to nobody twice."""
        each = self.size.games_each
        hands: list[list[str]] = []
        while len(hands) < self.size.pairs:
            deck = self.rng.permutation(self.games).tolist()
            hands += [deck[start : start + each] for start in range(0, len(deck), each)]
        return hands[: self.size.pairs]

    def _join(self) -> tuple[dict[str, Any], bool]:
        """A new person's columns, and whether they are excluded."""
        person = {
            "participant": f"p{len(self.tables['participants'])}",
            "participant_kind": "human",
        }
        excluded = self.rng.random() < _EXCLUDED
        decision = {"decision": "exclude" if excluded else None, "decision_note": None}
        self.tables["participants"].append(person | decision | {"status": "completed"})
        return person, excluded

    def _choose(self, chances: np.ndarray) -> np.ndarray:
        """A cell for each row."""
        sums = chances.cumsum(-1)
        return np.asarray((sums < sums[:, -1:] * self.rng.random((len(sums), 1))).sum(-1))

    def _add_rater(self, games: Sequence[str]) -> None:
        person, _ = self._join()
        bias = self.rng.normal(0, 0.1)
        for game in games:
            payoff = np.clip(self.payoffs[game] + bias + self.rng.normal(0, 0.3), -1, 1)
            win = round(50 + 50 * payoff)
            answer = {"win": win, "draw": 0, "payoff": win / 50 - 1, "fun": None}
            about = {"block": "rating", "game": game, "condition": "outcome", "played_by": None}
            self.tables["judgements"].append(person | about | answer)

    def _add_pair(self, games: Sequence[str]) -> None:
        shared = self._weights()
        players = []
        for _ in range(2):
            person, excluded = self._join()
            weights = None if excluded else (shared + self._weights()) / 2
            players.append((person["participant"], weights))
        eagerness = self.rng.normal(0, _SPREAD_OF_LOG_ODDS)
        for game in games:
            players.reverse()
            about, match = self._add_match(game, "human-human", players)
            if self.rng.random() < _OFFERED:
                self._add_offer(about, match, [name for name, _ in players], eagerness)

    def _add_opponent_of_model(self, games: Sequence[str]) -> None:
        person, excluded = self._join()
        players = [(person["participant"], None if excluded else self._weights()), (None, None)]
        for game in games:
            # Both seats, since the moves of one alone would have another truth.
            for _ in range(2):
                players.reverse()
                self._add_match(game, "human-model", players)

    def _add_match(
        self, game: str, played_by: str, players: Sequence[tuple[str | None, np.ndarray | None]]
    ) -> tuple[dict[str, Any], Match]:
        """A player with no weights chooses at random. The boards stay those of the self-play."""
        match = real_games()[real_name(game)][self.rng.integers(_MATCHES_A_GAME)]
        names = [name for name, _ in players]
        number = len(self.tables["matches"])
        about = {"block": "play", "match": number, "game": game, "played_by": played_by}
        decided = self.rng.random() < 0.4 + 0.6 * abs(self.payoffs[game])
        share_won = 0.5 + self.payoffs[game] / (0.8 + 1.2 * abs(self.payoffs[game]))
        payoff = decided * (1 if self.rng.random() < share_won else -1)
        seats = {"player1": names[0], "player2": names[1], "pair": min(filter(None, names))}
        record = {"ending": "line", "payoff": payoff, "cells": match.text}
        self.tables["matches"].append(about | seats | record | {"pieces": len(match.cells)})
        by_seat = [
            np.array([0, 0, 1]) if weights is None else self._blend(game, weights)
            for _, weights in players
        ]
        moves, cell_count, _ = match.chances.shape
        weights_by_move = np.resize(by_seat, (moves, len(AGENTS)))
        cells = self._choose(np.einsum("mca,ma->mc", match.chances, weights_by_move))
        for move, cell in enumerate(cells):
            choice = {"move": move + 1, "cell": cell, "empty_cells": cell_count - move}
            self.tables["moves"].append(about | choice | {"participant": names[move % 2]})
        return about, match

    def _add_offer(
        self, about: dict[str, Any], match: Match, names: Sequence[str], eagerness: float
    ) -> None:
        game = about["game"]
        pieces = self.rng.integers(len(match.cells))
        seat = int(self.rng.integers(1, 3))
        payoff, length = match.prospects[pieces]
        predictors = [BONUS * payoff * (1 if seat == 2 else -1), length, self.fun[game], 1]
        chance = expit(_ACCEPTING @ predictors + self.eagerness[game] + eagerness)
        fate = "accepted" if self.rng.random() < chance else "declined"
        if self.rng.random() < _LAPSED:
            fate = "lapsed"
        roles = {"seat": seat, "sender": names[seat - 1], "receiver": names[2 - seat]}
        self.tables["draw_offers"].append(about | roles | {"pieces": pieces, "fate": fate})

    def _add_boards(self) -> None:
        self._boards = defaultdict(list)
        for number, game in enumerate(self.games):
            match = real_games()[real_name(game)][self.rng.integers(_MATCHES_A_GAME)]
            for stage, pieces in zip(STAGES, match.stops, strict=True):
                board = len(self.tables["stimuli"])
                chances = match.chances[pieces]
                mixture = chances @ self.true_weights(game)
                played, *favourites = self._choose(np.tile(mixture, (3, 1)))
                habit = _HABIT * np.bincount(favourites, minlength=len(mixture)) / 2
                self.true_clicks[board] = habit + (1 - _HABIT) * mixture
                self._boards[game].append((board, chances, habit))
                about = {"block": "watch", "board": board, "stimulus": number, "game": game}
                position = {"stage": stage, "move": pieces + 1, "cells": match.text}
                move = {"played_cell": played, "empty_cells": len(mixture) - pieces}
                self.tables["stimuli"].append(about | position | move)

    def _add_watcher(self, games: Sequence[str]) -> None:
        person, excluded = self._join()
        own = self._weights()
        for game in games:
            for board, chances, habit in self._boards[game]:
                liking = habit + (1 - _HABIT) * chances @ self._blend(game, own)
                if excluded:
                    liking = chances[:, -1]
                chosen = self._choose(np.tile(liking, (len(_CLICKS), 1)))
                clicks = np.bincount(chosen, _CLICKS, len(liking)).astype(int)
                about = person | {"block": "watch", "board": board}
                for cell in np.flatnonzero(chances[:, -1]).tolist():
                    self.tables["suggestions"].append(
                        about | {"cell": cell, "clicks": clicks[cell]}
                    )

    def write(self, folder: Path) -> None:
        blocks = [{"key": task, "task": task} for task in ("rating", "play", "watch")]
        settings = {"slug": "made-up", "kind": "mixed", "citation": "", "blocks": blocks}
        (folder / "study.json").write_text(json.dumps(settings))
        (folder / "draw_offers.csv").write_text("block,played_by\n")  # in case there are none
        for name, rows in self.tables.items():
            pd.DataFrame(rows).to_csv(folder / f"{name}.csv", index=False)
