"""A participant's steps follow their player.

The lobby and the pair never touch a participant, since that would lock two people at once.
They leave word in `Player.due`, for the participant's next request or the next sweep.
"""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from experiments.blocks.registry import task_of
from experiments.blocks.tallies import take_out_of_their_batch
from experiments.judging.task import BOTH
from experiments.models import Block, ExitReason, Participant, Step
from experiments.models.memory import remembering
from experiments.participation.exits import earn_exit, leave
from experiments.participation.passages import cut_short, reroute
from experiments.recruiting.ledger import owe
from experiments.tasks.play.lobby import enter_lobby
from experiments.tasks.play.models import Match, Pair, Player
from experiments.tasks.play.pairs import review_pair
from experiments.tasks.play.push import update_players
from experiments.tasks.play.settings import TO_THE_EXIT, settings_of
from experiments.tasks.play.steps import match_steps
from groundwork.queries import prepared

_PAIRED_HOLD = timedelta(days=1)  # a pair has its own rules for absence
_EXITS: dict[str, str] = {
    Pair.Ending.ABANDONED: ExitReason.PARTNER_LEFT,
    Pair.Ending.STOPPED: ExitReason.TECHNICAL_FAULT,
}


def follow(block: Block, participant: Participant) -> None:
    """The caller has locked the participant, and saves their version and their hold."""
    if participant.exit:
        pair_id = block.players.get(participant=participant).pair_id
        if pair_id:
            review_pair(pair_id)  # so that their partner hears of it at once
    [player] = _lock_player(block.pk, participant.pk)
    player.block = block
    player.participant = participant
    if player.due:
        if not participant.exit:
            _go(player)
        update_players([player], due="")
    in_lobby = _is_in_the_lobby(block, participant)
    if in_lobby and not player.lobby_until:
        enter_lobby(player)
    elif player.lobby_until and not in_lobby:  # they have withdrawn
        _pay_for_waiting(player)
        update_players([player], lobby_until=None)


@prepared
def _lock_player(block_id: int, participant_id: int) -> QuerySet[Player]:
    players = Player.objects.select_for_update(no_key=True)
    return players.filter(block=block_id, participant=participant_id)


def has_to_follow(block: Block, participant: Participant) -> bool:
    """Whether `follow` would do anything. Finding that out needs no lock."""
    due, lobby_until = block.players.values_list("due", "lobby_until").get(participant=participant)
    if participant.exit or due:
        return True
    return bool(lobby_until) != _is_in_the_lobby(block, participant)


def _is_in_the_lobby(block: Block, participant: Participant) -> bool:
    step = participant.current_step
    return bool(step and step.block_id == block.pk and step.name == "lobby")


def catch_up(player_id: int) -> None:
    """Follow without a request, which is no sign of life."""
    player = Player.objects.select_related("block__study").get(pk=player_id)
    if not player.due:  # a request of theirs, or another process, was first
        return
    block = player.block
    block.study = remembering(block.study)
    with transaction.atomic():
        people = Participant.objects.select_for_update(no_key=True)
        participant = people.get(pk=player.participant_id)
        participant.study = block.study
        take_out_of_their_batch(participant)
        follow(block, participant)
        participant.save(update_fields=["held_until", "version"])


def _go(player: Player) -> None:
    if player.due == Player.Due.INACTIVE:
        leave(player.participant, ExitReason.INACTIVE)
        return
    _pay_for_waiting(player)
    if player.due == Player.Due.MATCHES:
        _go_to_the_matches(player)
    elif player.due == Player.Due.LOBBY:
        _go_back_to_the_lobby(player)
    elif player.due == Player.Due.CUT_SHORT:
        assert player.pair
        _end_early(player, _EXITS[player.pair.ending])
    elif settings_of(player.block).if_cut_short == TO_THE_EXIT:
        cut_short(player.participant, player.block, ExitReason.NO_PARTNER)
        leave(player.participant, ExitReason.NO_PARTNER)
    else:
        _end_early(player, ExitReason.NO_PARTNER)


def _go_to_the_matches(player: Player) -> None:
    assert player.pair
    participant = player.participant
    participant.forget_levels()  # the lobby may have drawn some for the pair
    _keep_condition(player, player.pair.condition)
    participant.held_until = timezone.now() + _PAIRED_HOLD
    reroute(participant, player.block, match_steps(player))


def _go_back_to_the_lobby(player: Player) -> None:
    """Their partner did not show up. The steps that they saw stay, but no longer have a game."""
    participant = player.participant
    _end_the_paired_hold(participant)
    reroute(participant, player.block, [Step(name="lobby")])
    participant.steps.filter(block=player.block).update(trial=None)
    participant.trials.filter(block=player.block).delete()
    other_blocks = Block.objects.filter(pk__in=participant.trials.values("block"))
    if not any(len(task_of(block).conditions) > 1 for block in other_blocks):
        _keep_condition(player, "")  # no other block has used it, so any partner will do


def _end_early(player: Player, reason: str) -> None:
    """They still judge the matches that were played out."""
    participant = player.participant
    cut_short(participant, player.block, reason)
    if settings_of(player.block).if_cut_short == TO_THE_EXIT:
        earn_exit(participant, reason)
    _end_the_paired_hold(participant)
    unplayed = ["", Match.Ending.ABANDONMENT]
    played = participant.trials.filter(block=player.block)
    played = played.exclude(seating__match__ending__in=unplayed)
    reroute(participant, player.block, [Step(name="cut_short")], keep=list(played))


def _keep_condition(player: Player, condition: str) -> None:
    if settings_of(player.block).ask == BOTH:
        player.participant.condition = condition
        player.participant.save(update_fields=["condition"])


def _end_the_paired_hold(participant: Participant) -> None:
    participant.held_until = None
    participant.hold_place()


def _pay_for_waiting(player: Player) -> None:
    settings = settings_of(player.block)
    step = player.participant.steps.filter(finished_at=None).first()
    if step and step.name == "lobby" and step.started_at:
        waited = round((timezone.now() - step.started_at).total_seconds())
        seconds = min(waited, settings.lobby_seconds)
        owe(player.participant, f"lobby:{step.number}", settings.lobby_pay * seconds / 3600)
