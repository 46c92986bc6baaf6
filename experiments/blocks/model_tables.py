"""The tables that a task in any package can make."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, get_args, get_type_hints

from django.core.exceptions import ImproperlyConfigured
from django.db.models import QuerySet

from experiments.blocks.registry import task_class, task_of
from experiments.blocks.tables import (
    BLOCK,
    GAME,
    PERSON,
    ROUND,
    STEP,
    Column,
    Row,
    Table,
    person_at,
    select,
)
from experiments.models import Block, Participant, Study, Trial

_TYPES = get_args(get_type_hints(Column)["type"])
# By the field that says whose a row is: the columns that it gives, each with its lookup.
_PLACES = {
    "trial": {
        BLOCK: "trial__block__key",
        GAME: "trial__game__code",
        ROUND: "trial__round",
        Column("trial", "integer", "The game's place in this person's order."): "trial__number",
    },
    "step": {BLOCK: "step__block__key", STEP[0]: "step__number", STEP[1]: "step__name"},
}


def model_table(name: str, about: str, model: Any, *columns: Column) -> Table:
    """For a model with a field `trial` or `step`. The columns are named after its other fields."""
    fields = {field.name for field in model._meta.fields}
    owner = "trial" if "trial" in fields else "step"
    _check(name, fields, owner, columns)
    lookups = {column.name: lookup for column, lookup in _PLACES[owner].items()}
    lookups |= person_at(f"{owner}__participant")

    def rows_where(**conditions: Any) -> Iterator[Row]:
        wanted = {f"{owner}__{path}": value for path, value in conditions.items()}
        stored = model.objects.filter(**wanted).order_by(f"{owner}__participant", "pk")
        for row in select(stored, *(column.name for column in columns), **lookups):
            yield _as_cells(row)

    def rows(study: Study) -> Iterator[Row]:
        return rows_where(participant__study=study)

    def rows_in_block(participant: Participant, block: Block) -> Iterator[Row]:
        return rows_where(participant=participant, block=block)

    all_columns = (*PERSON, *_PLACES[owner], *columns)
    return Table(name, about, rows, all_columns, rows_in_block=rows_in_block)


def trial_table(
    name: str,
    about: str,
    rows: Callable[[Any, QuerySet[Trial]], Iterable[tuple[Trial, Row]]],
    *columns: Column,
) -> Table:
    """`rows(task, trials)` gets some of a block's trials, and yields a trial with each row."""

    def rows_of(block: Block, trials: QuerySet[Trial]) -> Iterator[Row]:
        trials = trials.select_related("participant", "game").order_by("participant", "number")
        for trial, row in rows(task_of(block), trials.defer("participant__consent_text")):
            place = {
                "participant": trial.participant.pseudonym,
                "participant_kind": trial.participant.kind,
                "block": block.key,
                "game": trial.game.code,
                "round": trial.round,
                "trial": trial.number,
            }
            yield place | _as_cells(row)

    def rows_in_study(study: Study) -> Iterator[Row]:
        for block in _blocks_with(name, study):
            yield from rows_of(block, block.trials.all())

    def rows_in_block(participant: Participant, block: Block) -> Iterator[Row]:
        return rows_of(block, block.trials.filter(participant=participant))

    all_columns = (*PERSON, *_PLACES["trial"], *columns)
    return Table(name, about, rows_in_study, all_columns, rows_in_block=rows_in_block)


def block_table(
    name: str, about: str, rows: Callable[[Any], Iterable[Row]], *columns: Column
) -> Table:
    """For what belongs to nobody, such as stimuli. `rows(task)` yields those of one block."""

    def rows_in_study(study: Study) -> Iterator[Row]:
        for block in _blocks_with(name, study):
            for row in rows(task_of(block)):
                yield {"block": block.key} | _as_cells(row)

    return Table(name, about, rows_in_study, (BLOCK, *columns), whose=())


def _blocks_with(table_name: str, study: Study) -> Iterator[Block]:
    for block in study.blocks.all():
        if any(table.name == table_name for table in task_class(block.task).tables):
            yield block


def _check(name: str, fields: set[str], owner: str, columns: tuple[Column, ...]) -> None:
    """Or else the fault would show at the first export, when the data are collected."""
    faults = [] if owner in fields else ["its model needs a field named trial or step"]
    added = {"excluded", *(column.name for column in (*PERSON, *_PLACES[owner]))}
    for column in columns:
        if column.name in added:
            faults.append(f"it has the column {column.name} already")
        elif column.name not in fields:
            faults.append(f"its model has no field {column.name}")
        if column.type not in _TYPES:
            faults.append(f"the type of {column.name} must be one of {', '.join(_TYPES)}")
    if faults:
        raise ImproperlyConfigured(f"The table {name} cannot be used: {'; '.join(faults)}.")


def _as_cells(row: Row) -> Row:
    """A list, such as one of cells, is written with spaces."""
    lists = {name: value for name, value in row.items() if isinstance(value, list | tuple)}
    return row | {name: " ".join(map(str, values)) for name, values in lists.items()}
