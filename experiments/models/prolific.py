"""What is kept of a study's counterpart on Prolific."""

from django.conf import settings
from django.db import models

from experiments.models.participant import Participant
from experiments.models.study import Study
from groundwork.jobs.models import Job


class ProlificToken(models.Model):
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    encrypted = models.TextField()
    account = models.CharField(max_length=200)  # as Prolific names it

    def __str__(self) -> str:
        return self.account


class Listing(models.Model):
    """A study on Prolific, as it was last seen."""

    class Status(models.TextChoices):
        """Prolific has more, which pass by themselves."""

        DRAFT = "UNPUBLISHED"
        ACTIVE = "ACTIVE"
        PAUSED = "PAUSED"
        AWAITING_REVIEW = "AWAITING REVIEW"
        COMPLETED = "COMPLETED"

    study = models.OneToOneField(Study, models.CASCADE, related_name="listing")
    prolific_id = models.CharField(max_length=64)
    workspace_id = models.CharField(max_length=64)
    status = models.CharField(max_length=64)
    places = models.PositiveIntegerField()
    reward = models.PositiveIntegerField()  # in minor units
    link = models.TextField()
    asks_for_return = models.JSONField(default=dict)  # by completion code
    counts = models.JSONField(default=dict)  # of submissions, by status

    # The checks in the background run with this researcher's token.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    checked_at = models.DateTimeField(null=True)
    next_check_at = models.DateTimeField(null=True)
    problem = models.TextField(blank=True)  # why the last check failed
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return self.prolific_id

    @property
    def is_draft(self) -> bool:
        return self.status == self.Status.DRAFT

    @property
    def is_over(self) -> bool:
        return self.status in (self.Status.AWAITING_REVIEW, self.Status.COMPLETED)

    @property
    def may_send_people(self) -> bool:
        return not self.is_draft and not self.is_over

    @property
    def is_between_statuses(self) -> bool:
        """Such as being published, or scheduled."""
        return self.may_send_people and self.status not in (self.Status.ACTIVE, self.Status.PAUSED)


class Submission(models.Model):
    """One person's taking of a place on Prolific."""

    class Status(models.TextChoices):
        RESERVED = "RESERVED"
        ACTIVE = "ACTIVE"
        AWAITING_REVIEW = "AWAITING REVIEW"
        APPROVED = "APPROVED"
        PARTIALLY_APPROVED = "PARTIALLY APPROVED"
        REJECTED = "REJECTED"
        RETURNED = "RETURNED"
        TIMED_OUT = "TIMED-OUT"
        SCREENED_OUT = "SCREENED OUT"

    UNDER_WAY = (Status.RESERVED, Status.ACTIVE)
    PAID = (Status.APPROVED, Status.PARTIALLY_APPROVED)
    COSTING = (Status.AWAITING_REVIEW, *PAID)  # the reward is paid, or will be
    GIVEN_UP = (Status.RETURNED, Status.TIMED_OUT, Status.REJECTED, Status.SCREENED_OUT)

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="submissions")
    prolific_id = models.CharField(max_length=64)
    # None if they never consented here.
    participant = models.ForeignKey(Participant, models.CASCADE, null=True, related_name="+")
    status = models.CharField(max_length=64)
    code = models.CharField(max_length=100, blank=True)  # as they entered it
    started_at = models.DateTimeField(null=True)
    approval_asked_at = models.DateTimeField(null=True)
    is_return_requested = models.BooleanField(default=False)
    return_asked_at = models.DateTimeField(null=True)  # by us, whatever came of it

    class Meta:
        unique_together = [("listing", "prolific_id")]

    def __str__(self) -> str:
        return self.prolific_id
