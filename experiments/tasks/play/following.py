"""A participant's steps follow their player.

The lobby and the pair never touch a participant, since that would lock two people at once.
They leave word in `Player.due`, for the participant's next request or the next sweep.
"""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from experiments.blocks.texts import page_html
from experiments.blocks.trials import create_trials
from experiments.models import ExitReason, Participant, Step
from experiments.participation.exits import earn_exit, leave
from experiments.participation.flow import reroute
from experiments.recruiting.ledger import owe
from experiments.tasks.play.assignment import lobby_steps, match_steps
from experiments.tasks.play.lobby import enter_lobby
from experiments.tasks.play.models import Match, Pair, Player, PlayStudy
from experiments.tasks.play.pairs import review_pair
from experiments.tasks.play.push import update_players

_PAIRED_HOLD = timedelta(days=1)  # a pair has its own rules for absence
_EXITS: dict[str, str] = {
    Pair.Ending.ABANDONED: ExitReason.PARTNER_LEFT,
    Pair.Ending.STOPPED: ExitReason.TECHNICAL_FAULT,
}


def follow(participant: Participant) -> None:
    """The caller has locked the participant, and saves their version and their hold."""
    own = Player.objects.filter(participant=participant)
    if participant.exit and (pair_id := own.get().pair_id):
        review_pair(pair_id)
    player = own.select_for_update(no_key=True).get()
    if player.due:
        if not participant.exit:
            _go(participant, player)
        update_players([player], due="")
    step = participant.current_step
    in_lobby = bool(step and step.name == "lobby")
    if in_lobby != bool(player.lobby_until):
        if in_lobby:
            enter_lobby(player, participant.study.playstudy)
        else:
            _pay_for_waiting(participant, participant.study.playstudy)  # they have withdrawn
            update_players([player], lobby_until=None)


@transaction.atomic
def catch_up(participant_id: int) -> None:
    """Follow without a request, which is no sign of life."""
    participant = Participant.objects.select_for_update(no_key=True).get(pk=participant_id)
    follow(participant)
    participant.save(update_fields=["held_until", "version"])


def disclosure(participant: Participant) -> str:
    met_model = Pair.objects.filter(players__participant=participant).exclude(model_agent="")
    return page_html(participant.study, "model_disclosure") if met_model.exists() else ""


def _go(participant: Participant, player: Player) -> None:
    design = participant.study.playstudy
    if player.due != Player.Due.INACTIVE:
        _pay_for_waiting(participant, design)
    if player.due == Player.Due.MATCHES:
        assert player.pair
        participant.condition = player.pair.condition
        participant.held_until = timezone.now() + _PAIRED_HOLD
        participant.save(update_fields=["condition"])
        matches = player.pair.matches.select_related("game").order_by("number")
        trials = create_trials(participant, [match.game for match in matches])
        reroute(participant, match_steps(design, trials))
    elif player.due == Player.Due.LOBBY:
        participant.condition, participant.held_until = design.condition, None
        participant.hold_place()
        participant.save(update_fields=["condition"])
        reroute(participant, lobby_steps(design))
        participant.steps.update(trial=None)
        participant.trials.all().delete()
    elif player.due == Player.Due.SURVEY:
        assert player.pair
        earn_exit(participant, _EXITS[player.pair.ending])
        participant.held_until = None  # so that the idle minutes apply again
        participant.hold_place()
        played = player.pair.matches.exclude(ending__in=["", Match.Ending.ABANDONMENT])
        to_judge = participant.trials.filter(game__in=played.values("game"))
        reroute(participant, [Step(name="cut_short")], keep=list(to_judge))
    else:
        leave(participant, player.due)


def _pay_for_waiting(participant: Participant, design: PlayStudy) -> None:
    step = participant.steps.filter(finished_at=None).first()
    if step and step.name == "lobby" and step.started_at:
        seconds = min(
            round((timezone.now() - step.started_at).total_seconds()), design.lobby_seconds
        )
        owe(participant, f"lobby:{step.number}", design.lobby_pay * seconds / 3600)
