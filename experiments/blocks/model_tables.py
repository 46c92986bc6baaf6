"""A table made straight from a model, which is all that most tasks need."""

from collections.abc import Iterator
from typing import Any, get_args, get_type_hints

from django.core.exceptions import ImproperlyConfigured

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
from experiments.models import Block, Participant, Study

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
            yield {key: _as_a_cell(value) for key, value in row.items()}

    def rows(study: Study) -> Iterator[Row]:
        return rows_where(participant__study=study)

    def rows_in_block(participant: Participant, block: Block) -> Iterator[Row]:
        return rows_where(participant=participant, block=block)

    all_columns = (*PERSON, *_PLACES[owner], *columns)
    return Table(name, about, rows, all_columns, rows_in_block=rows_in_block)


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


def _as_a_cell(value: Any) -> Any:
    """A list, such as one of cells, is written with spaces."""
    return " ".join(map(str, value)) if isinstance(value, list) else value
