"""The rows that make up a study besides its settings."""

from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.signals import m2m_changed
from django.dispatch import receiver

from experiments.models.choices import CONDITION_OR_BOTH, ExitReason
from experiments.models.study import Study, between, money_field
from games.models import Game
from modeling.models import Pool


class FrozenWithStudy(models.Model):
    study: Any

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.study.require_unfrozen()
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        self.study.require_unfrozen()
        return super().delete(*args, **kwargs)


class Item(FrozenWithStudy):
    """Something that is asked in one condition or in both."""

    order = models.PositiveSmallIntegerField(default=0, validators=between(0, 10_000))
    condition = models.CharField(max_length=20, choices=CONDITION_OR_BOTH, blank=True)
    prompt = models.TextField(max_length=2000)

    class Meta:
        abstract = True
        ordering = ["order", "pk"]

    def __str__(self) -> str:
        return self.prompt[:80]


class QuizItem(Item):
    study = models.ForeignKey(Study, models.CASCADE, related_name="quiz_items")
    options = models.TextField(max_length=2000, help_text="One a line.")
    answer = models.PositiveSmallIntegerField(help_text="The right option's number, from 1.")
    explanation = models.TextField(max_length=2000, help_text="Shown after a wrong answer.")

    @property
    def choices(self) -> list[str]:
        return [line.strip() for line in self.options.splitlines() if line.strip()]

    def clean(self) -> None:
        if len(self.choices) < 2:
            raise ValidationError({"options": "Give at least two options, one a line."})
        if self.answer is not None and not 1 <= self.answer <= len(self.choices):
            raise ValidationError({"answer": f"Give a number from 1 to {len(self.choices)}."})


class Question(Item):
    class Kind(models.TextChoices):
        SLIDER = "slider"
        TEXT = "text"

    study = models.ForeignKey(Study, models.CASCADE, related_name="questions")
    key = models.SlugField(db_index=False, help_text="Its name in the export.")
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.SLIDER)
    low = models.CharField("label at 0", max_length=100, blank=True)
    middle = models.CharField("label at 50", max_length=100, blank=True)
    high = models.CharField("label at 100", max_length=100, blank=True)

    class Meta(Item.Meta):
        verbose_name = "survey question"
        unique_together = [("study", "key")]

    def clean(self) -> None:
        if self.kind == self.Kind.SLIDER and not (self.low and self.middle and self.high):
            raise ValidationError("A slider needs its three labels.")


class RuleText(FrozenWithStudy):
    """Words to show for one game in place of the generated ones."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="rule_texts")
    game = models.ForeignKey(Game, models.PROTECT, related_name="+")
    text = models.TextField(max_length=2000)

    class Meta:
        verbose_name = "reworded rule"
        unique_together = [("study", "game")]

    def __str__(self) -> str:
        return str(self.game)


class StudySet(FrozenWithStudy):
    """Games that are given out together. A study has its own sets, which no other can change."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="sets")
    name = models.CharField(max_length=100)
    games = models.ManyToManyField(Game, related_name="+")

    class Meta:
        verbose_name = "set of games"
        verbose_name_plural = "sets of games"
        ordering = ["pk"]
        unique_together = [("study", "name")]

    def __str__(self) -> str:
        return self.name

    @property
    def all_games(self) -> list[Game]:
        """With those for everybody."""
        return sorted({*self.games.all(), *self.study.anchors.all()}, key=lambda game: game.pk)


@receiver(m2m_changed, sender=Study.games.through)
@receiver(m2m_changed, sender=Study.anchors.through)
@receiver(m2m_changed, sender=StudySet.games.through)
def _keep_frozen_games(
    instance: Study | StudySet, action: str, pk_set: set[int] | None, **_: Any
) -> None:
    if action.startswith("pre_") and pk_set != set():
        (instance.study if isinstance(instance, StudySet) else instance).require_unfrozen()


class Exit(models.Model):
    """One way to leave a study: what is said, what is paid and where the person goes next."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="exits")
    reason = models.CharField(max_length=20, choices=ExitReason)
    message = models.TextField(max_length=5000)
    code = models.CharField(max_length=100, blank=True)
    return_url = models.CharField(
        "return URL",
        max_length=1000,
        blank=True,
        validators=[RegexValidator(r"\Ahttps?://\S+\Z", "Give an http:// or https:// address.")],
        help_text="May hold {code}, {person}, {study} and {submission}.",
    )
    earns_reward = models.BooleanField(
        "earns the reward", default=False, help_text="The recruiter pays it, or grants its credit."
    )
    amount = money_field("amount", "Paid by batch, on top of any reward.")

    class Meta:
        ordering = ["pk"]
        unique_together = [("study", "reason")]

    def __str__(self) -> str:
        return self.get_reason_display().capitalize()

    @property
    def before_consent(self) -> bool:
        """Nothing of the visitor is stored then, so nothing can be owed to them."""
        return self.reason in (ExitReason.NO_CONSENT, ExitReason.FULL, ExitReason.BARRED)


class Prediction(models.Model):
    """Pins the pools that a study uses for a game, so that its export never shifts."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="predictions")
    game = models.ForeignKey(Game, models.PROTECT, related_name="+")
    self_play = models.ForeignKey(Pool, models.PROTECT, related_name="+")
    size = models.PositiveIntegerField()
    as_first = models.ForeignKey(Pool, models.PROTECT, related_name="+")  # against random
    as_second = models.ForeignKey(Pool, models.PROTECT, related_name="+")
    size_against_random = models.PositiveIntegerField()

    class Meta:
        ordering = ["game"]
        unique_together = [("study", "game")]

    def __str__(self) -> str:
        return str(self.self_play)

    @property
    def pools(self) -> list[tuple[Pool, int]]:
        against_random = self.size_against_random
        return [
            (self.self_play, self.size),
            (self.as_first, against_random),
            (self.as_second, against_random),
        ]
