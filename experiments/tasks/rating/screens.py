from experiments.blocks.registry import task_of
from experiments.blocks.task import Json, Screen, block_of
from experiments.blocks.texts import page_html
from experiments.judging.screens import ask_judgement, save_judgement, show_trial
from experiments.models import Step
from experiments.tasks.rating.scratchpad import show_scratchpad


def _show_instructions(step: Step) -> Json:
    html = task_of(block_of(step)).instructions_html(step.participant)
    return {"html": html, "scratchpad": show_scratchpad(step)}


def _show_think(step: Step) -> Json:
    assert step.trial
    html = page_html(block_of(step), f"think.{step.trial.condition}")
    return show_trial(step) | {"html": html, "scratchpad": show_scratchpad(step)}


def _show_rate(step: Step) -> Json:
    return show_trial(step) | ask_judgement(step)


SCREENS = {
    "instructions": Screen(_show_instructions),
    "think": Screen(_show_think),
    "rate": Screen(_show_rate, save_judgement),
}
