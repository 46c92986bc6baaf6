"""What is known of a game, or can be simulated in a moment."""

import math
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, NamedTuple

import numpy as np
from django.core.cache import cache
from django.db.models import Avg, Count, Exists, F, OuterRef, QuerySet

from analysis.results.by_game import judgements_by
from experiments.models import Judgement, Participant, Study
from games import Rules, format_code
from modeling import Agent, FunnessFeatures, IntuitiveGamer, RandomGamer, Simulations
from modeling.funness import GAMES_AGAINST_RANDOM
from modeling.simulation import DEFAULT_POOL_SIZE, simulate_within

_SECONDS = 0.4  # for one pool
_FEWEST = 10  # games in a pool
_Z = 1.96


class Interval(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Profile:
    """The Intuitive Gamer's view of a game. Where time allows, it equals a study's at seed 0."""

    games: Simulations
    features: FunnessFeatures


def known_profile(rules: Rules) -> Profile | None:
    return cache.get(_key(rules))  # type: ignore[no-any-return]


def profile_of(rules: Rules) -> Profile:
    profile = known_profile(rules)
    if profile:
        return profile
    gamer = IntuitiveGamer()
    random = RandomGamer()
    games = simulate_within(_SECONDS, rules, gamer, gamer, DEFAULT_POOL_SIZE)
    as_first = simulate_within(_SECONDS / 3, rules, gamer, random, GAMES_AGAINST_RANDOM)
    as_second = simulate_within(_SECONDS / 3, rules, random, gamer, GAMES_AGAINST_RANDOM)
    profile = Profile(games, FunnessFeatures.of(games, as_first, as_second))
    cache.set(_key(rules), profile, timeout=None)
    return profile


def _key(rules: Rules) -> str:
    return f"profile:{sha256(format_code(rules).encode()).hexdigest()}"  # keys take no spaces


def self_play(rules: Rules, agent: Agent) -> Simulations | None:
    """None if the agent is too slow to play a handful of games."""
    if agent == IntuitiveGamer():
        return profile_of(rules).games
    if _FEWEST * agent.effort(rules) > _SECONDS:
        return None
    return simulate_within(_SECONDS, rules, agent, agent, DEFAULT_POOL_SIZE)


def percent_of(count: int, n: int) -> Interval:
    """Wilson's 95% interval."""
    middle = (count + _Z**2 / 2) / (n + _Z**2)
    half = _Z * math.sqrt(count * (n - count) / n + _Z**2 / 4) / (n + _Z**2)
    return Interval(100 * count / n, 100 * max(0, middle - half), 100 * min(1, middle + half))


def payoff_of(games: Simulations) -> Interval:
    """A win and a loss are added, so that the interval has a width if all games ended alike."""
    half = _Z * float(np.append(games.outcomes, [1, -1]).std(ddof=1)) / math.sqrt(len(games))
    return Interval(games.payoff, max(-1, games.payoff - half), min(1, games.payoff + half))


def length_of(games: Simulations) -> Interval:
    from scipy.special import stdtrit

    half = stdtrit(len(games) - 1, 0.975) * games.lengths.std(ddof=1) / math.sqrt(len(games))
    return Interval(games.mean_length, max(1, games.mean_length - half), games.mean_length + half)


def mean_judgements(studies: QuerySet[Study], codes: list[str], *by: str) -> Any:
    """People's first in each block, for each game and whatever else `by` names."""
    earlier = Judgement.objects.filter(
        trial__participant=OuterRef("trial__participant"),
        trial__block=OuterRef("trial__block"),
        trial__game=OuterRef("trial__game"),
        trial__round__lt=OuterRef("trial__round"),
    )
    given = judgements_by(Participant.Kind.HUMAN, studies).filter(trial__game__code__in=codes)
    return (
        given.exclude(Exists(earlier))
        .values(*by, code=F("trial__game__code"))
        .annotate(
            outcomes=Count("win"),
            mean_win=Avg("win"),
            mean_draw=Avg("draw"),
            payoff=Avg((100 - F("draw")) * (2 * F("win") - 100)) / 10_000.0,
            ratings=Count("fun"),
            mean_fun=Avg("fun"),
        )
        .order_by(*by)
    )
