"""What a task in another package is written with. See docs/tasks.md."""

from experiments.blocks import settings
from experiments.blocks.answers import read
from experiments.blocks.games import deal_trials
from experiments.blocks.model_tables import block_table, model_table, trial_table
from experiments.blocks.positions import draw_position, show_position
from experiments.blocks.rows import rows_setting
from experiments.blocks.tables import Column
from experiments.blocks.task import Games, Screen, Task, Verdict
from experiments.blocks.texts import page_html
from experiments.judging.screens import show_game
from experiments.models import Step
from experiments.participation.simulated import draw_agent
from experiments.predictions.positions import PositionsTask
from experiments.recruiting.bonuses import pay_bonus
from experiments.tasks.rating.scratchpad import ScratchpadTask, show_scratchpad
from experiments.tasks.rating.tables import SCRATCHPAD_EVENTS
from experiments.tasks.rating.wording import SCRATCHPAD_LABELS
from games.position import read_cells

__all__ = [
    "SCRATCHPAD_EVENTS",
    "SCRATCHPAD_LABELS",
    "Column",
    "Games",
    "PositionsTask",
    "ScratchpadTask",
    "Screen",
    "Step",
    "Task",
    "Verdict",
    "block_table",
    "deal_trials",
    "draw_agent",
    "draw_position",
    "model_table",
    "page_html",
    "pay_bonus",
    "read",
    "read_cells",
    "rows_setting",
    "settings",
    "show_game",
    "show_position",
    "show_scratchpad",
    "trial_table",
]
