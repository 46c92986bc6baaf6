"""The tables of a study's export: those of its tasks, and those that every study has."""

from analysis.export.tables import money, people
from analysis.export.tables.arms import with_arms
from analysis.export.tables.exclusions import with_excluded, with_exclusions
from analysis.export.tables.merging import (
    merged,
    with_each_blocks_person_columns,
    with_person_columns,
)
from analysis.export.tables.study import HISTORY, PREDICTIONS
from experiments.blocks.registry import installed_tasks, task_of
from experiments.blocks.tables import Table
from experiments.blocks.task import Task
from experiments.models import Study
from groundwork.errors import Refused

_COMMON = (
    people.PARTICIPANTS,
    PREDICTIONS,
    people.PASSAGES,
    people.STEPS,
    people.EVENTS,
    people.QUALITY_FLAGS,
    people.DEMOGRAPHICS,
    money.LEDGER,
    money.PAYMENTS,
    HISTORY,
)


def tables_of(study: Study) -> dict[str, Table]:
    """By name. Read their rows within `one_snapshot`, since most take several queries."""
    tasks = [task_of(block) for block in study.blocks.order_by("skip", "order")]
    _require_free_names(tasks)
    main_first = sorted(tasks, key=lambda task: not task.is_main)
    by_name = merged(main_first) | {table.name: table for table in _COMMON}
    by_name["passages"] = with_each_blocks_person_columns(people.PASSAGES, tasks)
    flagged_judgements, exclusions = with_exclusions(by_name.pop("judgements", None))
    tables = [flagged_judgements, exclusions] if flagged_judgements else [exclusions]
    for table in by_name.values():
        if table.describes_people:
            table = with_person_columns(table, tasks)
        tables.append(with_excluded(table) if table.whose else table)
    finished = {table.name: table for table in tables}
    return finished | {"participants": with_arms(finished["participants"], study)}


def _require_free_names(tasks: list[Task]) -> None:
    taken = {"exclusions", "codebook", people.RECRUITER_IDS.name}
    taken.update(table.name for table in _COMMON)
    for task in tasks:
        for table in task.tables:
            if table.name in taken:
                raise Refused(
                    f"The task {task.block.task} has a table named {table.name}, which is one of "
                    "Firstplay's own. Give it another name."
                )


def table_names() -> list[str]:
    """Of all the tables that any study can have."""
    of_tasks = [table for task in installed_tasks().values() for table in task.tables]
    return sorted({"exclusions", *(table.name for table in [*of_tasks, *_COMMON])})
