"""How many people a block's model opponents can serve at once, going by their agents' efforts."""

import math
import os
from statistics import fmean

from experiments.blocks.factors import combinations, factors_varying
from experiments.models import Block
from experiments.participation.places import places_in
from experiments.tasks.play.settings import Opponents, PlaySettings, settings_of
from games import Rules
from modeling import Agent
from modeling.agents.compiled import CompiledAgent
from modeling.mixtures import parse_mixture

THINKERS = min(2, os.cpu_count() or 1)  # threads for slow agents, in each web process
_PLENTY = 500  # people; with more, the rest of the server is the limit
_SLOW_SECONDS = 0.02
_PERSONS_SECONDS = 4.6  # for a move: the median in the paper's matches
_MOST_BUSY = 0.7  # beyond this share of the thinkers' time, a queue builds up


def is_slow(agent: Agent, rules: Rules) -> bool:
    """An agent of another package may be, whatever its effort says."""
    return not isinstance(agent, CompiledAgent) or _seconds_a_move(agent, rules) > _SLOW_SECONDS


def people_at_once(block: Block) -> int:
    """In the block, over all of its arms, since they share the thinkers."""
    boards = [game.rules for game in block.all_games if not game.rules.infinite]
    load = fmean(
        _load_of_a_person(settings, boards) if settings else 0 for settings in _arms(block)
    )
    if load * _PLENTY <= THINKERS * _MOST_BUSY:
        return _PLENTY
    return max(THINKERS, math.floor(THINKERS * _MOST_BUSY / load))


def notes(block: Block) -> list[str]:
    if not any(_arms(block)) or warnings(block):
        return []
    unknown = _agents_without_an_effort(block)
    if unknown:
        return [
            f"How many people the model opponent can serve at once is not known, because "
            f"{unknown[0]} does not state its effort. Time its moves in a preview."
        ]
    people = people_at_once(block)
    how_many = f"over {people}" if people == _PLENTY else f"about {people}"
    return [f"The model opponent can serve {how_many} people at once."]


def warnings(block: Block) -> list[str]:
    # A stand-in meets only the odd person out, unless people need partners with the same games.
    opponents = {settings.opponents for settings in _arms(block) if settings}
    if not opponents or (opponents == {Opponents.FALLBACK} and not block.games_from_id):
        return []
    people = people_at_once(block)
    places = places_in(block.study)
    if people == _PLENTY or 0 < places <= people or _agents_without_an_effort(block):
        return []
    study_has = f"{places:,} places" if places else "no limit on its places"
    return [
        f"The model opponent can serve about {people} people at once, and the study has "
        f"{study_has}. With more at once, its replies get slower for all of them. Have your "
        f"recruiter send at most {people} at a time, or choose a quicker agent or smaller boards."
    ]


def _arms(block: Block) -> list[PlaySettings | None]:
    """Each arm's settings, or None if it meets no model."""
    arms = []
    for levels in combinations(factors_varying(block)):
        version = block.as_in(levels)
        settings = settings_of(version)
        meets_a_model = not version.skip and settings.opponents != Opponents.PEOPLE
        arms.append(settings if meets_a_model else None)
    return arms


def _agents_without_an_effort(block: Block) -> list[Agent]:
    specs = [spec for settings in _arms(block) if settings for spec in settings.ladder]
    agents = [agent for spec in specs for agent in parse_mixture(spec).weights]
    return [agent for agent in agents if type(agent).effort is Agent.effort]


def _load_of_a_person(settings: PlaySettings, boards: list[Rules]) -> float:
    """The share of one thinker's time. Everybody may be at the slowest rung and game together."""
    thoughts = [_mean_thought(spec, rules) for spec in settings.ladder for rules in boards]
    thinking = max(thoughts, default=0)
    hurried = settings.move_limit_seconds / 2 or math.inf
    in_between = min(_PERSONS_SECONDS, hurried) + min(settings.usual_pause, hurried)
    share_with_the_model = 0.5 if settings.opponents == Opponents.BOTH else 1
    return share_with_the_model * thinking / (in_between + thinking)


def _mean_thought(spec: str, rules: Rules) -> float:
    weights = parse_mixture(spec).weights
    return fmean([_seconds_a_move(agent, rules) for agent in weights], list(weights.values()))


def _seconds_a_move(agent: Agent, rules: Rules) -> float:
    """An effort is for a whole game. A slow agent's move takes 2 to 8 times its effort a cell."""
    return 6 * agent.effort(rules) / rules.cells
