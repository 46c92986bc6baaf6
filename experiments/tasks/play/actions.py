"""The messages that a player sends. A socket and HTTP both end up in `perform`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext

from experiments.blocks.answers import MAX_MS
from experiments.models import Passage
from experiments.participation.flow import find_participant
from experiments.tasks.play import lobby, pairs, referee
from experiments.tasks.play.models import Player
from groundwork.errors import InputError, Refused, quoted
from groundwork.queries import prepared

MAX_MESSAGE_BYTES = 1000

# Each type's function, and the whole numbers that it takes.
_ACTIONS: dict[str, tuple[Callable[..., None], tuple[str, ...]]] = {
    "move": (referee.play_move, ("match", "number", "cell")),
    "surrender": (referee.surrender, ("match",)),
    "offer": (referee.offer_draw, ("match", "number")),
    "accept": (partial(referee.answer_offer, accept=True), ("match", "number")),
    "decline": (partial(referee.answer_offer, accept=False), ("match", "number")),
    "here": (pairs.say_here, ()),
    "stop_waiting": (pairs.stop_waiting, ()),
    "meet_model": (lobby.meet_model, ()),
}


def find_player(token: str) -> Player:
    """Of the last play block that they have reached, or else of the first."""
    found = _players_of(token)
    if len(found) == 1:
        return found[0]
    participant = find_participant(token)
    # By their own order of blocks, which need not be the one in which their players were made.
    passages = Passage.objects.filter(participant=participant, block=OuterRef("block"))
    players = participant.players.order_by(Subquery(passages.values("number")))
    reached = passages.exclude(state=Passage.State.WAITING)
    player = players.filter(Exists(reached)).last() or players.first()
    if not player:
        raise Refused(gettext("This study has no live play."))
    return player


@prepared
def _players_of(token: str) -> QuerySet[Player]:
    theirs = Player.objects.filter(participant__token=token, participant__started_at__isnull=False)
    return theirs.select_related("participant__study")


def perform(player_id: int, message: Any) -> None:
    """Checked by hand, because a serializer would cost as much as the move itself."""
    kind = message.get("type") if isinstance(message, dict) else None
    if not isinstance(kind, str) or kind not in _ACTIONS:
        raise InputError(
            gettext("A message is an object whose type is one of: %(types)s.")
            % {"types": ", ".join(_ACTIONS)}
        )
    action, names = _ACTIONS[kind]
    if kind == "move" and "response_ms" in message:
        names += ("response_ms",)
    for name in names:
        value = message.get(name)
        if type(value) is not int or not 0 <= value <= MAX_MS:
            raise InputError(
                gettext("%(name)s must be a whole number from 0, not %(value)s.")
                % {"name": name, "value": quoted(value)}
            )
    action(player_id, **{name: message[name] for name in names})
