from django.db.models import Q

from experiments.models import Block, Participant
from experiments.tasks.play.models import DrawOffer, Match, Move, Pair, Player


def forget_times(block: Block, participant: Participant) -> None:
    """Their matches stay for their partner's sake, with how long each move took but not when."""
    player = block.players.filter(participant=participant).first()
    if not player:  # a preview of another block
        return
    matches = Match.objects.filter(Q(first=player) | Q(second=player))
    pairs = Pair.objects.filter(pk__in=matches.values("pair"))
    pairs.update(formed_at=None, resumed_at=None, ended_at=None)
    matches.update(started_at=None, moved_at=None, thinking_since=None, ended_at=None)
    Move.objects.filter(match__in=matches).update(played_at=None)
    DrawOffer.objects.filter(match__in=matches).update(offered_at=None, closed_at=None)
    Player.objects.filter(pk=player.pk).update(
        queued_at=None, ready_at=None, seen_at=None, answered_at=None, answer_by=None
    )
