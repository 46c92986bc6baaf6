from django.core.exceptions import ValidationError
from django.db import models

from experiments.models import Block, Item, Participant


class QuizItem(Item):
    block = models.ForeignKey(Block, models.CASCADE, related_name="quiz_items")
    options = models.TextField(max_length=2000, help_text="One a line.")
    answer = models.PositiveSmallIntegerField(help_text="The right option's number, from 1.")
    explanation = models.TextField(max_length=2000, help_text="Shown after a wrong answer.")

    class Meta(Item.Meta):
        app_label = "experiments"  # where its table and its permissions were released

    @property
    def choices(self) -> list[str]:
        return [line.strip() for line in self.options.splitlines() if line.strip()]

    def clean(self) -> None:
        if len(self.choices) < 2:
            raise ValidationError({"options": "Give at least two options, one a line."})
        if self.answer is not None and not 1 <= self.answer <= len(self.choices):
            raise ValidationError({"answer": f"Give a number from 1 to {len(self.choices)}."})


class QuizAnswer(models.Model):
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="quiz_answers")
    attempt = models.PositiveSmallIntegerField()  # from 1
    item = models.ForeignKey(QuizItem, models.CASCADE, related_name="+")
    choice = models.PositiveSmallIntegerField()  # from 1
    correct = models.BooleanField()
    answered_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        app_label = "experiments"
        unique_together = [("participant", "attempt", "item")]

    def __str__(self) -> str:
        return f"Attempt {self.attempt}"
