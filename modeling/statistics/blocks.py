"""The blocks of an exported study, and whose judgements may be analysed together."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

# By task, the tables that its analyses read. The blocks of other tasks are not analysed.
TABLES = {
    "rating": ("judgements",),
    "play": ("judgements", "matches", "moves", "draw_offers"),
    "watch": ("judgements", "stimuli", "suggestions"),
    "positions": ("position_answers", "position_moves"),
}
_EXPERIENCE = {"play": "playing", "watch": "watching", "positions": "seeing positions"}
ZERO_SHOT = "zero-shot"

Experience = tuple[str, ...]  # the tasks in which somebody has met matches when they judge


@dataclass(frozen=True)
class Block:
    """A rating, play, watch or positions block."""

    study: str
    key: str
    task: str
    experiences: tuple[Experience, ...]  # several if people's orders or arms differ; least first
    first_of_task: bool = True
    alone: bool = True  # the study has no other block that is analysed
    shuffle: str = ""

    @property
    def when(self) -> str:
        """When its judgements are made, in words."""
        if len(self.experiences) == 1:
            return in_words(self.experiences[0])
        return "by people with differing experience"


def experience_of(tasks: Iterable[str]) -> Experience:
    met = set(tasks)
    return tuple(task for task in _EXPERIENCE if task in met)


def in_words(experience: Experience) -> str:
    if not experience:
        return ZERO_SHOT
    return "after " + " and ".join(_EXPERIENCE[task] for task in experience)


def blocks_of(settings: Mapping[str, Any]) -> list[Block]:
    """From study.json, for somebody who has every block in the order listed.

    An export that lists no blocks has one, of the study's kind.
    """
    listed = settings.get("blocks", [{"key": settings["kind"], "task": settings["kind"]}])
    analysed = [block for block in listed if block["task"] in TABLES and not block.get("skip")]
    blocks = []
    tasks_so_far = []
    for block in analysed:
        task = block["task"]
        tasks_so_far.append(task)
        blocks.append(
            Block(
                study=settings["slug"],
                key=block["key"],
                task=task,
                experiences=(experience_of(tasks_so_far),),
                first_of_task=tasks_so_far.count(task) == 1,
                alone=len(analysed) == 1,
                shuffle=block.get("shuffle") or "",
            )
        )
    return blocks


def blocks_changed(factor: Mapping[str, Any]) -> set[str]:
    """The keys of those that any level changes, from one of the `factors` in study.json."""
    return {key for level in factor.values() for key in level or ()}


def experiences_in(
    passages: Iterable[Any], blocks: Iterable[Block]
) -> dict[str, dict[str, Experience]]:
    """By block and person, from the rows of passages.csv, which has each person's own order."""
    tasks = {block.key: block.task for block in blocks}
    met: dict[str, list[str]] = defaultdict(list)
    experiences: dict[str, dict[str, Experience]] = {key: {} for key in tasks}
    for passage in sorted(passages, key=lambda passage: passage.number):
        if passage.block in tasks and passage.state != "skipped":
            so_far = met[passage.participant]
            so_far.append(tasks[passage.block])
            experiences[passage.block][passage.participant] = experience_of(so_far)
    return experiences


def group_blocks(blocks: Iterable[Block]) -> dict[str, list[Block]]:
    """Name each group of blocks whose judgements are pooled. No group has two of one study.

    The first block of a task is named by the task, and a later one by its task and key. Blocks
    of different studies share a group only if people come to them with the same experience. The
    shorter name then goes to the group with less of it.
    """
    groups: dict[str, list[Block]] = {}
    for block in sorted(blocks, key=lambda block: len(block.experiences[-1])):
        name = block.task if block.first_of_task else f"{block.task}_{block.key}"
        if name in groups and groups[name][0].experiences != block.experiences:
            name = f"{block.task}_{block.study}_{block.key}"
        groups.setdefault(name, []).append(block)
    named_by_task = {task: groups[task] for task in TABLES if task in groups}
    return named_by_task | groups
