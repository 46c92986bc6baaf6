"""What a task in another package is written with. See docs/tasks.md."""

from experiments.blocks import settings
from experiments.blocks.answers import read
from experiments.blocks.games import create_trials, inherited_games
from experiments.blocks.tables import BLOCK, GAME, PERSON, Column, Table, select
from experiments.blocks.task import Games, Screen, Task, Verdict
from experiments.blocks.texts import page_html
from experiments.models import Block, Participant, Step, Study, Trial

__all__ = [
    "BLOCK",
    "GAME",
    "PERSON",
    "Block",
    "Column",
    "Games",
    "Participant",
    "Screen",
    "Step",
    "Study",
    "Table",
    "Task",
    "Trial",
    "Verdict",
    "create_trials",
    "inherited_games",
    "page_html",
    "read",
    "select",
    "settings",
]
