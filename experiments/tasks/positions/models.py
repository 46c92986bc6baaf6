from django.db import models


class PositionAnswer(models.Model):
    """One person meeting one position. It is stored, unanswered, when they reach the block."""

    trial = models.OneToOneField("experiments.Trial", models.CASCADE, related_name="answer")
    position = models.PositiveSmallIntegerField()  # its number in the block, from 1
    response = models.CharField(max_length=10)
    cell = models.PositiveSmallIntegerField(null=True)
    clicks = models.JSONField(default=list)
    ahead = models.PositiveSmallIntegerField(null=True)
    clicks_allowed = models.PositiveSmallIntegerField()
    bonus = models.DecimalField(max_digits=7, decimal_places=2, default=0)

    def __str__(self) -> str:
        return f"Position {self.position}"
