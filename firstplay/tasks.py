"""What a task in another package is written with. See docs/tasks.md."""

from experiments.blocks import settings
from experiments.blocks.answers import read
from experiments.blocks.games import deal_trials
from experiments.blocks.model_tables import model_table
from experiments.blocks.tables import Column
from experiments.blocks.task import Games, Screen, Task, Verdict
from experiments.blocks.texts import page_html
from experiments.judging.screens import show_game
from experiments.models import Step

__all__ = [
    "Column",
    "Games",
    "Screen",
    "Step",
    "Task",
    "Verdict",
    "deal_trials",
    "model_table",
    "page_html",
    "read",
    "settings",
    "show_game",
]
