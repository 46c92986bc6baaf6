"""Whether a play block's rounds and clock can run, and fit its texts."""

from experiments.blocks.games import games_each
from experiments.blocks.texts import all_texts
from experiments.models import Block
from experiments.tasks.play.move_clock import LEAST_SECONDS
from experiments.tasks.play.settings import MAX_MATCHES, Opponents, settings_of
from modeling.mixtures import parse_mixture


def round_problems(block: Block) -> list[str]:
    matches = games_each(block) * settings_of(block).matches_a_game
    if matches <= MAX_MATCHES:
        return []
    return [f"A person would play {matches:,} matches, with practice. The most is {MAX_MATCHES}."]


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
