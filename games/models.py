from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from django.db import models, transaction

from games.codes import MAX_CODE_LENGTH, abridged, format_code, parse_code
from games.errors import BadRules
from games.rules import Rules
from games.text import rule_text
from groundwork.errors import InputError, quoted
from groundwork.portions import portions


class Game(models.Model):
    """A game's code is its rules, so neither ever changes."""

    code = models.CharField(max_length=MAX_CODE_LENGTH, unique=True)
    category = models.CharField(max_length=100, default="custom", help_text="Any label.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return abridged(self.code)

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.code = format_code(parse_code(self.code))
        if self.pk and Game.objects.filter(pk=self.pk).exclude(code=self.code).exists():
            raise BadRules("A saved game's rules never change. Add another game instead.")
        super().save(*args, **kwargs)

    @classmethod
    def of(cls, code: str, category: str = "custom") -> "Game":
        """The game with this code, which is added if it is new."""
        canonical = format_code(parse_code(code))
        return cls.objects.get_or_create(code=canonical, defaults={"category": category})[0]

    @classmethod
    def all_of(cls, categories: Mapping[str, str]) -> list["Game"]:
        """As `of` for each canonical code and its category, in a few short queries."""
        games: list[Game] = []
        for codes in portions(categories):
            stored = cls.objects.in_bulk(codes, field_name="code")
            new = [
                Game(code=code, category=categories[code]) for code in codes if code not in stored
            ]
            if new:
                Game.objects.bulk_create(new, ignore_conflicts=True)
                stored = cls.objects.in_bulk(codes, field_name="code")
            games += (stored[code] for code in codes)
        return games

    @classmethod
    def named(cls, codes: Iterable[str]) -> list["Game"]:
        """As `of` for each code, without repeats."""
        return cls.all_of({format_code(parse_code(code)): "custom" for code in codes})

    @cached_property
    def rules(self) -> Rules:
        return parse_code(self.code)

    @property
    def text(self) -> str:
        return rule_text(self.rules)


class GameSet(models.Model):
    name = models.CharField(max_length=100, unique=True)
    games = models.ManyToManyField(Game, related_name="sets")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def of(cls, name: str, categories: Mapping[str, str]) -> "GameSet":
        """A new set, from each game's code and the category that it gets if it is new."""
        cls.require_free(name)
        canonical = {format_code(parse_code(code)): label for code, label in categories.items()}
        games = Game.all_of(canonical)
        with transaction.atomic():
            cls.require_free(name)
            game_set = cls.objects.create(name=name.strip())
            game_set.games.set(games)
        return game_set

    @classmethod
    def require_free(cls, name: str) -> None:
        if not 1 <= len(name.strip()) <= 100 or not name.isprintable():
            raise InputError("A set needs a name of up to 100 printable characters.")
        if cls.objects.filter(name=name.strip()).exists():
            raise InputError(f"There is already a set named {quoted(name)}.")
