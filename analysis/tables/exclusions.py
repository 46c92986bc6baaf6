"""Exclusion flags, as a table of their own and as a column of the judgements."""

from collections.abc import Iterator
from dataclasses import asdict, replace

from analysis.exclusions import REASONS, Flag, flag_exclusions
from analysis.tables import people
from analysis.tables.base import PERSON, Column, Row, Table
from experiments.models import Study

_REASONS = "; ".join(f"{reason}: {about}" for reason, about in REASONS.items())


def with_exclusions(judgements: Table) -> tuple[Table, Table]:
    def found(study: Study) -> list[Flag]:
        settings = {"kind": study.kind, "citation": study.citation}
        return flag_exclusions(people.PARTICIPANTS.rows(study), judgements.rows(study), settings)

    def flags(study: Study) -> Iterator[Row]:
        return map(asdict, found(study))

    def flagged(study: Study) -> Iterator[Row]:
        reasons = {(one.participant, one.game): one.reason for one in found(study) if one.applied}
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
        Column("note", "string", "The researcher's, if there is a decision on this person."),
    )
    return (
        replace(judgements, rows=flagged, columns=(*judgements.columns, excluded)),
        Table("exclusions", "One row per flag on a person or on a judgement.", flags, columns),
    )
