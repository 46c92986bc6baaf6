"""Exclusion flags, as a table of their own and as a column of every table of answers."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace

from analysis.export.tables import people
from experiments.blocks.tables import PERSON, Column, Row, Table, free_text
from experiments.models import Study
from modeling.statistics.exclusions import OF_ALL_DATA, REASONS, Flag, flag_exclusions

_REASONS = "; ".join(f"{reason}: {about}" for reason, about in REASONS.items())


def _flags(study: Study, judgements: Iterable[Row]) -> list[Flag]:
    settings = {"kind": study.kind, "citation": study.citation}
    return flag_exclusions(people.PARTICIPANTS.rows(study), judgements, settings)


def with_exclusions(judgements: Table) -> tuple[Table, Table]:
    """The judgements with the column `excluded`, and the table of all flags."""

    def flags(study: Study) -> Iterator[Row]:
        return map(asdict, _flags(study, judgements.rows(study)))

    def flagged(study: Study) -> Iterator[Row]:
        found = _flags(study, judgements.rows(study))
        reasons = {(flag.participant, flag.game): flag.reason for flag in found if flag.applied}
        for row in judgements.rows(study):
            person = row["participant"]
            yield row | {
                "excluded": reasons.get((person, None)) or reasons.get((person, row["game"]))
            }

    excluded = Column(
        "excluded", "string", "Why analyses leave it out, as in exclusions.csv; else empty."
    )
    columns = (
        *PERSON,
        Column("game", "string", "The judgement's game; empty for a flag on the whole person."),
        Column("reason", "string", f"{_REASONS}."),
        Column("applied", "boolean", "FALSE if a researcher has overridden it."),
        free_text("note", "The researcher's, if there is a decision on this person."),
    )
    return (
        replace(judgements, rows=flagged, columns=(*judgements.columns, excluded)),
        Table("exclusions", "One row per flag on a person or on a judgement.", flags, columns),
    )


def with_excluded(table: Table, whose: tuple[str, ...] = ("participant",)) -> Table:
    """Add the column `excluded`, for the people named in the columns `whose`."""

    def rows(study: Study) -> Iterator[Row]:
        # Without judgements, only the flags that concern all of a person's data are found.
        reasons = {flag.participant: flag.reason for flag in _flags(study, []) if flag.applied}
        for row in table.rows(study):
            found = [reasons[row[column]] for column in whose if row[column] in reasons]
            yield row | {"excluded": found[0] if found else None}

    about = (
        f"Why analyses leave out the {' or '.join(whose)}, as in exclusions.csv "
        f"({', '.join(OF_ALL_DATA)}); else empty. Other flags concern judgements alone."
    )
    return replace(table, rows=rows, columns=(*table.columns, Column("excluded", "string", about)))
