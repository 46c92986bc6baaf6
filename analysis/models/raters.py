"""Outside models' predictions. They have tables of their own, so they cannot count as people."""

from typing import Any, Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.urls import reverse

from experiments.models import Condition, Study
from games.codes import MAX_CODE_LENGTH
from groundwork.jobs.models import Job
from modeling.rater_names import MAX_NAME_LENGTH


class RaterQuerySet(models.QuerySet["StoredRater"]):
    def finished(self) -> Self:
        return self.filter(is_draft=False)

    def visible_to(self, user: Any) -> Self:
        if user.is_superuser:
            return self.finished()
        of_their_studies = Q(study__in=Study.objects.visible_to(user))
        return self.finished().filter(Q(is_shared=True) | Q(owner=user) | of_their_studies)


class StoredRater(models.Model):
    class Source(models.TextChoices):
        IMPORTED = "imported"
        PUBLISHED = "published"
        ASKED = "asked"

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    source = models.CharField(max_length=20, choices=Source)
    about = models.TextField()
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    is_shared = models.BooleanField("shared", default=False)
    is_draft = models.BooleanField(default=False)  # while it is being stored or deleted
    created_at = models.DateTimeField(auto_now_add=True)

    # Of one that is asked through a chat API.
    study = models.ForeignKey(Study, models.SET_NULL, null=True, related_name="+")
    request = models.JSONField(default=dict)  # what is sent with each prompt, such as the model
    jobs = models.ManyToManyField(Job, related_name="+")
    failures = models.PositiveSmallIntegerField(default=0)  # since the last reply
    paused_until = models.DateTimeField(null=True)

    objects = RaterQuerySet.as_manager()

    class Meta:
        verbose_name = "rater"
        constraints = [
            models.UniqueConstraint(
                Lower("name"), condition=Q(is_draft=False), name="one_rater_of_a_name"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:analysis_storedrater_change", args=[self.pk])

    def belongs_to(self, user: Any) -> bool:
        """Only an owner shares or deletes it. One that was asked belongs to its study's owner."""
        owner_id = self.study.owner_id if self.study else self.owner_id
        return bool(user.is_superuser or owner_id == user.pk)

    @property
    def replies(self) -> models.QuerySet["Reply"]:
        return Reply.objects.filter(prompt__rater=self)


class RaterSample(models.Model):
    """Win, draw and fun are on the sliders' scale. With win and draw, it has their payoff."""

    rater = models.ForeignKey(StoredRater, models.CASCADE, related_name="samples")
    game = models.CharField(max_length=MAX_CODE_LENGTH)
    win = models.FloatField(null=True)
    draw = models.FloatField(null=True)
    payoff = models.FloatField(null=True)
    fun = models.FloatField(null=True)

    def __str__(self) -> str:
        return f"Sample {self.pk}"


class Prompt(models.Model):
    rater = models.ForeignKey(StoredRater, models.CASCADE, related_name="prompts")
    game = models.CharField(max_length=MAX_CODE_LENGTH)
    condition = models.CharField(max_length=20, choices=Condition)
    text = models.TextField()

    class Meta:
        unique_together = [("rater", "game", "condition")]

    def __str__(self) -> str:
        return f"{self.game} ({self.condition})"


class Reply(models.Model):
    prompt = models.ForeignKey(Prompt, models.CASCADE, related_name="replies")
    number = models.PositiveIntegerField()  # among the replies to its prompt, from 1
    body = models.TextField()  # as the server sent it, but for the key
    text = models.TextField()  # the model's message in it
    problem = models.CharField(max_length=100, blank=True)  # why it gave no sample
    received_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "replies"
        unique_together = [("prompt", "number")]

    def __str__(self) -> str:
        return f"Reply {self.pk}"
