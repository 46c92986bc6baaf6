"""Fitting the fitted agent: a conditional logit with lapses, by maximum likelihood."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from games import Position, parse_code
from modeling.agents.fitted import AT_RANDOM, Policy, Weights
from modeling.kernels.features import FEATURES
from modeling.kernels.fitted import describe_cells, describe_context
from modeling.kernels.scratch import Scratch

# A weak normal prior, so that a feature that always decides the move has a finite weight.
# Wins and blocks need large weights, so a stronger prior predicts worse from a small study.
_PRECISION = 0.1
LAPSE_LOGIT = -3.0
DIGITS = 4


@dataclass(frozen=True)
class Choices:
    """Choices among legal moves. Each move has a block of rows, of which the first was played."""

    features: np.ndarray
    sizes: np.ndarray
    context: np.ndarray  # a row for each move

    @property
    def starts(self) -> np.ndarray:
        """Each move's first row."""
        return np.asarray(np.cumsum(self.sizes) - self.sizes)

    @classmethod
    def joined(cls, parts: Sequence["Choices"]) -> "Choices":
        features = np.concatenate([part.features for part in parts], dtype=float)
        sizes = np.concatenate([part.sizes for part in parts])
        return cls(features, sizes, np.concatenate([part.context for part in parts]))


def read_choices(game: str, matches: Iterable[tuple[Sequence[int], Collection[int]]]) -> Choices:
    """From each match's cells, and the indices of those of its moves that count."""
    start = Position.start(parse_code(game))
    moves = [move for cells, counted in matches for move in _described(start, cells, counted)]
    blocks, contexts = zip(*moves, strict=True)
    sizes = np.array([len(block) for block in blocks])
    return Choices(np.concatenate(blocks), sizes, np.array(contexts, np.float32))


def _described(
    start: Position, cells: Sequence[int], counted: Collection[int]
) -> Iterator[tuple[np.ndarray, tuple[float, ...]]]:
    """Each counted move's block of rows, and its context."""
    scratch = Scratch(start)
    for index, cell in enumerate(cells):
        if index in counted:
            legal = scratch.legal_moves
            described = np.empty((len(legal), len(FEATURES)))
            describe_cells(scratch.game, scratch.board, described)
            block = np.roll(described, -legal.index(cell), axis=0).astype(np.float32)
            yield block, describe_context(scratch.game, scratch.board)
        scratch.play(cell)


def chances_by(policy: Policy, choices: Choices) -> np.ndarray:
    """Each row's chance of being played, as the compiled agent has it."""
    sizes = choices.sizes
    direct = dict(policy.weights)
    values = choices.features @ np.array([direct.get(name, 0.0) for name in FEATURES])
    inputs = np.hstack([choices.features, choices.context.repeat(sizes, axis=0)])
    for unit in policy.layer.units if policy.layer else ():
        values += unit.output * np.tanh(inputs @ np.array(unit.weights) + unit.bias)
    chances = softmax_by_move(values, choices.starts, sizes)
    return np.asarray((1 - policy.lapse) * chances + policy.lapse / sizes.repeat(sizes))


def softmax_by_move(values: np.ndarray, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    odds = np.exp(values - np.maximum.reduceat(values, starts).repeat(sizes))
    return np.asarray(odds / np.add.reduceat(odds, starts).repeat(sizes))


def fit_weights(by_game: Mapping[str, Choices]) -> Weights:
    return fit_each_family(by_game, lambda games: _fit(Choices.joined(games)))


def fit_each_family(
    by_game: Mapping[str, Choices], fit: Callable[[list[Choices]], Policy]
) -> Weights:
    """Misère games get their own policy. A family with no moves is played at random."""

    def policy(*, misere: bool) -> Policy:
        parts = [choices for game, choices in by_game.items() if parse_code(game).misere == misere]
        return fit(parts) if parts else AT_RANDOM

    return Weights(policy(misere=False), policy(misere=True))


def _fit(choices: Choices) -> Policy:
    """Fit all features, drop those that BIC rejects, and fit the rest again."""
    start = np.append(np.zeros(len(FEATURES)), LAPSE_LOGIT)
    full_fit, curvature = _maximise(choices, start)
    kept = _worth_keeping(full_fit, curvature, penalty=math.log(len(choices.sizes)))
    pruned = replace(choices, features=choices.features.take(kept, axis=1))
    final_fit, _ = _maximise(pruned, full_fit[[*kept, -1]])
    names = [list(FEATURES)[index] for index in kept]
    weights = final_fit[:-1].round(DIGITS).tolist()
    lapse = round(float(expit(final_fit[-1])), DIGITS)
    return Policy(tuple(zip(names, weights, strict=True)), max(10.0**-DIGITS, lapse))


def _worth_keeping(found: np.ndarray, curvature: np.ndarray, *, penalty: float) -> list[int]:
    """Backward elimination by Wald's test, on the normal approximation around the full fit."""
    kept = list(range(len(found) - 1))
    estimate = found
    covariance = np.linalg.inv(curvature)
    while kept:
        wald = estimate[kept] ** 2 / covariance[kept, kept]
        if wald.min() > penalty:
            break
        dropped = kept.pop(int(wald.argmin()))
        slope = covariance[dropped] / covariance[dropped, dropped]
        estimate = estimate - slope * estimate[dropped]
        covariance = covariance - np.outer(slope, covariance[dropped])
    return kept


def _maximise(choices: Choices, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weights and the lapse's logit, with the curvature of the loss there."""
    loss_at = lru_cache(maxsize=1)(lambda point: _loss(choices, np.array(point)))
    found = minimize(
        lambda point: loss_at(tuple(point))[:2],
        start,
        jac=True,
        hess=lambda point: loss_at(tuple(point))[2],
        method="trust-exact",
        options={"gtol": 1e-3, "initial_trust_radius": 3},
    )
    return found.x, found.hess


def _loss(choices: Choices, point: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    """Minus the log posterior, with its gradient and its Hessian."""
    features = choices.features
    sizes = choices.sizes
    lapse = expit(point[-1])
    starts = choices.starts
    chances = softmax_by_move(features @ point[:-1], starts, sizes)
    likelihoods = (1 - lapse) * chances[starts] + lapse / sizes
    meant = (1 - lapse) * chances[starts] / likelihoods  # the chance that a move was no lapse

    by_move = csr_array((chances, np.arange(len(chances)), np.append(starts, len(chances))))
    expected = by_move @ features
    scaled = features * np.sqrt(chances * meant.repeat(sizes))[:, None]
    surprise = np.column_stack([features[starts] - expected, -np.ones(len(sizes))])
    gradient = -meant @ surprise
    gradient[-1] -= len(sizes) * (1 - lapse)
    hessian = -(surprise.T * meant * (1 - meant)) @ surprise
    hessian[:-1, :-1] += scaled.T @ scaled - (expected.T * meant) @ expected
    hessian[-1, -1] += len(sizes) * lapse * (1 - lapse)

    away = point - np.append(np.zeros(len(point) - 1), LAPSE_LOGIT)
    loss = _PRECISION * away @ away / 2 - np.log(likelihoods).sum()
    return loss, gradient + _PRECISION * away, hessian + _PRECISION * np.eye(len(point))
