"""Exclusion flags, as a table of their own and as a column of every table of answers."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace

from analysis.export.tables import people
from experiments.blocks.runs import Runs
from experiments.blocks.tables import PERSON, Column, Row, Table, free_text
from experiments.design.factors import describe_factors
from experiments.models import Study
from modeling.statistics.exclusions import OF_ALL_DATA, REASONS, Flag, flag_exclusions

_REASONS = "; ".join(f"{reason}: {about}" for reason, about in REASONS.items())


def _flags(study: Study, judgements: Table | None) -> list[Flag]:
    """Without judgements, only the flags that concern all of a person's data are found."""
    blocks = list(study.blocks.values("key", "task", "skip", "shuffle"))
    settings: Row = {"kind": study.kind, "blocks": blocks, "plan": study.plan}
    settings["already_filtered"] = study.already_filtered
    if judgements:
        settings["factors"] = describe_factors(study)
    judged = judgements.rows(study) if judgements else []
    everybody = people.PARTICIPANTS.rows(study)
    return flag_exclusions(everybody, judged, settings, answers=_missed_checks(study))


def _missed_checks(study: Study) -> Iterator[Row]:
    """Those rows of survey_answers.csv. They are read only if the plan has a rule for them."""
    missed = study.participants.filter(survey_answers__correct=False)
    for pseudonym in missed.values_list("pseudonym", flat=True):
        yield {"participant": pseudonym, "correct": False}


def with_exclusions(judgements: Table | None) -> tuple[Table | None, Table]:
    """The judgements, if the study has any, with the column `excluded`; and the table of flags."""

    def flags(study: Study) -> Iterator[Row]:
        return map(asdict, _flags(study, judgements))

    def flagged(study: Study) -> Iterator[Row]:
        assert judgements
        applied = [flag for flag in _flags(study, judgements) if flag.applied]
        reasons = {
            (flag.participant, flag.block, flag.game, flag.round): flag.reason for flag in applied
        }
        for row in judgements.rows(study):
            of_the_person = reasons.get((row["participant"], None, None, None))
            judgement = (row["participant"], row["block"], row["game"], row.get("round"))
            of_the_judgement = reasons.get(judgement)
            yield row | {"excluded": of_the_person or of_the_judgement}

    excluded = Column(
        "excluded", "string", "Why analyses leave it out, as in exclusions.csv; else empty."
    )
    columns = (
        *PERSON,
        Column("game", "string", "The judgement's game; empty for a flag on the whole person."),
        Column("reason", "string", f"{_REASONS}."),
        Column("applied", "boolean", "FALSE if a researcher has overridden it."),
        free_text("note", "The researcher's, if there is a decision on this person."),
        Column("block", "string", "The judgement's block; empty for a flag on the whole person."),
        Column("round", "integer", "The judgement's round; empty for a flag on the whole person."),
    )
    about = "One row per flag on a person or on a judgement."
    table_of_flags = Table("exclusions", about, flags, columns)
    if not judgements:
        return None, table_of_flags
    with_column = replace(judgements, rows=flagged, columns=(*judgements.columns, excluded))
    return with_column, table_of_flags


def with_excluded(table: Table) -> Table:
    """Add the column `excluded`, for the people whose rows they are."""
    whose = table.whose

    def rows(study: Study) -> Iterable[Row]:
        reasons = {flag.participant: flag.reason for flag in _flags(study, None) if flag.applied}

        def marked(row: Row) -> Row:
            found = [reasons[row[column]] for column in whose if row[column] in reasons]
            return row | {"excluded": found[0] if found else None}

        plain = table.rows(study)
        if isinstance(plain, Runs):
            return Runs(plain.own, ((marked(shared), run) for shared, run in plain.runs))
        return map(marked, plain)

    about = (
        f"Why analyses leave out the {' or '.join(whose)}, as in exclusions.csv "
        f"({', '.join(OF_ALL_DATA)}); else empty. Other flags concern judgements alone."
    )
    return replace(table, rows=rows, columns=(*table.columns, Column("excluded", "string", about)))
