"""One file for the tables of the same name that several tasks have."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from experiments.blocks.tables import Column, Row, Table
from experiments.blocks.task import Task
from experiments.models import Study

Parts = dict[str, Table]  # by the title of the task


def merged(tasks: Sequence[Task]) -> dict[str, Table]:
    by_name: dict[str, Parts] = defaultdict(dict)
    for task in tasks:
        for table in task.tables:
            if table not in by_name[table.name].values():  # blocks, and even tasks, may share one
                by_name[table.name][task.title] = table
    return {name: _merge(parts) for name, parts in by_name.items()}


def _merge(parts: Parts) -> Table:
    """It has every part's columns. A row is empty in those that its own part lacks."""
    first, *others = parts.values()
    if not others:
        return first
    names = list(dict.fromkeys(name for part in parts.values() for name in _names_in(part)))

    def rows(study: Study) -> Iterator[Row]:
        empty = dict.fromkeys(names)
        for part in parts.values():
            columns = _names_in(part)
            for row in part.rows(study):
                yield empty | {name: row[name] for name in columns}

    return replace(
        first,
        about=_in_words({title: part.about for title, part in parts.items()}),
        rows=rows,
        columns=tuple(_column(name, parts) for name in names),
        references=_shared_references(parts),
    )


def _names_in(table: Table) -> list[str]:
    return [column.name for column in table.columns]


def _column(name: str, parts: Parts) -> Column:
    versions = {
        title: column
        for title, part in parts.items()
        for column in part.columns
        if column.name == name
    }
    about = _in_words({title: column.about for title, column in versions.items()})
    lacking = [f"“{title}”" for title in parts if title not in versions]
    if lacking:
        about += f" Empty in the rows of {' and '.join(lacking)}."
    return next(iter(versions.values()))._replace(about=about)


def _in_words(by_task: dict[str, str]) -> str:
    if len(set(by_task.values())) == 1:
        return next(iter(by_task.values()))
    return " ".join(f"“{title}”: {about}" for title, about in by_task.items())


def _shared_references(parts: Parts) -> dict[str, str]:
    """A column refers to a table only if it does so in every part that has it."""
    references = {name: to for part in parts.values() for name, to in part.references.items()}
    for part in parts.values():
        for name in set(_names_in(part)) - set(part.references):
            references.pop(name, None)
    return references


def with_person_columns(table: Table, tasks: Sequence[Task]) -> Table:
    """Where several blocks give a column, it holds the first one's values."""
    givers: dict[Column, list[Task]] = defaultdict(list)
    for task in tasks:
        for column in task.person_columns:
            givers[column].append(task)

    def rows(study: Study) -> Iterator[Row]:
        first_givers = {candidates[0] for candidates in givers.values()}
        values = {task: task.person_rows() for task in first_givers}
        for row in table.rows(study):
            added = {}
            for column, candidates in givers.items():
                person = values[candidates[0]].get(row["participant"], {})
                added[column.name] = person.get(column.name)
            yield row | added

    columns = list(table.columns)
    for column, (first, *later) in givers.items():
        note = f" In the block “{first.block}”; passages.csv has each block's." if later else ""
        columns.append(column._replace(about=column.about + note))
    return replace(table, rows=rows, columns=tuple(columns))


def with_each_blocks_person_columns(table: Table, tasks: Sequence[Task]) -> Table:
    """For a table that has a row for each person and block."""
    added = {column.name: column for task in tasks for column in task.person_columns}

    def rows(study: Study) -> Iterator[Row]:
        values = {task.block.key: task.person_rows() for task in tasks}
        empty = dict.fromkeys(added)
        for row in table.rows(study):
            yield row | empty | values[row["block"]].get(row["participant"], {})

    return replace(table, rows=rows, columns=(*table.columns, *added.values()))
