"""Whether a study can run."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

from experiments.blocks.factors import MAX_ARMS, arms_of, combinations, factors_varying, versions_of
from experiments.blocks.registry import task_of, tasks_of
from experiments.blocks.shuffling import shuffle_problems
from experiments.blocks.task import Task
from experiments.models import Block, Study
from experiments.models.block import Levels
from groundwork.errors import Refused
from groundwork.languages.catalogues import why_unusable
from modeling import Agent, BadAgent, parse_agent
from modeling.agents.base import require_to_know


def problems_in(task: Task) -> list[str]:
    block = task.block
    in_the_design = _lender_problems(block) or shuffle_problems(block) or _override_problems(task)
    if in_the_design:
        return in_the_design
    of_the_model = agent_problems([parse_agent(block.study.agent)], block)
    return of_the_model + _in_each_version(block, lambda version: version.problems())


def agent_problems(agents: Iterable[Agent], block: Block) -> list[str]:
    """For each agent that does not know all of the block's games, the first of those."""
    problems = []
    for agent in agents:
        try:
            for game in block.all_games:
                require_to_know(agent, game.rules)
        except BadAgent as error:
            problems.append(str(error))
    return problems


def warnings_in(task: Task) -> list[str]:
    return _in_each_version(task.block, lambda version: version.warnings())


def _in_each_version(block: Block, check: Callable[[Task], list[str]]) -> list[str]:
    """A sentence that is not true of every arm names those of which it is."""
    versions = versions_of(block)
    arms_by_sentence = defaultdict(list)
    for version in versions:
        for sentence in check(version):
            arms_by_sentence[sentence].append(_in_words(version.block.levels))
    return [
        sentence if len(arms) == len(versions) else f"With {', or with '.join(arms)}: {sentence}"
        for sentence, arms in arms_by_sentence.items()
    ]


def _in_words(levels: Levels) -> str:
    return " and ".join(f"{factor} “{name}”" for factor, name in levels.items())


def _lender_problems(block: Block) -> list[str]:
    source = block.games_from
    if not source:
        return []
    if source.order >= block.order:
        return [f"It takes its games from “{source}”, which must come before it."]
    if source.skip:
        return [f"It takes its games from “{source}”, which is left out."]
    for levels in combinations(factors_varying(source) | factors_varying(block)):
        if source.as_in(levels).skip and not block.as_in(levels).skip:
            return [
                f"It takes its games from “{source}”, which is left out with {_in_words(levels)}. "
                "Leave this block out there too."
            ]
    return []


def _override_problems(task: Task) -> list[str]:
    block = task.block
    versions = versions_of(block)
    if not versions:
        return ["Every arm leaves it out."]
    if any(version.own_factors != task.own_factors for version in versions):
        return ["A level cannot change a setting to or from “both”, which is a factor in itself."]
    taken = sorted(task.own_factors.keys() & block.study.levels_by_factor.keys())
    if taken:
        return [f"Its setting “both” makes a factor named “{taken[0]}”. Rename the study's own."]
    changers: dict[str, str] = {}
    for factor in factors_varying(block):
        for name in _changed_by(block, factor):
            if changers.setdefault(name, factor) != factor:
                return [f"The factors “{changers[name]}” and “{factor}” both change {name}."]
    return []


def _changed_by(block: Block, factor: str) -> list[str]:
    names = set()
    for changes in block.overrides[factor].values():
        names |= changes.keys() - {"skip", "texts"}
        names |= {f"the text {key}" for key in changes.get("texts", {})}
    return sorted(names)


def problems_of(study: Study, *, only: Collection[Block] | None = None) -> list[str]:
    """With `only`, the other blocks are taken to be sound."""
    # A block's problem may pass by itself, so only their absence is remembered.
    is_sound = study.frozen_at and study.recall("sound", lambda: not _problems_of_the_blocks(study))
    found = [] if is_sound else _problems_of_the_blocks(study, only)
    unusable = why_unusable(study.language)
    return [*found, f"Its language cannot be used. {unusable}"] if unusable else found


def _problems_of_the_blocks(study: Study, only: Collection[Block] | None = None) -> list[str]:
    tasks = tasks_of(study)
    if not tasks:
        return ["It has no blocks. Add one under Design."]
    in_doubt = [task for task in tasks if only is None or task.block in only]
    found = [line for task in in_doubt for line in naming(task.block, problems_in(task))]
    if study.factors and len(arms_of(study)) > MAX_ARMS:
        found.append(f"With its blocks' conditions, it has more than {MAX_ARMS} arms.")
    return found


def naming(block: Block, sentences: Iterable[str]) -> list[str]:
    return [f"Block “{block}”: {sentence}" for sentence in sentences]


def require_runnable(study: Study, *, only: Collection[Block] | None = None) -> None:
    _require_own_design(study)
    problems = problems_of(study, only=only)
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
