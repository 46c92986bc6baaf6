"""The blocks of an exported study, and whose judgements may be analysed together."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

# By task, the tables that its analyses read. The blocks of other tasks are not analysed.
TABLES = {
    "rating": ("judgements",),
    "play": ("judgements", "matches", "moves", "draw_offers"),
    "watch": ("judgements", "stimuli", "suggestions"),
}
_EXPERIENCE = {"play": "playing", "watch": "watching"}
ZERO_SHOT = "zero-shot"


@dataclass(frozen=True)
class Block:
    """A rating, play or watch block."""

    study: str
    key: str
    task: str
    experience: tuple[str, ...]  # the tasks in which people have met matches when they judge
    first_of_task: bool = True
    alone: bool = True  # the study has no other block that is analysed

    @property
    def when(self) -> str:
        """When its judgements are made, in words."""
        if not self.experience:
            return ZERO_SHOT
        return "after " + " and ".join(_EXPERIENCE[task] for task in self.experience)


def blocks_of(settings: Mapping[str, Any]) -> list[Block]:
    """From study.json. An export that lists no blocks has one, of the study's kind."""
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
                experience=tuple(name for name in _EXPERIENCE if name in tasks_so_far),
                first_of_task=tasks_so_far.count(task) == 1,
                alone=len(analysed) == 1,
            )
        )
    return blocks


def group_blocks(blocks: Iterable[Block]) -> dict[str, list[Block]]:
    """Name each group of blocks whose judgements are pooled. No group has two of one study.

    The first block of a task is named by the task, and a later one by its task and key. Blocks
    of different studies share a group only if people come to them with the same experience. The
    shorter name then goes to the group with less of it.
    """
    groups: dict[str, list[Block]] = {}
    for block in sorted(blocks, key=lambda block: len(block.experience)):
        name = block.task if block.first_of_task else f"{block.task}_{block.key}"
        if name in groups and groups[name][0].experience != block.experience:
            name = f"{block.task}_{block.study}_{block.key}"
        groups.setdefault(name, []).append(block)
    named_by_task = {task: groups[task] for task in TABLES if task in groups}
    return named_by_task | groups
