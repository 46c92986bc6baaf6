"""How long each player of a pair has been away, or has kept the other waiting."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Max
from django.utils import timezone

from experiments.models import Study
from experiments.models.memory import remembering
from experiments.tasks.play.models import Match, Pair, Player
from experiments.tasks.play.presence import reachable_since
from experiments.tasks.play.settings import PlaySettings, settings_of


@dataclass(frozen=True)
class Clocks:
    player: Player
    settings: PlaySettings
    idle_minutes: int
    now: datetime
    seen_at: datetime
    awaited_since: datetime | None  # None unless the pair is waiting for this player
    silent_since: datetime | None  # the same, unless random pieces are being played for them
    active_at: datetime

    @property
    def answer_by(self) -> datetime | None:
        """The deadline of "still there?", once that is being asked."""
        asking = self._asked_at <= self.now
        return _after(self._asked_at, self.settings.answer_seconds) if asking else None

    @property
    def has_stalled(self) -> bool:
        """Whether they have kept their partner waiting for so long that the partner may stop."""
        return self._patience_ends <= self.now

    @property
    def is_hurried(self) -> bool:
        return self._hurried_at <= self.now

    @property
    def is_absent(self) -> bool:
        silent = self.answer_by and self.answer_by <= self.now
        return bool(silent or self._grace_ends <= self.now)

    @property
    def idle_at(self) -> datetime:
        return _after(self.seen_at, 60 * self.idle_minutes)

    @property
    def next_check(self) -> datetime:
        """When the pair must next be reviewed.

        While a warning shows, this time is in the past, so every sweep reviews the pair. That is
        needed to take the warning down, because a move does not trigger a review.
        """
        soonest = min(self._asked_at, self._hurried_at)
        return soonest if self.player.connected else min(soonest, self._grace_ends)

    @property
    def _asked_at(self) -> datetime:
        since = max(self.silent_since or self.now, self.active_at)
        return _after(since, self.settings.silence_seconds)

    @property
    def _patience_ends(self) -> datetime:
        return _after(self.awaited_since or self.now, self.settings.patience_seconds)

    @property
    def _hurried_at(self) -> datetime:
        warning = min(self.settings.answer_seconds, self.settings.patience_seconds / 2)
        return _after(self._patience_ends, -warning)

    @property
    def _grace_ends(self) -> datetime:
        return _after(self.seen_at, self.settings.grace_seconds)


def read_clocks(pair: Pair, match: Match) -> list[Clocks]:
    """For a pair whose current match is `match`."""
    study = remembering(Study.objects.get(pk=pair.study_id))
    block = study.block_with(pair.block_id).as_in(pair.levels)
    idle_minutes = study.idle_minutes
    since = reachable_since(pair)
    players = list(pair.players.select_related("participant").order_by("side"))
    clocks = []
    for player in players:
        player.participant.study = study  # which saves a query
        awaited = _awaited_since(player, players, match, idle_minutes)
        silent = _missing_moves_since(player, match) or awaited
        step = player.participant.current_step
        free_at = step and step.started_at and _after(step.started_at, step.wait_seconds)
        clocks.append(
            Clocks(
                player,
                settings_of(block),
                idle_minutes,
                now=timezone.now(),
                seen_at=max(player.seen_at or since, since),
                awaited_since=awaited and max(awaited, since),
                silent_since=silent and max(silent, since),
                active_at=max(player.answered_at or since, free_at or since),
            )
        )
    return clocks


def _awaited_since(
    player: Player, players: list[Player], match: Match, idle_minutes: int
) -> datetime | None:
    if match.started_at:
        return match.moved_at if match.player_id_at(match.seat_to_move) == player.pk else None
    if player.ready_for == match.number:
        return None
    for other in players:
        if other.ready_for == match.number:
            return other.ready_at
    # Nobody is kept waiting, but two forgotten tabs must not hold their places for ever.
    ended = match.pair.matches.aggregate(last=Max("ended_at"))["last"] or match.pair.formed_at
    idle_at = _after(ended or timezone.now(), 60 * idle_minutes)
    return idle_at if idle_at <= timezone.now() else None


def _missing_moves_since(player: Player, match: Match) -> datetime | None:
    """Random pieces keep the match going, but are no sign of life."""
    if not match.move_limit_seconds:
        return None
    since = None
    for move in reversed(match.moves_of(match.seat_of(player.pk))):
        if not move.timed_out or not move.played_at:
            break
        since = _after(move.played_at, -(move.seconds or 0))
    return since


def _after(moment: datetime, seconds: float) -> datetime:
    return moment + timedelta(seconds=seconds)
