"""How arms differ, and one person's blocks.

The planned contrasts are one family of tests, and all the others another.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from modeling import Agent
from modeling.statistics.clustered import holm
from modeling.statistics.compared import ComparedMeasure
from modeling.statistics.comparisons import PLACE, Design
from modeling.statistics.data import Data, Source
from modeling.statistics.findings import ALL, PEOPLE, CannotEstimate, Findings
from modeling.statistics.groups import compare, with_places
from modeling.statistics.measures import (
    clusters_of,
    observe,
    timed_out_against_a_model,
    with_stand_ins,
)
from modeling.statistics.plan import plan_in
from modeling.statistics.predictions import Predictions
from modeling.statistics.statements import Contrast, summarise

Observations = Mapping[ComparedMeasure, pd.DataFrame]
_MOST_NAMED = 6
_NEEDS = (
    "Arms need two people or pairs each, and blocks three who had both. "
    "The two sides need shared games, and answers that vary."
)


def has_contrasts(data: Data) -> bool:
    """Whether some design has arms to compare, or blocks."""
    if any(Design(source.settings).factors or len(source.blocks) > 1 for source in data.sources):
        return True
    answers = data.survey_answers
    if "block" not in answers:  # there are none, or the export is older than blocks
        return False
    return bool(answers.groupby(["study", "question"]).block.nunique().max() > 1)


def contrasts(data: Data, agent: Agent, predictions: Predictions) -> Findings:
    """`agent` is the model whose fit is compared."""
    observed = observe(data, agent, predictions)
    asked = []
    planned_count = 0
    means: list[dict[str, Any]] = []
    for source in data.sources:
        its_observations = of_study(observed, source, data)
        design = Design(source.settings)
        study = source.settings["slug"] if len(data.sources) > 1 else ""
        planned_keys = plan_in(source.settings.get("plan")).contrasts
        planned_count += len(planned_keys)
        its_contrasts = [
            replace(contrast, is_planned=contrast.key_in_a_plan in planned_keys)
            for contrast in contrasts_in(its_observations, design, study)
        ]
        asked += its_contrasts
        for measure in dict.fromkeys(contrast.measure for contrast in its_contrasts):
            means += _means(measure, its_observations[measure], design, study)
    if not asked:
        raise CannotEstimate("No two arms or blocks have the same kind of answer.")
    planned = [contrast for contrast in asked if contrast.is_planned]
    exploratory = [contrast for contrast in asked if not contrast.is_planned]
    tested = corrected(planned, planned_count) + corrected(exploratory)
    if not tested:
        raise CannotEstimate(f"No contrast can be estimated. {_NEEDS}")
    found = _findings(tested, pd.DataFrame(means), planned_count)
    stand_ins = with_stand_ins(data)
    if stand_ins:
        found.notes.append(
            "Where a model stood in for a partner, the moves and judgements of that block are "
            f"left out. Participants concerned: {stand_ins:,}."
        )
    timed_out, matches = timed_out_against_a_model(data)
    if timed_out:
        found.notes.append(
            "The share of wins leaves out the matches against a model that had a random piece or "
            f"a loss on time: {timed_out:,} of {matches:,}. It flatters an arm whose time ran out "
            "in matches that it was losing."
        )
    left_out = [contrast.question.name for contrast in asked if not contrast.comparison.difference]
    if left_out:
        more = len(left_out) - _MOST_NAMED
        names = "; ".join(left_out[:_MOST_NAMED]) + (f"; and {more} more" if more > 0 else "")
        found.notes.append(f"These cannot be estimated: {names}. {_NEEDS}")
    return found


def contrasts_in(observed: Observations, design: Design, study: str = "") -> Iterator[Contrast]:
    for measure, rows in observed.items():
        for comparison in compare(rows, design, measure):
            yield Contrast(study, measure, comparison)


def corrected(family: Sequence[Contrast], planned_count: int = 0) -> list[Contrast]:
    """Those that can be estimated, with Holm's p, which holds however they are correlated.

    A planned family keeps its size, so that losing one contrast makes no other easier to report.
    """
    tested = [contrast for contrast in family if contrast.comparison.difference]
    p_values = [contrast.difference.p for contrast in tested]
    p_values += [1.0] * (planned_count - len(tested))
    adjusted = holm(p_values)[: len(tested)]
    return [replace(contrast, p_holm=p) for contrast, p in zip(tested, adjusted, strict=True)]


def of_study(observed: Observations, source: Source, data: Data) -> Observations:
    if data.participants.empty:
        return {}
    slug = source.settings["slug"]
    people = data.participants[data.participants.study == slug]
    clusters = clusters_of(people.participant, data.matches)
    people = people.filter(regex="^(participant$|factor_|order_)").assign(cluster=clusters)
    return {
        measure: rows[rows.study == slug].merge(people, on="participant")
        for measure, rows in observed.items()
    }


def _findings(tested: list[Contrast], means: pd.DataFrame, planned_count: int) -> Findings:
    found = Findings(summary=summarise(tested, planned_count))
    for contrast in tested:
        found.add_interval(PEOPLE, contrast.key, *contrast.figures)
        found.add(PEOPLE, f"p_holm: {contrast.key}", contrast.p_holm)
    found.add(ALL, "contrasts", len(tested))
    if planned_count:
        found.add(ALL, "planned_contrasts", planned_count)
    found.add(ALL, "differences", sum(contrast.is_reported for contrast in tested))
    found.tables["means"] = means
    found.tables["differences"] = pd.DataFrame(contrast.row for contrast in tested)
    found.tables["listing"] = pd.DataFrame(contrast.line for contrast in tested)
    return found


def _means(
    measure: ComparedMeasure, rows: pd.DataFrame, design: Design, study: str
) -> Iterator[dict[str, Any]]:
    """By block, and by arm or else by place in the order."""
    for key, block in design.blocks.items():
        given = rows[rows.block == key]
        if given.empty:
            continue
        for group, members in _groups_in(given, design, block.get("shuffle")):
            mean, low, high = _mean_over_clusters(members)
            if measure.is_time:
                mean, low, high = np.exp([mean, low, high])
            yield {
                "study": study,
                "measure": measure.words + (", in seconds" if measure.is_time else ""),
                "block": key,
                "group": group,
                "people": members.participant.nunique(),
                "mean": mean,
                "low": low,
                "high": high,
                "units": measure.axis,
            }


def _groups_in(
    rows: pd.DataFrame, design: Design, shuffle: str | None
) -> Iterator[tuple[str, pd.DataFrame]]:
    if design.levels:
        by_arm = dict(iter(rows.groupby(list(design.levels))))
        for levels in product(*design.levels.values()):
            if levels in by_arm:
                yield " / ".join(levels), by_arm[levels]
    elif shuffle:
        placed = with_places(rows, shuffle)
        for place, members in placed[placed[PLACE] != ""].groupby(PLACE):
            yield f"Place {place}", members
    else:
        yield "Everybody", rows


def _mean_over_clusters(rows: pd.DataFrame) -> tuple[float, float, float]:
    means = rows.groupby("cluster").value.mean()
    margin = stats.t.ppf(0.975, len(means) - 1) * means.sem()
    return means.mean(), means.mean() - margin, means.mean() + margin
