from django.db import models

from experiments.models.design import QuizItem
from experiments.models.participant import Participant, Trial


def payoff(win: int | None, draw: int | None) -> float | None:
    """(1 - d)(2a - 1), in whole numbers until the last step so that it prints cleanly."""
    if win is None or draw is None:
        return None
    return (100 - draw) * (2 * win - 100) / 10_000


class Sliders(models.Model):
    """Win and draw in the outcome condition, fun in the other; each from 0 to 100."""

    win = models.PositiveSmallIntegerField(null=True)
    draw = models.PositiveSmallIntegerField(null=True)
    fun = models.PositiveSmallIntegerField(null=True)

    class Meta:
        abstract = True


class Judgement(Sliders):
    trial = models.OneToOneField(Trial, models.CASCADE, related_name="judgement")
    # How skilled each seat's player seemed, where the trial has a match.
    p1_skill = models.PositiveSmallIntegerField(null=True)
    p2_skill = models.PositiveSmallIntegerField(null=True)

    def __str__(self) -> str:
        return str(self.trial)


class QuizAnswer(models.Model):
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="quiz_answers")
    attempt = models.PositiveSmallIntegerField()  # from 1
    item = models.ForeignKey(QuizItem, models.CASCADE, related_name="+")
    choice = models.PositiveSmallIntegerField()  # from 1
    correct = models.BooleanField()
    answered_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        unique_together = [("participant", "attempt", "item")]

    def __str__(self) -> str:
        return f"Attempt {self.attempt}"


class SurveyAnswer(models.Model):
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="survey_answers")
    question = models.CharField(max_length=50)  # a question's key
    value = models.PositiveSmallIntegerField(null=True)
    text = models.TextField(blank=True)

    class Meta:
        unique_together = [("participant", "question")]

    def __str__(self) -> str:
        return self.question
