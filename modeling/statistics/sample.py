"""Who took part, how far they got, and who of them is analysed."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from modeling.statistics.data import Data, Source
from modeling.statistics.exclusions import REASONS
from modeling.statistics.findings import ALL, CannotEstimate, Findings

ANALYSED = "analysed"
NO_DATA = "gave no answer or move to analyse"
_MOST_CATEGORIES = 6
_Described = tuple[str, int, str]  # a trait, how many gave it, and their values in words


def analysed_in(data: Data, source: Source) -> set[str]:
    """Those with at least one answer or move that an analysis can use."""
    tables = [*data.judgements.values(), data.all_judgements, data.moves, data.model_moves]
    tables += [data.suggestions, data.position_answers]
    if not source.blocks:
        tables.append(data.survey_answers)
    return {person for table in tables if len(table) for person in _of(source, table).participant}


def describe_sample(data: Data) -> Findings:
    if data.consented.empty:
        raise CannotEstimate("Nobody has taken part.")
    people = pd.concat(_with_fates(data, source) for source in data.sources)
    found = Findings()
    found.add(ALL, "consented", len(people))
    found.add(ALL, "completed", (people.status == "completed").sum())
    found.add(ALL, ANALYSED, (people.fate == ANALYSED).sum())
    flow = people.groupby(["study", "arm", "status", "fate"], sort=False).size()
    found.tables["flow"] = flow.rename("participants").reset_index()
    found.notes += [
        f"{source.settings['slug']} was imported. Its flow starts with the people in its files, "
        "who all count as having completed."
        for source in data.sources
        if source.settings.get("citation")
    ]
    traits = [
        (source.settings["slug"], *described)
        for source in data.sources
        for described in _traits(data, source, _of(source, people))
    ]
    if traits:
        columns = ["study", "trait", "participants", "values"]
        found.tables["traits"] = pd.DataFrame(traits, columns=columns)
    return found


def _of(source: Source, table: pd.DataFrame) -> pd.DataFrame:
    """A table that was put in by hand names no study, and counts for each."""
    return table[table.study == source.settings["slug"]] if "study" in table else table


def _with_fates(data: Data, source: Source) -> pd.DataFrame:
    """Everybody who consented, with `fate`: that they are analysed, or why they are not."""
    analysed = analysed_in(data, source)
    reasons = {flag.participant: flag.reason for flag in source.flags if flag.applied}

    def fate(person: str) -> str:
        if person in analysed:
            return ANALYSED
        return REASONS[reasons[person]] if person in reasons else NO_DATA

    columns = ["study", "participant", "arm", "status", "started_at", "exited_at"]
    people = _of(source, data.consented).reindex(columns=columns)
    return people.assign(
        arm=people.arm.astype(object).fillna(""), fate=people.participant.map(fate)
    )


def _traits(data: Data, source: Source, people: pd.DataFrame) -> Iterator[_Described]:
    """Of those who are analysed."""
    people = people[people.fate == ANALYSED]
    if source.participant_kind == "human":  # simulated participants take no time
        yield from _times(people)
    for name, values in _answers(data, source):
        given = values[values.index.isin(people.participant)].dropna()
        if len(given):
            yield name, given.index.nunique(), _in_words(given)


def _times(people: pd.DataFrame) -> Iterator[_Described]:
    started = pd.to_datetime(people.started_at, format="ISO8601", utc=True).dropna()
    if len(started):
        days = dict.fromkeys(f"{day:%Y-%m-%d}" for day in (started.min(), started.max()))
        yield "Took part", len(started), " to ".join(days)
    completed = people.exited_at[people.status == "completed"]
    taken = (pd.to_datetime(completed, format="ISO8601", utc=True) - started).dropna()
    if len(taken):
        low, middle, high = (taken.dt.total_seconds() / 60).quantile([0.25, 0.5, 0.75])
        words = f"median {middle:.1f}, quartiles {low:.1f} and {high:.1f}"
        yield "Minutes to complete", len(taken), words


def _answers(data: Data, source: Source) -> Iterator[tuple[str, pd.Series]]:
    """By participant: each of the recruiter's columns, and each closed question of a survey."""
    if len(data.demographics):
        recorded = _of(source, data.demographics).set_index("participant")
        for name, values in recorded.groupby("name", sort=False).value:
            numbers = pd.to_numeric(values, errors="coerce")
            yield name, numbers if numbers.notna().all() else values
    if len(data.survey_answers):
        answers = _of(source, data.survey_answers).set_index("participant")
        answers = answers.reindex(
            columns=["block", "question", "statement", "value", "number", "choice"]
        )
        keys = answers[["block", "question", "statement"]].astype(object).fillna("")
        for (block, *item), rows in answers.groupby([keys[key] for key in keys], sort=False):
            name = ".".join(filter(None, item))
            if keys.block.nunique() > 1:
                name += f" in {block}"
            numbers = rows.value.fillna(rows.number)
            yield name, numbers if numbers.notna().any() else rows.choice


def _in_words(values: pd.Series) -> str:
    if pd.api.types.is_numeric_dtype(values):
        if len(values) == 1:
            return f"{values.iloc[0]:g}"
        return (
            f"mean {values.mean():,.1f}, SD {values.std():,.1f}, "
            f"from {values.min():,g} to {values.max():,g}"
        )
    commonest = Counter(values).most_common(_MOST_CATEGORIES)
    words = [f"{value}: {count:,}" for value, count in commonest]
    others = len(values) - sum(count for _, count in commonest)
    return "; ".join([*words, f"others: {others:,}"] if others else words)
