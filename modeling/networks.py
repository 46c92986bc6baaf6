"""Fitting the flexible agent, and choosing its size and its penalty."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from modeling.agents.fitted import Policy, Weights
from modeling.agents.layer import INPUTS, Layer, Unit
from modeling.fitting import DIGITS, LAPSE_LOGIT, Choices, fit_each_family, softmax_by_move
from modeling.kernels.features import FEATURES, MAX_UNITS

# The simplest comes first, and so wins a tie.
SIZES = (0, MAX_UNITS // 2, MAX_UNITS)
PENALTIES = (25.0, 5.0, 1.0)
INNER_FOLDS = 3
FEWEST_MOVES = 30  # too few to choose anything by
# Weights that skip the layer get this share of the penalty: at its least, the prior of `fitted`.
_DIRECT_SHARE = 0.1

_BATCH_MOVES = 128
_PASSES = 15
_FEWEST_STEPS = 200
_RATE = 0.05


class _Batch(NamedTuple):
    """Some moves. The first of a move's cells was played."""

    inputs: np.ndarray  # a column for each cell: INPUTS less their means, and then 1
    sizes: np.ndarray
    starts: np.ndarray


class _Network:
    """The parts are views of one vector, so that the optimiser can treat them alike."""

    def __init__(self, units: int) -> None:
        count = (units + 1) * (len(INPUTS) + 1)
        self.units = units
        self.vector = np.zeros(count + units + 1, np.float32)
        self.weights = self.vector[:count].reshape(units + 1, -1)  # the last row skips the layer
        self.outputs = self.vector[count:-1]
        self.lapse_shift = self.vector[-1:]  # from LAPSE_LOGIT

    @property
    def lapse(self) -> float:
        return float(expit(LAPSE_LOGIT + float(self.lapse_shift[0])))


def fit_flexible(by_game: Mapping[str, Choices], seed: int = 0) -> Weights:
    return fit_each_family(by_game, partial(_fit, seed=seed))


def _fit(games: Sequence[Choices], seed: int) -> Policy:
    """Take the size and penalty that best predict games which are left out, and fit to all."""
    moves = _Moves(games)
    if moves.count < FEWEST_MOVES:
        return Policy(layer=Layer((), PENALTIES[0]))
    rng = np.random.default_rng(seed)
    scores = dict.fromkeys(product(SIZES, PENALTIES), 0.0)
    for left_out in _inner_folds(games, rng):
        training = moves.batches(~left_out, rng)
        testing = moves.batches(left_out, rng)
        for units, penalty in scores:
            network = _train(training, units, penalty, seed)
            scores[units, penalty] += _log_likelihood(network, testing)
    units, penalty = max(scores, key=scores.__getitem__)
    network = _train(moves.batches(np.ones(moves.count, bool), rng), units, penalty, seed)
    return _as_policy(network, moves.means, penalty)


def _inner_folds(games: Sequence[Choices], rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Which moves each fold leaves out. A lone game is cut into runs of matches instead."""
    counts = [len(game.sizes) for game in games]
    if len(games) == 1:
        folds = np.arange(counts[0]) * INNER_FOLDS // counts[0]
    else:
        folds = np.repeat(rng.permutation(len(games)) % INNER_FOLDS, counts)
    return (folds == fold for fold in np.unique(folds))


class _Moves:
    """The moves of some games, to be dealt into batches."""

    def __init__(self, games: Sequence[Choices]) -> None:
        self._features = np.concatenate([game.features for game in games])
        self._context = np.concatenate([game.context for game in games])
        self._sizes = np.concatenate([game.sizes for game in games])
        self._starts = np.cumsum(self._sizes) - self._sizes
        self.count = len(self._sizes)
        self.means = np.append(self._features.mean(0, float), self._context.mean(0, float))

    def batches(self, chosen: np.ndarray, rng: np.random.Generator) -> list[_Batch]:
        shuffled = rng.permutation(np.flatnonzero(chosen))
        count = math.ceil(len(shuffled) / _BATCH_MOVES)
        return [self._batch(moves) for moves in np.array_split(shuffled, count)]

    def _batch(self, moves: np.ndarray) -> _Batch:
        sizes = self._sizes[moves]
        starts = np.cumsum(sizes) - sizes
        rows = np.arange(sizes.sum()) + (self._starts[moves] - starts).repeat(sizes)
        described = np.hstack([self._features[rows], self._context[moves].repeat(sizes, axis=0)])
        inputs = np.ones((len(INPUTS) + 1, len(rows)), np.float32)
        inputs[:-1] = (described - self.means.astype(np.float32)).T
        return _Batch(inputs, sizes, starts)


def _train(batches: Sequence[_Batch], units: int, penalty: float, seed: int) -> _Network:
    """Minimise the penalised loss by Adam (Kingma and Ba, 2015), at a rate that falls to 0."""
    rng = np.random.default_rng(seed)
    network = _Network(units)
    network.weights[:units] = rng.normal(0, 0.2, network.weights[:units].shape)
    network.outputs[:] = rng.normal(0, 0.2, units)
    moves = sum(len(batch.sizes) for batch in batches)
    ridge = _ridge(units, penalty) / moves
    passes = max(_PASSES, math.ceil(_FEWEST_STEPS / len(batches)))
    order = np.concatenate([rng.permutation(len(batches)) for _ in range(passes)])
    mean = np.zeros_like(network.vector)
    mean_square = np.zeros_like(network.vector)
    for step, index in enumerate(order, 1):
        gradient = _gradient(network, batches[index]) + ridge * network.vector
        mean += 0.1 * (gradient - mean)
        mean_square += 0.01 * (gradient**2 - mean_square)
        unbiasing = math.sqrt(1 - 0.99**step) / (1 - 0.9**step)
        rate = _RATE * (1 - step / len(order))
        network.vector -= rate * unbiasing * mean / (np.sqrt(mean_square) + 1e-6)
    return network


def _ridge(units: int, penalty: float) -> np.ndarray:
    """Each parameter's penalty, which is the precision of a normal prior."""
    ridge = _Network(units)
    ridge.vector[:] = penalty
    ridge.weights[units] *= _DIRECT_SHARE
    ridge.lapse_shift *= _DIRECT_SHARE
    return ridge.vector


def _predict(network: _Network, batch: _Batch) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each unit's activity, each cell's chance if there is no lapse, and each move's likelihood."""
    sums = network.weights @ batch.inputs
    activity = np.tanh(sums[:-1], out=sums[:-1])
    values = sums[-1] + network.outputs @ activity
    chances = softmax_by_move(values, batch.starts, batch.sizes)
    lapse = network.lapse
    return activity, chances, (1 - lapse) * chances[batch.starts] + lapse / batch.sizes


def _log_likelihood(network: _Network, batches: Sequence[_Batch]) -> float:
    return float(sum(np.log(_predict(network, batch)[2]).sum() for batch in batches))


def _gradient(network: _Network, batch: _Batch) -> np.ndarray:
    """Of minus the mean log-likelihood."""
    activity, chances, likelihoods = _predict(network, batch)
    lapse = network.lapse
    meant = (1 - lapse) * chances[batch.starts] / likelihoods  # the chance that it was no lapse
    chances[batch.starts] -= 1
    by_value = chances * (meant / len(meant)).astype(np.float32).repeat(batch.sizes)
    gradient = _Network(network.units)
    gradient.outputs[:] = activity @ by_value
    by_sum = np.empty((network.units + 1, len(by_value)), np.float32)
    np.multiply(1 - activity**2, by_value, out=by_sum[:-1])
    by_sum[-1] = by_value
    gradient.weights[:] = by_sum @ batch.inputs.T
    gradient.weights[:-1] *= network.outputs[:, None]
    gradient.lapse_shift[:] = meant.mean() - (1 - lapse)
    return gradient.vector


def _as_policy(network: _Network, means: np.ndarray, penalty: float) -> Policy:
    """For inputs as they are, with their means."""
    units = []
    for row, output in zip(network.weights, network.outputs, strict=False):
        weights = tuple(map(_rounded, row[:-1]))
        units.append(Unit(weights, _rounded(row[-1] - means @ weights), _rounded(output)))
    # Past the layer, the context and the bias add the same to every cell, and so do nothing.
    direct = zip(FEATURES, map(_rounded, network.weights[-1]), strict=False)
    lapse = max(10.0**-DIGITS, _rounded(network.lapse))
    return Policy(tuple(direct), lapse, Layer(tuple(units), penalty))


def _rounded(number: float) -> float:
    """Adding 0 turns -0 into 0. PostgreSQL would do so too, and thereby change the fit's hash."""
    return round(float(number), DIGITS) + 0.0
