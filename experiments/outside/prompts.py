"""A study's rules and questions as prompts for a language model, in the study's own words."""

from django.utils.translation import gettext

from experiments.blocks.answers import SLIDERS
from experiments.blocks.factors import combinations
from experiments.blocks.registry import task_of
from experiments.blocks.texts import (
    all_texts,
    exceptions_in,
    placeholders_of,
    rule_text_in,
    texts_of,
    translated,
)
from experiments.judging.task import JudgingTask
from experiments.models import Study
from experiments.tasks.rating import wording
from experiments.tasks.rating.task import Rating
from groundwork.errors import InputError, quoted
from groundwork.languages.catalogues import speaking
from groundwork.languages.formats import fill

# A prompt has one game, and a model has neither a clock nor a scratchpad.
_FOR_A_MODEL = {"games": 1, "time_to_think": "", "board_to_use": ""}

Prompts = dict[tuple[str, str], str]  # by game code and condition


def prompts_of(study: Study, block_key: str = "", arm: str = "") -> Prompts:
    """Of all blocks and arms, or of those that are named. They must agree in their words."""
    reworded = dict(study.rule_texts.values_list("game", "text"))
    prompts: Prompts = {}
    for task in _judging_tasks(study, block_key, arm):
        for condition in task.conditions:
            instructions = _instructions(task, condition)
            questions = _questions(task, condition)
            for game in task.block.all_games:
                rules = reworded.get(game.pk) or rule_text_in(study, game.rules)
                text = "\n\n".join([instructions, rules, questions])
                if prompts.setdefault((game.code, condition), text) != text:
                    raise _worded_differently(study, game.code)
    if not prompts:
        where = f"The block {block_key}" if block_key else f"The study {study.slug}"
        raise InputError(f"{where} asks for no judgement of any game.")
    return prompts


def _arms(study: Study) -> dict[str, dict[str, str]]:
    return {"/".join(levels.values()): levels for levels in combinations(study.levels_by_factor)}


def _judging_tasks(study: Study, block_key: str, arm: str) -> list[JudgingTask]:
    blocks = {block.key: block for block in study.blocks_in_use}
    arms = _arms(study)
    for what, chosen, known in (("block", block_key, blocks), ("arm", arm, arms)):
        if chosen and chosen not in known:
            names = ", ".join(known) or "none"
            raise InputError(f"{study.slug} has no {what} {quoted(chosen)}. Its {what}s: {names}.")
    tasks = []
    for block in [blocks[block_key]] if block_key else blocks.values():
        for levels in [arms[arm]] if arm else arms.values():
            task = task_of(block.as_in(levels))
            if isinstance(task, JudgingTask) and not task.block.skip:
                tasks.append(task)
    return tasks


def _worded_differently(study: Study, game: str) -> InputError:
    blocks = dict.fromkeys(task.block.key for task in _judging_tasks(study, "", ""))
    choices = f"--block ({', '.join(blocks)})"
    if study.levels_by_factor:
        choices += f" and --arm ({', '.join(_arms(study))})"
    return InputError(f"{study.slug} asks about {game} in several wordings. Choose by {choices}.")


def _instructions(task: JudgingTask, condition: str) -> str:
    """Those of playing and watching are about matches, so these tasks borrow a rating's."""
    language = task.study.language
    is_rating = isinstance(task, Rating)
    texts = all_texts(task.block) if is_rating else translated(wording.PAGES, language)
    values = placeholders_of(task.block) | _FOR_A_MODEL
    instructions = fill(texts[f"instructions.{condition}"], values, language).strip()
    return f"{instructions}\n\n{exceptions_in(task.block)}".strip()


def _questions(task: JudgingTask, condition: str) -> str:
    paragraphs = []
    for slider in SLIDERS[condition]:
        keys = [f"{slider}.{part}" for part in ("prompt", "low", "middle", "high")]
        question, low, middle, high = texts_of(task.block, keys).values()
        paragraphs.append(f'"{slider}": {question}\n0 = {low}\n50 = {middle}\n100 = {high}')
    with speaking(task.study.language):
        # Translators: a prompt for a language model
        request = gettext(
            "End your reply with JSON in this form, with a whole number from 0 to 100 for each N:"
        )
    form = ", ".join(f'"{slider}": N' for slider in SLIDERS[condition])
    return "\n\n".join([*paragraphs, f"{request}\n{{{form}}}"])
