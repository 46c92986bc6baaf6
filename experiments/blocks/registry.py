"""Finding the task that a block runs. The setting TASKS lists the installed ones."""

from functools import cache

from django.conf import settings
from django.utils.module_loading import import_string

from experiments.blocks.task import Task
from experiments.models import Block, Study
from groundwork.errors import Refused, quoted


@cache
def installed_tasks() -> dict[str, type[Task]]:
    return {name: import_string(path) for name, path in settings.TASKS.items()}


def task_class(name: str) -> type[Task]:
    if name not in installed_tasks():
        raise Refused(f"The task {quoted(name)} is not installed. Install its package again.")
    return installed_tasks()[name]


def task_of(block: Block) -> Task:
    return task_class(block.task)(block)


def tasks_of(study: Study) -> list[Task]:
    """Of the blocks that people go through, in order."""
    return [task_of(block) for block in study.blocks.filter(skip=False)]


def conditions_of(study: Study) -> list[str]:
    """The study's arms. There are none if everybody judges different things in different blocks."""
    asked = {tuple(task.conditions) for task in tasks_of(study)} - {()}
    between_people = [conditions for conditions in asked if len(conditions) > 1]
    if between_people:
        return list(between_people[0])
    return list(asked.pop()) if len(asked) == 1 else []
