"""What a task in another package is written with. See docs/tasks.md."""

from experiments.blocks import settings
from experiments.blocks.answers import read
from experiments.blocks.games import deal_trials
from experiments.blocks.tables import Column, Table, trial_table
from experiments.blocks.task import Games, Screen, Task, Verdict
from experiments.blocks.texts import page_html
from experiments.models import Step

__all__ = [
    "Column",
    "Games",
    "Screen",
    "Step",
    "Table",
    "Task",
    "Verdict",
    "deal_trials",
    "page_html",
    "read",
    "settings",
    "trial_table",
]
