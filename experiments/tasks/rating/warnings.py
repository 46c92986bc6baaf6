"""Texts that are written out in full do not follow a rating block's settings."""

import re

from django.db.models import Q

from experiments.blocks.texts import all_texts
from experiments.judging.task import JudgingTask

_TELLS_OF_THE_LIMIT = re.compile(r"\{(time_to_think|think_limit_seconds)")


def untrue_texts(task: JudgingTask) -> list[str]:
    texts = all_texts(task.block)
    shown = task.conditions if task.settings.instructions else []
    pages = [texts[f"instructions.{condition}"] for condition in shown]
    found = []
    if task.settings.think_limit_seconds and not all(map(_TELLS_OF_THE_LIMIT.search, pages)):
        found.append("Its instructions may not tell of the limit. Use {time_to_think} in them.")
    if task.settings.scratchpad:
        return found
    word = texts["scratchpad.title"].lower()
    if any(word in page.lower() for page in pages):
        found.append("It has no scratchpad, but its instructions mention one. Use {board_to_use}.")
    mentions = Q(quiz_items__prompt__icontains=word) | Q(questions__prompt__icontains=word)
    for block in task.study.blocks.filter(mentions, skip=False).distinct():
        found.append(f"It has no scratchpad, but an item of “{block}” asks about one.")
    return found
