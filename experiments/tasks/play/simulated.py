"""What a simulated participant does in a play block."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random

from django.db import transaction

from experiments.blocks.task import Json
from experiments.judging.simulated import judge
from experiments.models import Block, Participant, Passage, Step
from experiments.participation.simulated import draw_agent
from experiments.tasks.play import opponent, referee
from experiments.tasks.play.chance import rng_at
from experiments.tasks.play.following import catch_up
from experiments.tasks.play.lobby import first_partners, form_pair, waiting_in
from experiments.tasks.play.models import Match
from experiments.tasks.play.pairs import review_pair
from experiments.tasks.play.steps import match_at
from groundwork.errors import Refused

# Chances at each turn, so that the pipeline sees every ending. They are no model of people.
_OFFER = 0.03
_SURRENDER = 0.005
_TIME_OUT = 0.02


def answer(step: Step, rng: Random) -> Json | None:
    if step.name == "lobby":
        return None
    if step.name == "play":
        return _play(step)
    if step.name == "rate" and step.trial:
        return judge(step, step.trial.game.rules, rng)
    return {"skill": rng.randint(0, 100)} if step.name == "skill" else {}


def pair_up(block: Block, party: Sequence[Participant]) -> None:
    """Once all who are coming are in the lobby. Whoever has no fitting partner meets the model."""
    if waiting_in(block).filter(participant__in=party).exists():  # or else they are in a match
        _pair_if_all_are_there(block, party)
    for player in block.players.filter(participant__in=party).exclude(due=""):
        catch_up(player.pk)


def _pair_if_all_are_there(block: Block, party: Sequence[Participant]) -> None:
    states = [Passage.State.WAITING, Passage.State.CURRENT]
    coming = block.passages.filter(participant__in=party, participant__exit="", state__in=states)
    with transaction.atomic():
        block.study.lock()
        waiting = list(waiting_in(block).filter(participant__in=party))
        if len(waiting) == coming.count():
            partners = first_partners([player for player in waiting if not player.meets_model])
            for players in [partners] if partners else [[player] for player in waiting]:
                form_pair(block, players)


def _play(step: Step) -> Json | None:
    match, seat = match_at(step)
    if match.ending:
        review_pair(match.pair_id)
        return {}
    if match.started_at:
        match.pair.study = step.participant.study  # which saves a query
        _play_out(step, match, seat)
    return None


def _play_out(step: Step, match: Match, own_seat: int) -> None:
    """Partners are of one party and have the same agent, so the first to come acts for both."""
    version = None
    while match.version != version:
        version = match.version
        for seat in (own_seat, 3 - own_seat):
            if match.player_id_at(seat):
                _take_turn(step, match, seat)
            else:
                opponent.take_turn(match.pk)
            match.refresh_from_db(fields=["version", "cells", "offer_count", "ending"])
            if match.ending:
                return


def _take_turn(step: Step, match: Match, seat: int) -> None:
    player = match.player_id_at(seat)
    is_to_move = match.seat_to_move == seat
    if is_to_move and _digress(match, player):
        return
    if is_to_move or match.offer_count:  # an offer may be waiting for their answer
        opponent.act(match, player, draw_agent(step, rng_at(match, "agent")))


def _digress(match: Match, player: int | None) -> bool:
    """Now and then, surrender, offer a draw or run out of time. Return whether it happened."""
    chance = rng_at(match, "digress").random()
    with suppress(Refused):
        if chance < _SURRENDER:
            referee.surrender(player, match=match.pk)
            return True
        if chance < _SURRENDER + _OFFER and not match.offer_count:
            referee.offer_draw(player, match=match.pk, number=1)
            return True
        if chance > 1 - _TIME_OUT and match.move_limit_seconds:
            referee.let_time_run_out(player, match=match.pk)
            return True
    return False
