from django.db import models

from experiments.models import Block, Condition, Participant, Sliders


class CreatedGame(Sliders):
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="created_games")
    block = models.ForeignKey(Block, models.CASCADE, related_name="+")
    condition = models.CharField(max_length=20, choices=Condition)  # which sliders
    board_size = models.CharField(max_length=100)
    rules = models.TextField()

    class Meta:
        app_label = "rating"  # where its table and its permissions were released
        unique_together = [("participant", "block")]

    def __str__(self) -> str:
        return f"Game by {self.participant}"
