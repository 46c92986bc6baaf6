"""Pairing. Whatever takes a player out of the lobby holds the study's lock, so one thing wins."""

from datetime import datetime, timedelta
from random import Random

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from experiments.design.lifecycle import require_runnable
from experiments.models import Participant, Study
from experiments.tasks.play.assignment import choose_cell
from experiments.tasks.play.models import Match, Pair, Player, PlayStudy
from experiments.tasks.play.presence import GONE_AFTER
from experiments.tasks.play.push import update_players
from experiments.tasks.play.uptime import up_since
from groundwork.errors import Refused

_WAIT_FOR_MODEL = timedelta(seconds=4)  # no person would be found at once


def waiting_in(study: Study) -> QuerySet[Player]:
    waiting = Player.objects.filter(participant__study=study, lobby_until__isnull=False)
    return waiting.select_related("participant").order_by("queued_at", "pk")


def enter_lobby(player: Player, study: PlayStudy) -> None:
    now = timezone.now()
    until = now + timedelta(seconds=study.lobby_seconds)
    update_players([player], queued_at=player.queued_at or now, lobby_until=until)


def run_lobby(study: PlayStudy) -> None:
    """Pair whoever can be paired, and let go of those who have waited long enough."""
    while _settle_one(study):
        pass


@transaction.atomic
def _settle_one(study: PlayStudy) -> bool:
    study.lock()
    if not study.sets.exists():  # a draft has been emptied while a preview waits
        return False
    now, since = timezone.now(), up_since()
    # Simulated participants pair up by themselves.
    waiting = list(waiting_in(study).exclude(participant__kind=Participant.Kind.SIMULATED))
    present = [player for player in waiting if _is_present(player, now)]
    for kind in Participant.Kind.values:
        line = [one for one in present if one.participant.kind == kind and not one.meets_model]
        if len(line) >= 2:
            form_pair(study, line[:2])
            return True
    for player in present:
        if player.meets_model and player.queued_at and player.queued_at + _WAIT_FOR_MODEL <= now:
            form_pair(study, [player])
            return True
    # After downtime, everybody first gets a moment to reconnect.
    for player in waiting if since + GONE_AFTER <= now else []:
        if player.lobby_until and player.lobby_until <= now:
            _time_out(study, player, since=since)
            return True
    return False


def _is_present(player: Player, now: datetime) -> bool:
    return bool(player.connected and player.seen_at and player.seen_at > now - GONE_AFTER)


def _time_out(study: PlayStudy, player: Player, *, since: datetime) -> None:
    away = timezone.now() - max(player.seen_at or since, since)
    left = away.total_seconds() > study.grace_seconds  # only waiting is paid
    if not left and study.opponents == PlayStudy.Opponents.FALLBACK:
        form_pair(study, [player])
        return
    due = Player.Due.INACTIVE if left else Player.Due.NO_PARTNER
    update_players([player], lobby_until=None, due=due)


@transaction.atomic
def meet_model(player_id: int) -> None:
    """Let a researcher preview the study alone."""
    study = PlayStudy.objects.get(participants__player=player_id)
    study.lock()
    require_runnable(study)
    previews = waiting_in(study).filter(participant__kind=Participant.Kind.PREVIEW)
    if not (player := previews.filter(pk=player_id).first()):
        raise Refused("Only a preview that is in the lobby can ask for the model.")
    form_pair(study, [player])


def form_pair(study: PlayStudy, players: list[Player]) -> Pair:
    """Pair two waiting players, or one with the model, in a study that the caller has locked."""
    first, now, alone = players[0].participant, timezone.now(), len(players) == 1
    earlier = study.pairs.filter(kind=first.kind).count()
    rng = Random(f"{study.seed}|pair|{first.kind}|{earlier}")
    condition, game_set = choose_cell(study, first, against_model=alone, rng=rng)
    pair = study.pairs.create(
        kind=first.kind,
        model_agent=study.opponent_agent if alone else "",
        condition=condition,
        game_set=game_set,
        formed_at=now,
        check_at=None if first.kind == Participant.Kind.SIMULATED else now,
    )
    games = game_set.all_games
    rng.shuffle(games)
    matches = []
    for number, game in enumerate(games, 1):
        one, other = rng.sample([*players, None][:2], 2)
        matches.append(Match(pair=pair, number=number, game=game, first=one, second=other))
    Match.objects.bulk_create(matches)
    for side, player in enumerate(players, 1):
        update_players([player], pair=pair, side=side, lobby_until=None, due=Player.Due.MATCHES)
    return pair
