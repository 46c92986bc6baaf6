import secrets
from collections.abc import Collection
from datetime import datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from django.apps import apps
from django.db import models
from django.db.models import Case, Exists, F, OuterRef, Q, Value, When
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone

from experiments.models.block import Block, Levels, sees_its_arm
from experiments.models.choices import Condition, ExitReason
from experiments.models.study import Study
from groundwork.queries import prepared

if TYPE_CHECKING:
    from experiments.models.steps import Step

Row = TypeVar("Row", bound="InAnArm")

IN_PROGRESS = "in_progress"
DROPPED_OUT = "dropped_out"
NO_BATCH_YET = 2**63 - 1  # after every batch
_HOLD_IS_FRESH = timedelta(seconds=10)


def new_token() -> str:
    return secrets.token_urlsafe(24)


class ParticipantQuerySet(models.QuerySet["Participant"]):
    def with_status(self, now: datetime | None = None) -> models.QuerySet[Any]:
        """Add `status`. Silence ends it without a write, so a person can still come back."""
        silent = Q(held_until__lt=now or timezone.now())
        return self.annotate(
            status=Case(
                When(~Q(exit=""), then=F("exit")),
                When(silent & ~Q(earned_exit=""), then=F("earned_exit")),
                When(silent, then=Value(DROPPED_OUT)),
                default=Value(IN_PROGRESS),
                output_field=models.CharField(),
            )
        )

    def usable(self) -> "ParticipantQuerySet":
        """Without those who withdrew or were erased, or whom a researcher has excluded."""
        stayed = self.filter(erased_at=None).exclude(exit=ExitReason.WITHDREW)
        return stayed.exclude(decision__verdict="exclude")

    def with_a_place(
        self, blocks: Collection[Block], now: datetime | None = None
    ) -> models.QuerySet[Any]:
        """Those who count towards the targets of these blocks.

        They are still on their way through them, or have finished them all, whatever came after.
        """
        passages = Passage.objects.filter(participant=OuterRef("pk"), block__in=blocks)
        finished_all = Exists(passages) & ~Exists(passages.exclude(state=Passage.State.FINISHED))
        on_course = Q(status__in=[IN_PROGRESS, ExitReason.COMPLETED], earned_exit="")
        cut_short = Exists(passages.exclude(cut_short=""))
        return self.usable().with_status(now).filter(~cut_short, on_course | finished_all)

    def with_levels(self, levels: Levels) -> "ParticipantQuerySet":
        people = self
        for factor, name in levels.items():
            people = people.filter(drawn_levels__factor=factor, drawn_levels__name=name)
        return people

    def paid_as(self, reason: str) -> "ParticipantQuerySet":
        return self.filter(Q(earned_exit=reason) | Q(earned_exit="", exit=reason))


class Participant(models.Model):
    class Kind(models.TextChoices):
        HUMAN = "human"
        PREVIEW = "preview"
        SIMULATED = "simulated"

    study = models.ForeignKey(Study, models.PROTECT, related_name="participants")
    pseudonym = models.CharField(max_length=64)
    kind = models.CharField(max_length=20, choices=Kind)
    agent = models.CharField(max_length=200, blank=True)  # of a simulated participant
    # What they judge. It is empty until a block needs it.
    condition = models.CharField(max_length=20, choices=Condition)
    token = models.CharField(max_length=64, unique=True, default=new_token)
    join_key = models.CharField(max_length=64, unique=True, default=new_token)
    consent_text = models.TextField(blank=True)
    version = models.PositiveIntegerField(default=0)  # of the snapshot; browsers ignore older ones
    started_at = models.DateTimeField(null=True)  # imported people have no times
    held_until = models.DateTimeField(null=True)
    exit = models.CharField(max_length=20, choices=ExitReason, blank=True)
    # Set when the task ends early through no fault of theirs. However they then leave, or if
    # they just close the tab, they are paid as for this exit.
    earned_exit = models.CharField(max_length=20, choices=ExitReason, blank=True)
    exited_at = models.DateTimeField(null=True)
    erased_at = models.DateTimeField(null=True)
    # People who have left are counted once, in batches. See blocks/tallies.py.
    batch = models.BigIntegerField(default=NO_BATCH_YET, editable=False)

    objects = ParticipantQuerySet.as_manager()

    class Meta:
        unique_together = [("study", "pseudonym")]
        indexes = [models.Index(fields=["study", "kind", "batch"])]

    def __str__(self) -> str:
        return self.pseudonym

    def refresh_from_db(self, *args: Any, **kwargs: Any) -> None:
        self.forget_levels()
        super().refresh_from_db(*args, **kwargs)

    @cached_property
    def levels(self) -> dict[str, str]:
        """Those that have been drawn so far."""
        return dict(_levels(self.pk))

    def forget_levels(self) -> None:
        """They are read again when next needed."""
        vars(self).pop("levels", None)

    @property
    def path(self) -> str:
        return reverse("participant", args=[self.token])

    @property
    def current_step(self) -> "Step | None":
        return None if self.exit else self._first_of(_first_unfinished_step(self.pk))

    @property
    def steps_ahead(self) -> "models.QuerySet[Step]":
        return self.steps.filter(finished_at=None).select_related("trial__game")

    def step_numbered(self, number: int) -> "Step | None":
        return self._first_of(_step_numbered(self.pk, number))

    def _first_of(self, rows: list[Row]) -> Row | None:
        """The first row, which can then reach this participant and their study without a query."""
        if not rows:
            return None
        rows[0].participant = self
        return rows[0]

    @property
    def current_passage(self) -> "Passage | None":
        """The block that they are in, or were in when they left. There is none at the debrief."""
        return self._first_of(_current_passage(self.pk))

    @property
    def all_passages(self) -> "list[Passage]":
        """In their own order."""
        passages = _passages(self.pk)
        for passage in passages:
            passage.participant = self
        return passages

    @property
    def paid_as(self) -> str:
        """The exit whose code and pay they get; empty while that is open."""
        return self.earned_exit or self.exit

    @property
    def has_a_fresh_hold(self) -> bool:
        """Whether holding their place again would add only a few seconds."""
        until = timezone.now() + timedelta(minutes=self.study.idle_minutes)
        return bool(self.held_until and self.held_until > until - _HOLD_IS_FRESH)

    def hold_place(self) -> None:
        """For the study's idle minutes from now, unless the place is already held for longer."""
        until = timezone.now() + timedelta(minutes=self.study.idle_minutes)
        self.held_until = max(until, self.held_until or until)


class Level(models.Model):
    """A participant's level of one factor, or their order of some shuffled blocks.

    It is a row, so that the lobby can give one to both partners without locking either.
    """

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="drawn_levels")
    factor = models.CharField(max_length=50)
    name = models.CharField(max_length=500)

    survives_erasure = True  # it was drawn by chance, and says nothing of the person

    class Meta:
        unique_together = [("participant", "factor")]

    def __str__(self) -> str:
        return f"{self.factor}: {self.name}"


class LinkValue(models.Model):
    """What a participant's link gave for one of the study's `link_params`."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="link_values")
    name = models.CharField(max_length=50)
    value = models.CharField(max_length=200)

    class Meta:
        unique_together = [("participant", "name")]

    def __str__(self) -> str:
        return self.name


class InAnArm:
    """For a row that belongs to one participant."""

    participant: Any

    @property
    def levels(self) -> Levels:
        levels: Levels = self.participant.levels
        return levels


@sees_its_arm
class Passage(InAnArm, models.Model):
    """One participant's way through one block. Consent gives them one for each block."""

    class State(models.TextChoices):
        WAITING = "waiting"
        CURRENT = "current"
        FINISHED = "finished"
        SKIPPED = "skipped"  # their arm leaves the block out, or it had no step for them

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="passages")
    block = models.ForeignKey(Block, models.CASCADE, related_name="passages")
    number = models.PositiveSmallIntegerField()  # its place in their order, from 1
    minutes = models.FloatField(default=1)  # expected, which is its share of the progress line
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    cut_short = models.CharField(max_length=20, choices=ExitReason, blank=True)  # why, if it was
    # A block that differs by arm gives them their place and games only when it knows their arm.
    is_assigned = models.BooleanField(default=True)

    class Meta:
        ordering = ["number"]
        unique_together = [("participant", "block")]

    def __str__(self) -> str:
        return f"{self.number}. {self.block}"


def _steps_of(participant_id: int) -> "models.QuerySet[Step]":
    steps: models.QuerySet[Step] = apps.get_model("experiments.Step").objects
    return steps.filter(participant=participant_id).select_related("trial__game")


@prepared
def _first_unfinished_step(participant_id: int) -> "models.QuerySet[Step]":
    return _steps_of(participant_id).filter(finished_at=None)[:1]


@prepared
def _step_numbered(participant_id: int, number: int) -> "models.QuerySet[Step]":
    return _steps_of(participant_id).filter(number=number)


@prepared
def _passages(participant_id: int) -> models.QuerySet[Passage]:
    return Passage.objects.filter(participant=participant_id)


@prepared
def _current_passage(participant_id: int) -> models.QuerySet[Passage]:
    return Passage.objects.filter(participant=participant_id, state=Passage.State.CURRENT)


@prepared
def _levels(participant_id: int) -> models.QuerySet[Level, tuple[str, str]]:
    return Level.objects.filter(participant=participant_id).values_list("factor", "name")


class Identity(models.Model):
    """Who a participant is to the recruiter. It is kept apart from everything that is exported."""

    participant = models.OneToOneField(Participant, models.CASCADE, related_name="identity")
    study = models.ForeignKey(Study, models.CASCADE, related_name="identities")
    # The id without spaces or letter case. After erasure, a keyed hash of that is all there is.
    person_key = models.CharField(max_length=600)
    person_id = models.CharField(max_length=200)
    recruiter_study_id = models.CharField(max_length=200, blank=True)
    submission_id = models.CharField(max_length=200, blank=True)

    survives_erasure = True  # as a hash, which bars a second visit

    class Meta:
        verbose_name_plural = "recruiter identity"
        unique_together = [("study", "person_key")]
        permissions = [("see_recruiter_ids", "Can see recruiter ids")]

    def __str__(self) -> str:
        return self.person_id


class Decision(models.Model):
    """A researcher's word on one participant, which outranks the automatic flags."""

    class Verdict(models.TextChoices):
        EXCLUDE = "exclude", "Exclude from every analysis"
        KEEP = "keep", "Keep, whatever the automatic flags say"

    participant = models.OneToOneField(Participant, models.CASCADE, related_name="decision")
    verdict = models.CharField(max_length=10, choices=Verdict)
    note = models.CharField(max_length=500)

    def __str__(self) -> str:
        return f"{self.participant}: {self.verdict}"


@receiver([post_save, post_delete], sender=Decision)
def _count_again(instance: Decision, **_: Any) -> None:
    """Somebody who is excluded has no place."""
    instance.participant.study.revise()


class Demographic(models.Model):
    """One cell of the recruiter's demographics, in a column that a researcher has picked."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="demographics")
    name = models.CharField(max_length=200)
    value = models.CharField(max_length=1000)

    class Meta:
        unique_together = [("participant", "name")]

    def __str__(self) -> str:
        return self.name


class Turnaway(models.Model):
    """A visit that ended before consent. It is counted, and holds nothing of the visitor."""

    PAUSED = "paused"

    study = models.ForeignKey(Study, models.CASCADE, related_name="turnaways")
    key = models.CharField(max_length=64)  # random, so that a repeated request counts once
    reason = models.CharField(
        max_length=20, choices=[*ExitReason.choices, (PAUSED, "Study paused")]
    )

    class Meta:
        unique_together = [("study", "key")]

    def __str__(self) -> str:
        return self.reason
