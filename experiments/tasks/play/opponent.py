"""A model in a seat. It thinks outside any transaction, and then acts as a browser would."""

import math
from contextlib import suppress
from datetime import datetime, timedelta
from random import Random

import numpy as np
from django.db.models import Q, QuerySet
from django.utils import timezone

from experiments.blocks.factors import versions_of
from experiments.models import Block, Participant, Study
from experiments.participation.uptime import up_since
from experiments.tasks.play import capacity, referee
from experiments.tasks.play.chance import rng_at
from experiments.tasks.play.models import DrawOffer, Match, Pair
from experiments.tasks.play.rehearsal import rehearse
from experiments.tasks.play.settings import Opponents, settings_of
from groundwork.errors import Refused
from groundwork.queries import prepared
from modeling import Agent, IntuitiveGamer, simulate
from modeling.mixtures import parse_mixture

# Move times are log-normal. With this spread 99% are under 9 times the median, as people's were.
_SPREAD = 0.94
_MOST_SECONDS = 45
_SECONDS_TO_ACT = 1.5  # to be woken, to answer any offer and to think
_GAMES_IMAGINED = 40
TIME_LIMIT = timedelta(seconds=120)
_LONGEST_CLAIM = TIME_LIMIT / 4


def ready_agents() -> None:
    """Load the opponents of open studies in this process."""
    running = [Study.Status.OPEN, Study.Status.PAUSED]
    specs = set()
    for block in Block.objects.filter(task="play", skip=False, study__status__in=running):
        for version in versions_of(block):
            if version.settings.opponents != Opponents.PEOPLE:
                specs.update(version.settings.ladder)
    rehearse([agent for spec in specs for agent in parse_mixture(spec).weights])


def deadline(pair: Pair, match: Match) -> datetime | None:
    """When the model's move is overdue. If it is not its turn, the soonest that it could be."""
    if not pair.model_agent:
        return None
    if match.moved_at and match.seat_to_move == match.seat_of(None):
        return max(match.moved_at, up_since()) + TIME_LIMIT
    return timezone.now() + TIME_LIMIT


def due_matches() -> list[Match]:
    """Those whose model has paused for long enough. Whoever has waited longest comes first."""
    due_at = {match: _due_at(match) for match in _matches_with_a_model()}
    now = timezone.now()
    due = {match: moment for match, moment in due_at.items() if moment and moment <= now}
    return sorted(due, key=due.__getitem__)


@prepared
def _matches_with_a_model() -> QuerySet[Match]:
    matches = Match.objects.live().exclude(model_agent="")
    return matches.select_related("game", "pair").prefetch_related("pair__block")


def may_think_long(match: Match) -> bool:
    agents = parse_mixture(match.model_agent).weights
    return any(capacity.is_slow(agent, match.game.rules) for agent in agents)


def take_turn_alone(match_id: int) -> None:
    """Every web process finds the same matches due, and only one is to spend its time on each."""
    now = timezone.now()
    row = Match.objects.filter(pk=match_id)
    # A process that has died leaves its claim behind.
    lapsed = Q(thinking_since__lt=max(up_since(), now - _LONGEST_CLAIM))
    if not row.filter(Q(thinking_since=None) | lapsed).update(thinking_since=now):
        return
    try:
        due_at = _due_at(row.get())  # another process may have moved while this one was busy
        if due_at and due_at <= timezone.now():
            take_turn(match_id)
    finally:
        row.filter(thinking_since=now).update(thinking_since=None)


def take_turn(match_id: int) -> None:
    match = Match.objects.select_related("game", "pair__study").get(pk=match_id)
    act(match, None, parse_mixture(match.model_agent).draw(rng_at(match, "opponent")))


def act(match: Match, player: int | None, agent: Agent) -> None:
    """Answer an offer, or else move, if there is either to do."""
    seat = match.seat_of(player)
    rng = rng_at(match)
    with suppress(Refused):  # the opponent has surrendered meanwhile, or another process was first
        offer = _offer_to(match, seat)
        if offer:
            games = simulate(
                match.position, IntuitiveGamer(), n=_GAMES_IMAGINED, seed=rng.getrandbits(62)
            )
            ahead = games.payoff > 0 if seat == 1 else games.payoff < 0
            referee.answer_offer(player, match=match.pk, number=offer.number, accept=not ahead)
        elif not match.ending and match.seat_to_move == seat:
            generator = np.random.default_rng(rng.getrandbits(62))
            cell, _ = agent.choose(match.position, generator)
            referee.play_move(player, match=match.pk, number=len(match.cells) + 1, cell=cell)


def _offer_to(match: Match, seat: int) -> DrawOffer | None:
    offer = match.pending_offer
    return offer if offer and offer.seat != seat else None


def _due_at(match: Match) -> datetime | None:
    seat = match.seat_of(None)
    is_to_move = match.seat_to_move == seat
    offer = _offer_to(match, seat)
    since = match.moved_at if is_to_move else None
    if offer and not (is_to_move and match.move_limit_seconds):  # an offer stops no clock
        since = offer.offered_at
    return since + timedelta(seconds=_pause(match)) if since else None


def _pause(match: Match) -> float:
    """In seconds. A concealed model takes as long as a person might, and keeps to their limit."""
    if match.pair.kind == Participant.Kind.PREVIEW:  # which skips the waits
        return 0
    settings = settings_of(match.pair.block)
    longest = match.move_limit_seconds - _SECONDS_TO_ACT if match.move_limit_seconds else math.inf
    if settings.disclose_opponent:
        return min(settings.usual_pause, longest)
    spread = Random(f"{match.pk}|{match.version}").lognormvariate(0, _SPREAD)
    seconds = min(settings.model_move_seconds * spread, _MOST_SECONDS)
    return seconds % longest  # cutting it off would put many moves at the very same moment
