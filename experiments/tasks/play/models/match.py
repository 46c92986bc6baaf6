from django.db import models
from django.db.models import Q
from django.urls import reverse

from experiments.models import Participant, Trial
from experiments.tasks.play.models.pair import Pair, Player
from games import Position
from games.models import Game
from modeling.models import Distribution, Pool

_RUNNING = Q(ending="", started_at__isnull=False)


class MatchQuerySet(models.QuerySet["Match"]):
    def live(self) -> "MatchQuerySet":
        """Those that a person is playing now. Simulated participants keep their own time."""
        return self.filter(_RUNNING, pair__check_at__isnull=False).exclude(
            pair__kind=Participant.Kind.SIMULATED
        )

    def reached(self) -> "MatchQuerySet":
        """A pair's matches are all drawn at once, so a pair that ends early leaves some unused."""
        return self.exclude(started_at=None, ending="")

    def played_in_earnest(self) -> "MatchQuerySet":
        """Neither practice, nor with a piece that nobody chose."""
        return self.filter(practice=False).exclude(moves__timed_out=True)

    def spoilt_in(self, study_id: int) -> "MatchQuerySet":
        """Those with a player who has withdrawn, or was erased or excluded.

        It goes by the seats, since an imported person may have played in several pairs.
        """
        people = Participant.objects.filter(study=study_id)
        unusable = people.exclude(pk__in=people.usable())
        return self.filter(Q(first__participant__in=unusable) | Q(second__participant__in=unusable))


class Match(models.Model):
    class Ending(models.TextChoices):
        LINE = "line"
        FULL_BOARD = "full_board"
        SURRENDER = "surrender"
        AGREEMENT = "agreement"
        TIMEOUT = "timeout"
        ABANDONMENT = "abandonment"  # neither a win nor a draw

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="matches")
    number = models.PositiveSmallIntegerField(null=True)  # from 1; unknown in imported data
    game = models.ForeignKey(Game, models.PROTECT, related_name="+")
    round = models.PositiveSmallIntegerField(default=1)  # of this game for this pair, with practice
    practice = models.BooleanField(default=False)
    # The seats. A model's is empty.
    first = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    second = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    # The model in its seat, and that agent's place on a ladder, from 1. Both are set at the start.
    model_agent = models.CharField(max_length=200, blank=True)
    rung = models.PositiveSmallIntegerField(null=True)
    move_limit_seconds = models.PositiveSmallIntegerField(default=0)  # 0 is no clock

    version = models.PositiveIntegerField(default=0)  # of the snapshot; browsers ignore older ones
    # The moves again, and the offers' number, so that refereeing a move reads this row alone.
    cells = models.JSONField(default=list)
    offer_count = models.PositiveSmallIntegerField(default=0)
    started_at = models.DateTimeField(null=True)
    moved_at = models.DateTimeField(null=True)  # the last move, or the start
    thinking_since = models.DateTimeField(null=True)  # while a web process thinks for the model
    ending = models.CharField(max_length=20, choices=Ending, blank=True)
    winner = models.PositiveSmallIntegerField(null=True)  # a seat
    ended_at = models.DateTimeField(null=True)

    irregular = models.CharField(max_length=200, blank=True)  # flags of imported data, with spaces
    needs_job = models.BooleanField(default=False)  # it has ended, and no worker knows yet
    predicted_by = models.CharField(max_length=250, blank=True)  # the model settings, once done

    objects = MatchQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "matches"
        unique_together = [("pair", "game", "round"), ("pair", "number")]
        indexes = [
            models.Index(name="unqueued_matches", fields=["pair"], condition=Q(needs_job=True)),
            models.Index(name="running_matches", fields=["pair"], condition=_RUNNING),
        ]
        constraints = [
            models.CheckConstraint(
                name="won_by_line_surrender_or_timeout",
                condition=Q(winner=None) | Q(ending__in=["line", "surrender", "timeout"]),
            )
        ]

    def __str__(self) -> str:
        return f"Match {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("play:match", args=[self.pair.study.slug, self.pk])

    @property
    def position(self) -> Position:
        return self.position_after(len(self.cells))

    def position_after(self, pieces: int) -> Position:
        return Position.start(self.game.rules, self.cells[:pieces])

    @property
    def seat_to_move(self) -> int:
        return self.game.rules.seat_of_move(len(self.cells))

    @property
    def payoff(self) -> int | None:
        """Player 1's: 1, 0 or -1. A match that was not played out has none."""
        if self.ending in ("", self.Ending.ABANDONMENT):
            return None
        return {1: 1, None: 0, 2: -1}[self.winner]

    @property
    def model_opponent(self) -> str:
        """For a match that has not begun, the agent that the pair started with."""
        return self.model_agent or self.pair.model_agent

    def player_id_at(self, seat: int) -> int | None:
        return self.first_id if seat == 1 else self.second_id

    def seat_of(self, player_id: int | None) -> int:
        return 1 if self.first_id == player_id else 2

    def moves_of(self, seat: int) -> "list[Move]":
        rules = self.game.rules
        return [move for move in self.moves.all() if rules.seat_of_move(move.number - 1) == seat]

    @property
    def last_offer(self) -> "DrawOffer | None":
        return self.offers.filter(number=self.offer_count).first() if self.offer_count else None

    @property
    def pending_offer(self) -> "DrawOffer | None":
        offer = self.last_offer
        return offer if offer and offer.fate == DrawOffer.Fate.PENDING else None


class Seating(models.Model):
    """The match that a trial is about, and the participant's seat in it."""

    trial = models.OneToOneField(Trial, models.CASCADE, related_name="seating")
    match = models.ForeignKey(Match, models.CASCADE, related_name="+")
    seat = models.PositiveSmallIntegerField()  # 1 or 2

    def __str__(self) -> str:
        return f"Seat {self.seat} in {self.match}"


class Move(models.Model):
    """One piece."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="moves", db_index=False)
    number = models.PositiveSmallIntegerField()  # from 1
    cell = models.PositiveSmallIntegerField()
    played_at = models.DateTimeField(null=True)
    seconds = models.FloatField(null=True)  # since the piece before, or the start
    response_ms = models.PositiveIntegerField(null=True)  # by the browser's clock
    timed_out = models.BooleanField(default=False)  # it is a random piece, and nobody's choice
    # The model's view of the position before this piece.
    distribution = models.ForeignKey(Distribution, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["number"]
        unique_together = [("match", "number")]

    def __str__(self) -> str:
        return f"Move {self.number}"


class DrawOffer(models.Model):
    class Fate(models.TextChoices):
        PENDING = "pending"
        ACCEPTED = "accepted"
        DECLINED = "declined"
        LAPSED = "lapsed"  # its receiver moved
        OVERTAKEN = "overtaken"  # the match ended in another way

    match = models.ForeignKey(Match, models.CASCADE, related_name="offers")
    number = models.PositiveSmallIntegerField()  # from 1
    seat = models.PositiveSmallIntegerField()  # the sender's
    fate = models.CharField(max_length=20, choices=Fate, default=Fate.PENDING)
    offered_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)
    pieces_when_offered = models.PositiveSmallIntegerField()
    # What its receiver last saw while it was open: the sender may have moved meanwhile.
    pieces = models.PositiveSmallIntegerField()
    pool = models.ForeignKey(Pool, models.PROTECT, null=True, related_name="+")  # from `pieces` on

    class Meta:
        ordering = ["number"]
        unique_together = [("match", "number")]

    def __str__(self) -> str:
        return f"Offer {self.number}"
