"""Pairing. Whatever takes a player out of the lobby holds the study's lock, so one thing wins."""

from datetime import datetime, timedelta
from random import Random
from typing import cast

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from experiments.blocks.checks import require_runnable_block
from experiments.blocks.factors import factors_varying
from experiments.blocks.games import inherited_games
from experiments.blocks.registry import task_of
from experiments.judging.task import JudgingTask
from experiments.models import Block, Participant
from experiments.participation.levels import draw_levels
from experiments.participation.uptime import up_since
from experiments.tasks.play.assignment import choose_cell, share_levels
from experiments.tasks.play.models import Pair, Player
from experiments.tasks.play.presence import GONE_AFTER
from experiments.tasks.play.push import update_players
from experiments.tasks.play.rounds import create_matches
from experiments.tasks.play.settings import Opponents, settings_of
from games.models import Game
from groundwork.errors import Refused

_WAIT_FOR_MODEL = timedelta(seconds=4)  # no person would be found at once
# A crowd is paired without queueing for the lock once a pair, and no move waits long for it.
_SETTLED_A_TRANSACTION = 4


def waiting_in(block: Block) -> QuerySet[Player]:
    waiting = block.players.filter(lobby_until__isnull=False)
    return waiting.select_related("participant").order_by("queued_at", "pk")


def enter_lobby(player: Player) -> None:
    now = timezone.now()
    until = now + timedelta(seconds=settings_of(player.block).lobby_seconds)
    update_players([player], queued_at=player.queued_at or now, lobby_until=until)


def run_lobby(block: Block) -> None:
    """Pair whoever can be paired, and let go of those who have waited long enough."""
    # Mostly there is nothing to do, and finding that out needs no lock.
    is_due = _next_to_settle(_line_in(block), timezone.now()) is not None
    while is_due:
        is_due = _settle_some(block)


@transaction.atomic
def _settle_some(block: Block) -> bool:
    """Return whether more may be due."""
    block.study.lock()
    if not (block.games_from_id or block.sets.exists()):  # emptied while a preview waits
        return False
    line = _line_in(block)
    now = timezone.now()
    for _ in range(_SETTLED_A_TRANSACTION):
        players = _next_to_settle(line, now)
        if not players:
            return False
        if len(players) == 2 or _may_meet_the_model(players[0], now):
            form_pair(block, players)
        else:
            _time_out(players[0])
        line = [player for player in line if player not in players]
    return True


def _line_in(block: Block) -> list[Player]:
    """Simulated participants pair up by themselves."""
    line = list(waiting_in(block).exclude(participant__kind=Participant.Kind.SIMULATED))
    for player in line:
        player.participant.study = block.study  # which saves a query for each
    return line


def _next_to_settle(line: list[Player], now: datetime) -> list[Player] | None:
    """Two partners, or else one who is due to meet the model or whose time is up."""
    present = [player for player in line if _is_present(player, now)]
    partners = first_partners([player for player in present if not player.meets_model])
    if partners:
        return partners
    for player in line:
        if _may_meet_the_model(player, now):
            return [player]
    overdue = [player for player in line if player.lobby_until and player.lobby_until <= now]
    # After downtime, everybody first gets a moment to reconnect.
    return overdue[:1] if overdue and up_since() + GONE_AFTER <= now else None


def first_partners(line: list[Player]) -> list[Player]:
    """The first two who can play each other, or nobody."""
    ahead: list[tuple[Player, list[Game]]] = []
    for player in line:
        games = _brought_games(player)
        for earlier, earlier_games in ahead:
            if games == earlier_games and _are_alike(earlier, player):
                return [earlier, player]
        ahead.append((player, games))
    return []


def _brought_games(player: Player) -> list[Game]:
    block = player.block
    return inherited_games(block, player.participant) if block.games_from_id else []


def _are_alike(first: Player, second: Player) -> bool:
    """Partners share their levels. Of two previews, the first one's hold."""
    kind = first.participant.kind
    if kind != second.participant.kind:
        return False
    return kind == Participant.Kind.PREVIEW or share_levels(first, second)


def _may_meet_the_model(player: Player, now: datetime) -> bool:
    if not (player.meets_model and _is_present(player, now)):
        return False
    if settings_of(player.block).disclose_opponent:
        return True
    return bool(player.queued_at and player.queued_at + _WAIT_FOR_MODEL <= now)


def _is_present(player: Player, now: datetime) -> bool:
    """Somebody who gives up their place at the recruiter may leave the page open."""
    held_until = player.participant.held_until
    if held_until and held_until <= now:
        return False
    return bool(player.connected and player.seen_at and player.seen_at > now - GONE_AFTER)


def _time_out(player: Player) -> None:
    since = up_since()
    settings = settings_of(player.block)
    away = timezone.now() - max(player.seen_at or since, since)
    left = away.total_seconds() > settings.grace_seconds  # only waiting is paid
    if not left and settings.opponents == Opponents.FALLBACK:
        form_pair(player.block, [player])
        return
    due = Player.Due.INACTIVE if left else Player.Due.NO_PARTNER
    update_players([player], lobby_until=None, due=due)


@transaction.atomic
def meet_model(player_id: int) -> None:
    """Let a researcher preview the block alone."""
    block = Block.objects.get(players=player_id)
    block.study.lock()
    require_runnable_block(block)
    previews = waiting_in(block).filter(participant__kind=Participant.Kind.PREVIEW)
    player = previews.filter(pk=player_id).first()
    if not player:
        raise Refused(gettext("Only a preview that is in the lobby can ask for the model."))
    form_pair(block, [player])


def form_pair(block: Block, players: list[Player]) -> Pair:
    """Pair two waiting players, or one with the model, in a study that the caller has locked."""
    study = block.study
    people = [player.participant for player in players]
    kind = people[0].kind
    earlier = study.pairs.filter(kind=kind).count()
    rng = Random(f"{study.seed}|pair|{kind}|{earlier}")
    levels = draw_levels(people, factors_varying(block))
    block = block.as_in(levels)
    condition, game_set = choose_cell(cast(JudgingTask, task_of(block)), people, rng)
    now = timezone.now()
    pair = block.pairs.create(
        study=study,
        kind=kind,
        model_agent=settings_of(block).ladder[0] if len(players) == 1 else "",
        condition=condition,
        levels=levels,
        game_set=game_set,
        formed_at=now,
        check_at=None if kind == Participant.Kind.SIMULATED else now,
    )
    if game_set:
        games = list(block.recall(f"games of set {game_set.pk}", lambda: game_set.all_games))
    else:
        games = _brought_games(players[0])
    rng.shuffle(games)
    create_matches(pair, players, games, rng)
    for side, player in enumerate(players, 1):
        update_players([player], pair=pair, side=side, lobby_until=None, due=Player.Due.MATCHES)
    return pair
