from django.core.exceptions import ValidationError
from django.db import models

from experiments.models import Block, Item, Participant


class Question(Item):
    class Kind(models.TextChoices):
        SLIDER = "slider"
        TEXT = "text"

    block = models.ForeignKey(Block, models.CASCADE, related_name="questions")
    key = models.SlugField(db_index=False, help_text="Its name in the export.")
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.SLIDER)
    low = models.CharField("label at 0", max_length=100, blank=True)
    middle = models.CharField("label at 50", max_length=100, blank=True)
    high = models.CharField("label at 100", max_length=100, blank=True)

    class Meta(Item.Meta):
        app_label = "experiments"  # where its table and its permissions were released
        verbose_name = "question"
        unique_together = [("block", "key")]

    def clean(self) -> None:
        if self.kind == self.Kind.SLIDER and not (self.low and self.middle and self.high):
            raise ValidationError("A slider needs its three labels.")


class SurveyAnswer(models.Model):
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="survey_answers")
    block = models.ForeignKey(Block, models.CASCADE, related_name="+")
    question = models.CharField(max_length=50)  # a question's key
    value = models.PositiveSmallIntegerField(null=True)
    text = models.TextField(blank=True)

    class Meta:
        app_label = "experiments"
        unique_together = [("participant", "block", "question")]

    def __str__(self) -> str:
        return self.question
