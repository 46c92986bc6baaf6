"""Fitting a point to `Choices`: one for the whole group, or one a person, shrunk to the others."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import stats
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from modeling.statistics.choices import Choices

# A weak normal prior on the group's point, which keeps it finite if nobody ever lapses.
_PRIOR_MEAN = np.array([0, 0, 0, -1.5])
_PRIOR_PRECISION = np.eye(4) / 2.5**2
# The spread between people has the prior of so many more people, who differ by this much.
# Without it, a small study often finds no spread, and then gives intervals of no width.
_PRIOR_PEOPLE = 2
_PRIOR_SPREAD = 0.6

_WIDE_SPREAD = np.array([0.8, 0.8, 0.8, 1.3])  # to look for each posterior with
_STEPS_TO_A_MODE = 8
_LONGEST_STEP = 0.6
_STEP_SHARE = 0.7  # whole steps can swing to and fro, where the model fits somebody badly
_DRAWS = 256
_PROPOSAL = stats.logistic(scale=0.9)  # its long tails reach a posterior that is skewed
_MOST_ITERATIONS = 200
_TOLERANCE = 0.002


class People(NamedTuple):
    """Each person's posterior mean and standard deviations, and the normal that they come from."""

    points: np.ndarray
    errors: np.ndarray
    mean: np.ndarray
    spread: np.ndarray
    weights: np.ndarray  # of each person's draws, which stand for their whole posterior


def fit_group(choices: Choices) -> np.ndarray:
    """The one point that makes all the moves likeliest."""
    # Scaling by the information at the start saves most of the optimiser's steps.
    _, (information,) = _by_person(choices, np.zeros(len(choices.sizes), int), _PRIOR_MEAN[None])
    scale = np.linalg.cholesky(np.linalg.inv(information + _PRIOR_PRECISION))

    def loss(step: np.ndarray) -> tuple[float, np.ndarray]:
        point = _PRIOR_MEAN + scale @ step
        chances, slopes = choices.chances_and_slopes(point)
        pull = _PRIOR_PRECISION @ (point - _PRIOR_MEAN)
        total = pull @ (point - _PRIOR_MEAN) / 2 - np.log(chances[choices.played]).sum()
        return total, (pull - slopes[:, choices.played].sum(1)) @ scale

    found = minimize(loss, np.zeros(len(_PRIOR_MEAN)), jac=True, method="BFGS", tol=0.01)
    return np.asarray(_PRIOR_MEAN + scale @ found.x)


def influences_on(group: np.ndarray, choices: Choices) -> tuple[np.ndarray, np.ndarray]:
    """How far each move pulls the group's point, and its errors if moves were independent."""

    def gradients(point: np.ndarray) -> np.ndarray:
        _, slopes = choices.chances_and_slopes(point)
        return np.asarray(slopes[:, choices.played].T)

    step = 1e-5
    at_group = gradients(group)
    changes = [(at_group - gradients(group + step * axis)).sum(0) for axis in np.eye(len(group))]
    curvature = np.array(changes) / step
    if np.linalg.eigvalsh(curvature).min() <= 0:  # as when nearly every move is a guess
        _, (curvature,) = _by_person(choices, np.zeros(len(choices.sizes), int), group[None])
    covariance = np.linalg.inv(curvature + _PRIOR_PRECISION)
    return (at_group - at_group.mean(0)) @ covariance, np.sqrt(covariance.diagonal())


class Posteriors:
    """Empirical Bayes by importance sampling, from points that are drawn once for each person.

    `person` numbers each move's person from 0, and is sorted. `fold` numbers its fold from 0.
    """

    def __init__(
        self, choices: Choices, person: np.ndarray, fold: np.ndarray, group: np.ndarray
    ) -> None:
        modes, covariances = _modes(choices, person, group)
        standard = _PROPOSAL.ppf(_even_draws(*modes.shape))
        self._group = group
        self._log_proposal = _PROPOSAL.logpdf(standard).sum(1)
        # By person, parameter and draw.
        self._points = modes[:, :, None] + np.linalg.cholesky(covariances) @ standard
        in_fold = np.eye(fold.max() + 1)[fold]
        by_person = []
        for number, points in enumerate(self._points):
            moves = np.flatnonzero(person == number)
            by_person.append(choices.take(moves).log_likelihoods_at_each(points.T) @ in_fold[moves])
        self._log_likelihoods = np.array(by_person)  # by person, draw and fold

    def fit(self, without: int | None = None) -> People:
        """By expectation-maximisation, from all folds but one or from all."""
        kept = np.arange(self._log_likelihoods.shape[2]) != without
        log_weights = self._log_likelihoods @ kept - self._log_proposal
        people = len(log_weights)
        squared = self._points**2
        mean = self._group
        variance = np.full(len(mean), _PRIOR_SPREAD**2)
        for _ in range(_MOST_ITERATIONS):
            log_prior = (mean / variance) @ self._points - (0.5 / variance) @ squared
            weights = softmax(log_weights + log_prior, axis=1)[:, :, None]
            points = (self._points @ weights)[:, :, 0]
            uncertainties = ((squared @ weights)[:, :, 0] - points**2).clip(min=0)
            before = np.append(mean, np.sqrt(variance))
            mean = points.mean(0)
            squares = ((points - mean) ** 2 + uncertainties).sum(0)
            variance = (squares + _PRIOR_PEOPLE * _PRIOR_SPREAD**2) / (people - 1 + _PRIOR_PEOPLE)
            if abs(np.append(mean, np.sqrt(variance)) - before).max() < _TOLERANCE:
                break
        # The mean is an estimate too, and a person shares its error as far as they are shrunk.
        shrunk = (uncertainties / variance).clip(max=1)
        of_mean = 1 / ((1 - shrunk).sum(0) / variance + _PRIOR_PRECISION.diagonal())
        errors = np.sqrt(uncertainties + shrunk**2 * of_mean)
        return People(points, errors, mean, np.sqrt(variance), weights[:, :, 0])

    def predict(self, moves: Choices, person: int, people: People) -> np.ndarray:
        """One person's log-likelihoods, averaged over what is known of them."""
        by_draw = moves.log_likelihoods_at_each(self._points[person].T)
        return np.asarray(logsumexp(by_draw, axis=0, b=people.weights[person, :, None]))


def predict_stranger(moves: Choices, people: People) -> np.ndarray:
    """The log-likelihoods for somebody of whom only the population is known."""
    points = people.mean + people.spread * _standard_normal_draws()
    return np.asarray(logsumexp(moves.log_likelihoods_at_each(points), axis=0, b=1 / _DRAWS))


@cache
def _standard_normal_draws() -> np.ndarray:
    return np.asarray(stats.norm.ppf(_even_draws(1, len(_PRIOR_MEAN))[0].T))


def _even_draws(people: int, parameters: int) -> np.ndarray:
    """From 0 to 1, by person, parameter and draw. They only compute integrals, so one seed serves.

    Each person's are shifted at random, or the errors of all would add up in the spread.
    """
    rng = np.random.default_rng(0)
    draws = stats.qmc.Sobol(parameters, seed=rng).random(_DRAWS).T
    return np.asarray((draws + rng.random((people, parameters, 1))) % 1)


def _modes(
    choices: Choices, person: np.ndarray, group: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Roughly where each person's posterior lies, and its covariance, by Fisher scoring."""
    precision = np.diag(_WIDE_SPREAD**-2)
    points = np.tile(group, (person.max() + 1, 1))
    for _ in range(_STEPS_TO_A_MODE):
        gradients, informations = _by_person(choices, person, points)
        covariances = np.linalg.inv(informations + precision)
        steps = np.einsum("pij,pj->pi", covariances, gradients - (points - group) @ precision)
        longest = abs(steps).max(1, keepdims=True)
        points = points + steps * _LONGEST_STEP / np.maximum(longest, _LONGEST_STEP / _STEP_SHARE)
    return points, covariances


def _by_person(
    choices: Choices, person: np.ndarray, points: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The gradient of each one's log-likelihood, and their Fisher information."""
    chances, slopes = choices.chances_and_slopes(points[person])
    firsts = np.flatnonzero(np.diff(person, prepend=-1))
    gradients = np.add.reduceat(slopes[:, choices.played], firsts, axis=1).T
    scaled = slopes * np.sqrt(chances * choices.cells)
    parts = np.split(scaled, choices.starts[firsts[1:]], axis=1)
    return gradients, np.array([part @ part.T for part in parts])
