from django.db import models

from experiments.models import Block, Condition, Participant, Sliders
from games.codes import MAX_CODE_LENGTH


class Coding(models.TextChoices):
    """Where an invention's code comes from. It is empty until somebody has looked at it."""

    PARTICIPANT = "participant", "Built by its author"
    RESEARCHER = "researcher", "Coded by a researcher"
    NOT_EXPRESSIBLE = "not_expressible", "Not expressible"


class CreatedGame(Sliders):
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="created_games")
    block = models.ForeignKey(Block, models.CASCADE, related_name="+")
    condition = models.CharField(max_length=20, choices=Condition)  # which sliders
    board_size = models.CharField(max_length=100)
    rules = models.TextField()
    # No `Game`, since every researcher sees those. Saving a set makes them.
    code = models.CharField(max_length=MAX_CODE_LENGTH, blank=True)
    coding = models.CharField(max_length=20, choices=Coding, blank=True)

    class Meta:
        app_label = "rating"  # where its table and its permissions were released
        unique_together = [("participant", "block")]

    def __str__(self) -> str:
        return f"Game by {self.participant}"

    @property
    def state(self) -> str:
        """Its code, or why it has none."""
        return self.code or ("not expressible" if self.coding else "not coded")
