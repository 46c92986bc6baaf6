from functools import cached_property
from typing import Any

from django.db import models

from games.codes import MAX_CODE_LENGTH, format_code, parse_code
from games.errors import BadRules
from games.rules import Rules


class Game(models.Model):
    """A game's code is its rules, so neither ever changes."""

    code = models.CharField(max_length=MAX_CODE_LENGTH, unique=True)
    category = models.CharField(max_length=100, default="custom", help_text="Any label.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.code

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.code = format_code(parse_code(self.code))
        if self.pk and Game.objects.filter(pk=self.pk).exclude(code=self.code).exists():
            raise BadRules("A saved game's rules never change. Add another game instead.")
        super().save(*args, **kwargs)

    @cached_property
    def rules(self) -> Rules:
        return parse_code(self.code)


class GameSet(models.Model):
    name = models.CharField(max_length=100, unique=True)
    games = models.ManyToManyField(Game, related_name="sets")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name
