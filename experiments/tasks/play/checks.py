"""Whether a play block's rounds, pairs and clock can run, and fit its texts."""

from experiments.blocks.checks import agent_problems
from experiments.blocks.factors import combinations, factors_varying
from experiments.blocks.games import origin_of
from experiments.blocks.registry import task_of
from experiments.blocks.task import Task
from experiments.blocks.texts import all_texts
from experiments.models import Block
from experiments.participation.places import places_in
from experiments.tasks.play.move_clock import LEAST_SECONDS
from experiments.tasks.play.settings import MAX_MATCHES, Opponents, settings_of
from modeling.mixtures import parse_mixture


def most_games(block: Block) -> int:
    """That one person plays. An earlier block may give each arm another number."""
    return max((origin.games_each() for origin in _origins(block)), default=0)


def _origins(block: Block) -> list[Task]:
    """The block that names the games, in each arm that has this version of `block`."""
    origin = origin_of(block)
    origins = []
    for levels in combinations(factors_varying(origin) | factors_varying(block)):
        version = block.as_in(levels)
        if version.settings == block.settings and version.skip == block.skip:
            origins.append(task_of(origin.as_in(levels)))
    return origins


def pairing_problems(block: Block) -> list[str]:
    needs_partners = settings_of(block).opponents in (Opponents.PEOPLE, Opponents.BOTH)
    if not (needs_partners and block.games_from and any(map(_all_differ, _origins(block)))):
        return []
    return [
        "Nobody could be paired: no two people of an arm get the same games in "
        f"“{block.games_from}”. Use fewer games there, or more people."
    ]


def _all_differ(origin: Task) -> bool:
    """Games and sets are shared out evenly, so they are repeated only when all are used."""
    if origin.group_size() > 1:  # partners get the same games
        return False
    anchors = origin.block.anchors.count()
    to_share = len(origin.block.all_games) - anchors
    people = places_in(origin.study) // len(combinations(factors_varying(origin.block)))
    return 0 < people * (origin.games_each() - anchors) <= to_share


def round_problems(block: Block) -> list[str]:
    matches = most_games(block) * settings_of(block).matches_a_game
    if matches <= MAX_MATCHES:
        return []
    return [f"A person would play {matches:,} matches, with practice. The most is {MAX_MATCHES}."]


def opponent_problems(block: Block) -> list[str]:
    settings = settings_of(block)
    if settings.opponents == Opponents.PEOPLE:
        return []
    agents = [agent for spec in settings.ladder for agent in parse_mixture(spec).weights]
    return agent_problems(dict.fromkeys(agents), block)


def clock_problems(block: Block) -> list[str]:
    settings = settings_of(block)
    limit = settings.move_limit_seconds
    if not limit:
        return []
    if limit < LEAST_SECONDS:
        return [f"Nobody can meet a move limit under {LEAST_SECONDS} seconds."]
    if limit >= settings.patience_seconds:
        return [
            "The move limit must be shorter than the seconds before a waiting player may end "
            "the pair."
        ]
    if settings.opponents == Opponents.PEOPLE:
        return []
    return [
        f"The model opponent {spec} may think for longer than the move limit. Choose a quicker "
        "agent or a longer limit."
        for spec in settings.ladder
        if _longest_thought(spec, block) > limit - 1
    ]


def _longest_thought(spec: str, block: Block) -> float:
    """Roughly, in seconds. An effort is for a whole game, whose first moves take longest."""
    estimates = [
        20 * agent.effort(game.rules) / game.rules.cells
        for agent in parse_mixture(spec).weights
        for game in block.all_games
        if not game.rules.infinite
    ]
    return max(estimates, default=0)


def text_warnings(block: Block) -> list[str]:
    """The preset's instructions describe the paper's settings."""
    settings = settings_of(block)
    texts = all_texts(block)
    instructions = texts["instructions"] + texts["instructions.nothing"]
    untrue = []
    if settings.matches_a_game > 1:
        untrue.append("one match of each")
    if settings.move_limit_seconds:
        untrue.append("no clock")
    return [
        f"The instructions say “{words}”, which is not so. Reword them under the block's texts."
        for words in untrue
        if settings.instructions and words in instructions
    ]
