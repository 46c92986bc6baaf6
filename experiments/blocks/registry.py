"""Finding the task that a block runs. The setting TASKS lists the installed ones."""

from functools import cache
from importlib import import_module
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.exceptions import ImproperlyConfigured
from django.utils.translation import gettext

from experiments.blocks.settings import settings_in
from experiments.blocks.task import Task
from experiments.models import Block, Study
from experiments.models.steps import MAX_STEP_NAME
from groundwork.errors import Refused, quoted

_NAMES_IN_EVERY_BLOCK = (
    *("key", "task", "skip", "shuffle", "texts"),
    *("games", "anchors", "sets", "games_from"),
)


@cache
def installed_tasks() -> dict[str, type[Task]]:
    tasks = {name: _load(path) for name, path in settings.TASKS.items()}
    for name, task in tasks.items():
        _check(name, task)
    return tasks


def _load(path: str) -> Any:
    """Django's import_string would blame a missing class for an error inside the module."""
    module, _, name = path.rpartition(".")
    return getattr(import_module(module), name)


def _check(name: str, task: type[Task]) -> None:
    """A fault of another package shows at the start, and not in front of a participant."""
    faults = [f"it has no {part}" for part in ("title", "screens") if not hasattr(task, part)]
    for setting in settings_in(task.settings_class):
        if setting.name in _NAMES_IN_EVERY_BLOCK:
            faults.append(f"a setting cannot be named {setting.name}")
    for step_name in getattr(task, "screens", ()):
        if len(step_name) > MAX_STEP_NAME:
            faults.append(f"the step's name {step_name} is too long")
    if not finders.find(f"screens/{name}.js"):
        faults.append(f"its package has no static/screens/{name}.js")
    if faults:
        raise ImproperlyConfigured(f"The task {name} cannot be used: {'; '.join(faults)}.")


def task_class(name: str) -> type[Task]:
    if name not in installed_tasks():
        message = gettext("The task %(name)s is not installed. Install its package again.")
        raise Refused(message % {"name": quoted(name)})
    return installed_tasks()[name]


def task_of(block: Block) -> Task:
    return task_class(block.task)(block)


def tasks_of(study: Study) -> list[Task]:
    """Of the blocks that people go through, in order."""
    return [task_of(block) for block in study.blocks_in_use]


def comes_first(task: Task) -> bool:
    """Whether only pages, quizzes and the like come before the block."""
    others = [other for other in tasks_of(task.study) if other.is_main]
    return not any(may_precede(other.block, task.block) for other in others)


def may_precede(block: Block, other: Block) -> bool:
    is_shuffled_with = bool(block.shuffle) and block.shuffle == other.shuffle and block != other
    return block.order < other.order or is_shuffled_with
