"""Whether people differ in the Intuitive Gamer's weights and lapse, and how well that is known."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats

from games import parse_code
from modeling.statistics.choices import PARAMETERS, Choices, as_parameters, read_choices
from modeling.statistics.clustered import caveats, mean_of, pairs_in, people_in
from modeling.statistics.findings import ALL, CannotEstimate, Findings
from modeling.statistics.moves import boards_before
from modeling.statistics.shrinkage import (
    People,
    Posteriors,
    fit_group,
    influences_on,
    predict_stranger,
)

AGENT = "intuitive"
FEWEST_PEOPLE = 6
FOLDS = 5
SIMULATED_PEOPLE = 150  # at least, in the recovery check
_NEVER_HELD_OUT = FOLDS
_Z = stats.norm.ppf(0.975)


def individuals_fit(moves: pd.DataFrame, matches: pd.DataFrame, seed: int) -> Findings:
    """The moves are all between participants, or all against a model."""
    is_misere = moves.game.map({game: parse_code(game).misere for game in moves.game.unique()})
    table = moves.assign(cluster=pairs_in(moves), item=moves.game, weight=1.0)[~is_misere]
    table = table.assign(person=people_in(table))
    enough = (table.groupby("person").match.nunique() > 1).sum()
    if enough < FEWEST_PEOPLE:
        raise CannotEstimate(
            f"It needs {FEWEST_PEOPLE} participants with moves in two matches that are not "
            f"misère, and has {enough}."
        )
    by_person = table.person.to_numpy().argsort(kind="stable")
    choices = read_choices(boards_before(table, matches)).take(by_person)
    table = table.iloc[by_person].reset_index(drop=True)
    person = table.person.to_numpy()
    group = fit_group(choices)
    rng = np.random.default_rng(seed)
    table = table.join(_deal(table, rng))
    posteriors = Posteriors(choices, person, table.fold.to_numpy(), group)
    people = posteriors.fit()

    found = Findings()
    _add_held_out(found, table, choices, posteriors)
    _add_reliability(found, table, choices, group)
    _add_group(found, table, choices, group)
    _add_people(found, table, people)
    _add_recovery(found, choices, person, people, rng)
    found.add(ALL, "participants", len(people.points))
    found.add(ALL, "moves", len(table))
    found.add(ALL, "median_moves_a_person", np.median(np.bincount(person)))
    found.notes += _notes(table, int(is_misere.sum()), len(people.points) - enough)
    return found


def _deal(moves: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Each move's fold and half. A person's rounds of one game stay together, if they had others.

    Otherwise a person's own parameters would gain from knowing the game, and not the person.
    """
    has_other_games = moves.groupby("person").game.transform("nunique") > 1
    keys = moves[["person"]].assign(unit=moves.game.where(has_other_games, moves.match))
    units = keys.drop_duplicates().sample(frac=1, random_state=rng)
    units = units.sort_values("person", kind="stable")
    numbers = np.arange(len(units))
    folds = np.where(units.person.duplicated(False), numbers % FOLDS, _NEVER_HELD_OUT)
    units = units.assign(fold=folds, half=numbers % 2)
    return keys.merge(units, how="left")[["fold", "half"]]


def _add_held_out(
    found: Findings, moves: pd.DataFrame, choices: Choices, posteriors: Posteriors
) -> None:
    """Both predictions allow for people differing. Only one knows the person's other moves."""
    as_stranger = np.full(len(moves), np.nan)
    as_known = np.full(len(moves), np.nan)
    for fold in range(FOLDS):
        people = posteriors.fit(without=fold)
        for person, rows in moves[moves.fold == fold].groupby("person").groups.items():
            held_out = choices.take(rows.to_numpy())
            as_stranger[rows] = predict_stranger(held_out, people)
            as_known[rows] = posteriors.predict(held_out, person, people)
    gain = mean_of(moves.assign(value=as_known - as_stranger).dropna(subset=["value"]))
    found.add(AGENT, "held_out_log_likelihood_group", float(np.nanmean(as_stranger)))
    found.add(AGENT, "held_out_log_likelihood_own", float(np.nanmean(as_known)))
    found.add_estimate(AGENT, "held_out_gain", gain)


def _add_reliability(
    found: Findings, moves: pd.DataFrame, choices: Choices, group: np.ndarray
) -> None:
    """How well fits to two halves of each person's games agree."""
    halves = []
    for _, half in moves[moves.fold != _NEVER_HELD_OUT].groupby("half"):
        person, _ = pd.factorize(half.person)
        posteriors = Posteriors(choices.take(half.index), person, np.zeros_like(person), group)
        halves.append(posteriors.fit().points)
    for index, name in enumerate(PARAMETERS):
        agreement = stats.pearsonr(*(points[:, index] for points in halves))
        r = np.clip([agreement.statistic, *agreement.confidence_interval()], 0, 1)
        for_all_games = 2 * r / (1 + r)  # Spearman and Brown's formula
        found.add_interval(AGENT, f"reliability_{name}", *for_all_games)


def _add_group(found: Findings, moves: pd.DataFrame, choices: Choices, group: np.ndarray) -> None:
    """The point's error is the sum of the moves' influences, so it is clustered as a mean is."""
    influences, plain_errors = influences_on(group, choices)
    clustered = [mean_of(moves.assign(value=len(moves) * pull)).high for pull in influences.T]
    # Moves that say nothing of a parameter have no influence on it. The prior's error then holds.
    margins = np.maximum(clustered, _Z * plain_errors)
    ends = as_parameters(np.array([group, group - margins, group + margins]))
    for name, (value, low, high) in zip(PARAMETERS, ends.T, strict=True):
        found.add_interval(AGENT, f"group_{name}", value, low, high)


def _add_people(found: Findings, moves: pd.DataFrame, people: People) -> None:
    by_person = moves.groupby("person")
    names = by_person[["study", "participant"]].first().assign(moves=by_person.size())
    values = as_parameters(people.points)
    lows = as_parameters(people.points - _Z * people.errors)
    highs = as_parameters(people.points + _Z * people.errors)
    tables = []
    for index, name in enumerate(PARAMETERS):
        found.add(AGENT, f"typical_{name}", as_parameters(people.mean)[index])
        found.add(AGENT, f"spread_{name}", people.spread[index])
        ends = {"value": values[:, index], "low": lows[:, index], "high": highs[:, index]}
        tables.append(names.assign(parameter=name, **ends))
    found.tables["people"] = pd.concat(tables, ignore_index=True)


def _add_recovery(
    found: Findings, choices: Choices, person: np.ndarray, people: People, rng: np.random.Generator
) -> None:
    """New people, who differ as much as these seem to, move in the same positions."""
    count = len(people.points)
    truths = []
    fits = []
    for _ in range(math.ceil(SIMULATED_PEOPLE / count)):
        truth = rng.normal(people.mean, people.spread, people.points.shape)
        simulated = choices.simulated(truth[person], rng)
        truths.append(truth)
        fits.append(Posteriors(simulated, person, np.zeros_like(person), people.mean).fit())
    true = np.concatenate(truths)
    fitted = np.concatenate([fit.points for fit in fits])
    is_covered = abs(fitted - true) <= _Z * np.concatenate([fit.errors for fit in fits])
    tables = []
    for index, name in enumerate(PARAMETERS):
        found.add(AGENT, f"recovery_r_{name}", np.corrcoef(true[:, index], fitted[:, index])[0, 1])
        found.add(AGENT, f"recovery_coverage_{name}", is_covered[:, index].mean())
        ends = {"true": as_parameters(true)[:, index], "fitted": as_parameters(fitted)[:, index]}
        tables.append(pd.DataFrame({"parameter": name, **ends}))
    found.tables["recovery"] = pd.concat(tables, ignore_index=True)


def _notes(moves: pd.DataFrame, in_misere: int, with_one_match: int) -> Iterator[str]:
    if in_misere:
        yield f"Moves left out because their games are misère: {in_misere:,}."
    if with_one_match:
        yield f"Participants with one match, who are fitted but not scored: {with_one_match:,}."
    yield from caveats(moves, "pairs")
