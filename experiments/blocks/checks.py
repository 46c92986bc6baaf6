"""Whether a study can run."""

from collections.abc import Iterable

from experiments.blocks.registry import task_of, tasks_of
from experiments.blocks.task import Task
from experiments.models import Block, Study
from groundwork.errors import Refused


def problems_in(task: Task) -> list[str]:
    block = task.block
    source = block.games_from
    if source and source.order >= block.order:
        return [f"It takes its games from “{source}”, which must come before it."]
    if source and source.skip:
        return [f"It takes its games from “{source}”, which is left out."]
    return task.problems()


def problems_of(study: Study) -> list[str]:
    tasks = tasks_of(study)
    if not tasks:
        return ["It has no blocks. Add one under Design."]
    return [line for task in tasks for line in naming(task.block, problems_in(task))]


def naming(block: Block, sentences: Iterable[str]) -> list[str]:
    return [f"Block “{block}”: {sentence}" for sentence in sentences]


def require_runnable(study: Study) -> None:
    _require_own_design(study)
    problems = problems_of(study)
    if problems:
        raise Refused(f"The study cannot run. {' '.join(problems)}")


def require_runnable_block(block: Block) -> None:
    _require_own_design(block.study)
    problems = problems_in(task_of(block))
    if problems:
        raise Refused(f"The block cannot run. {' '.join(problems)}")


def _require_own_design(study: Study) -> None:
    if study.citation:
        raise Refused("An imported study takes no participants. Clone it to run it again.")
