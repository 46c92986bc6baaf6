import secrets
from datetime import timedelta
from typing import Any

from django.db import models
from django.db.models import Case, Exists, F, OuterRef, Q, Value, When
from django.urls import reverse
from django.utils import timezone

from experiments.models.choices import Condition, ExitReason
from experiments.models.study import Study
from games.models import Game

IN_PROGRESS, DROPPED_OUT = "in_progress", "dropped_out"


def new_token() -> str:
    return secrets.token_urlsafe(24)


class ParticipantQuerySet(models.QuerySet["Participant"]):
    def with_status(self) -> models.QuerySet[Any]:
        """Add `status`. Silence ends it without a write, so a person can still come back."""
        silent = Q(held_until__lt=timezone.now())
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

    def with_a_place(self) -> models.QuerySet[Any]:
        """Those who count towards the target. Whoever has judged all their games still does."""
        trial_steps = Step.objects.filter(participant=OuterRef("pk"), trial__isnull=False)
        judged_all = Exists(trial_steps) & ~Exists(trial_steps.filter(finished_at=None))
        placed = Q(status__in=[IN_PROGRESS, ExitReason.COMPLETED])
        placed |= Q(judged_all, status=DROPPED_OUT)
        return self.usable().with_status().filter(placed, earned_exit="")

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
    condition = models.CharField(max_length=20, choices=Condition)  # in live play, once paired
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

    objects = ParticipantQuerySet.as_manager()

    class Meta:
        unique_together = [("study", "pseudonym")]

    def __str__(self) -> str:
        return self.pseudonym

    @property
    def path(self) -> str:
        return reverse("participant", args=[self.token])

    @property
    def current_step(self) -> "Step | None":
        return None if self.exit else self.steps.filter(finished_at=None).first()

    @property
    def paid_as(self) -> str:
        """The exit whose code and pay they get; empty while that is open."""
        return self.earned_exit or self.exit

    def hold_place(self) -> None:
        """A longer hold stands."""
        until = timezone.now() + timedelta(minutes=self.study.idle_minutes)
        self.held_until = max(until, self.held_until or until)


class Identity(models.Model):
    """Who a participant is to the recruiter. It is kept apart from everything that is exported."""

    participant = models.OneToOneField(Participant, models.CASCADE, related_name="identity")
    study = models.ForeignKey(Study, models.CASCADE, related_name="identities")
    # The id without spaces or letter case. After erasure, a keyed hash of that is all there is.
    person_key = models.CharField(max_length=600)
    person_id = models.CharField(max_length=200)
    recruiter_study_id = models.CharField(max_length=200, blank=True)
    submission_id = models.CharField(max_length=200, blank=True)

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


class Trial(models.Model):
    """One person meeting one game."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="trials")
    game = models.ForeignKey(Game, models.PROTECT, related_name="+")
    number = models.PositiveSmallIntegerField(null=True)  # from 1; unknown in imported data
    rule_text = models.TextField()

    class Meta:
        unique_together = [("participant", "game")]

    def __str__(self) -> str:
        return str(self.game)


class Step(models.Model):
    """One screen. A participant's steps are laid out at consent, and finished in order."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="steps")
    number = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=20)
    trial = models.ForeignKey(Trial, models.CASCADE, null=True, related_name="steps")
    wait_seconds = models.PositiveIntegerField(default=0)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    response_ms = models.PositiveIntegerField(null=True)  # by the browser's clock

    class Meta:
        ordering = ["number"]
        unique_together = [("participant", "number")]

    def __str__(self) -> str:
        return f"{self.number}. {self.name}"

    @property
    def seconds_to_wait(self) -> float:
        waited = (timezone.now() - self.started_at).total_seconds() if self.started_at else 0
        return max(0.0, self.wait_seconds - max(0.0, waited))


class StepEvent(models.Model):
    """Something that happened during a step. Its key makes sending it twice harmless."""

    key = models.CharField(max_length=64)
    elapsed_ms = models.PositiveIntegerField(null=True)  # since the browser first showed the step
    received_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True
        ordering = ["pk"]
        unique_together = [("step", "key")]

    def __str__(self) -> str:
        return self.key


class Event(StepEvent):
    class Kind(models.TextChoices):
        HIDDEN = "hidden"
        VISIBLE = "visible"
        PASTE = "paste"
        TRANSLATED = "translated"  # by the browser
        RETURNED = "returned"  # by the recruiter's link
        RETURN_REFUSED = "return_refused"

    step = models.ForeignKey(Step, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=20, choices=Kind)
    field = models.CharField(max_length=64, blank=True)
    characters = models.PositiveIntegerField(null=True)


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
