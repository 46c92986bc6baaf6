"""A block, and the rows that belong to one."""

import copy
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from django.db import models, transaction
from django.db.models.fields.related_descriptors import ForwardManyToOneDescriptor
from django.db.models.signals import m2m_changed
from django.dispatch import receiver

from experiments.models.choices import CONDITION_OR_BOTH
from experiments.models.study import Known, Study, between
from games.models import Game

MAX_BLOCKS = 50
Levels = Mapping[str, str]  # by factor
Row = TypeVar("Row", bound=models.Model)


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


class BlockQuerySet(models.QuerySet["Block"]):
    def update(self, **changes: Any) -> int:
        """This is the one way to change a block of a frozen study."""
        with transaction.atomic():
            Study.objects.filter(pk__in=self.values("study")).update()
            return super().update(**changes)


class Block(FrozenWithStudy):
    """One task with its settings, texts and games. `task_of` gives its behaviour."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="blocks")
    key = models.SlugField(
        "short name", max_length=40, db_index=False, help_text="Its name in the export."
    )
    order = models.PositiveSmallIntegerField(editable=False)
    task = models.CharField(max_length=40, editable=False)
    skip = models.BooleanField("leave this block out", default=False)
    shuffle = models.SlugField(
        "shuffle with",
        max_length=40,
        blank=True,
        db_index=False,
        help_text="Neighbouring blocks with the same name here come in a balanced order.",
    )
    # By factor and level: the settings that differ, and perhaps `texts` and `skip`.
    overrides = models.JSONField(default=dict, editable=False)
    settings = models.JSONField(default=dict, editable=False)  # as its task describes them
    texts = models.JSONField(default=dict, editable=False)
    games = models.ManyToManyField(Game, blank=True, related_name="+")
    anchors = models.ManyToManyField(
        Game, blank=True, related_name="+", verbose_name="games for everybody"
    )
    games_from = models.ForeignKey(
        "self",
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="heirs",
        verbose_name="same games as in",
        help_text="Each person gets the games that they had in that earlier block.",
    )
    # Another study, whose recorded data this block shows.
    source = models.ForeignKey(
        Study, models.PROTECT, null=True, blank=True, related_name="borrowers"
    )

    objects = BlockQuerySet.as_manager()

    # Set in the copies that `as_in` makes.
    original: "Block | None" = None
    levels: Levels = {}

    class Meta:
        ordering = ["order", "pk"]
        unique_together = [("study", "key")]

    def __str__(self) -> str:
        return self.key

    def save(self, *args: Any, **kwargs: Any) -> None:
        assert not self.original, "One arm's version of a block must not replace the block."
        super().save(*args, **kwargs)

    def as_in(self, levels: Levels) -> "Block":
        """The block as people with these levels have it."""
        if levels == self.levels:
            return self
        original = self.original or self
        version = copy.copy(original)
        version.original = original
        version.levels = dict(levels)
        for factor, by_level in original.overrides.items():
            changes = dict(by_level.get(levels.get(factor), {}))
            version.skip |= changes.pop("skip", False)
            version.texts = version.texts | changes.pop("texts", {})
            version.settings = version.settings | changes
        return version

    def recall(self, name: str, work_out: Callable[[], Known]) -> Known:
        """As `Study.recall`, for this version of the block."""
        return self.study.recall((name, self.pk, frozenset(self.levels.items())), work_out)

    @property
    def all_games(self) -> list[Game]:
        """Every game that somebody may meet here."""
        return list(self.recall("games", self._read_games))

    def _read_games(self) -> list[Game]:
        if self.games_from:
            return self.games_from.all_games
        in_sets = Game.objects.filter(pk__in=self.sets.values("games"))
        return sorted({*self.games.all(), *self.anchors.all(), *in_sets}, key=lambda game: game.pk)


class _BlockOfTheArm(ForwardManyToOneDescriptor):
    def __get__(self, row: Any, cls: Any = None) -> Any:
        if row is not None and not self.is_cached(row):
            self._take_from_memory(row)
        block: Any = super().__get__(row, cls)
        # The number of games that it takes from another block may differ by arm too.
        if not isinstance(block, Block) or not (block.overrides or block.games_from_id):
            return block
        version = block.as_in(row.levels)
        self.field.set_cached_value(row, version)
        return version

    def _take_from_memory(self, row: Any) -> None:
        """Without a query, if the row was reached from a participant whose study remembers."""
        participant = row._state.fields_cache.get("participant")
        study = participant and participant._state.fields_cache.get("study")
        if row.block_id and study and study.memory is not None:
            self.field.set_cached_value(row, study.block_with(row.block_id))


def sees_its_arm(model: type[Row]) -> type[Row]:
    """A row's `block` is then the version for the row's `levels`, so no caller can forget them."""
    field: Any = model._meta.get_field("block")
    setattr(model, field.name, _BlockOfTheArm(field))
    return model


class BlockPart(FrozenWithStudy):
    """A row of a block's design. It has a foreign key named `block`."""

    block: Any

    class Meta:
        abstract = True

    @property
    def study(self) -> Study:
        study: Study = self.block.study
        return study


class Item(BlockPart):
    """Something that is asked in one condition or in both."""

    order = models.PositiveSmallIntegerField(default=0, validators=between(0, 10_000))
    condition = models.CharField(max_length=20, choices=CONDITION_OR_BOTH, blank=True)
    prompt = models.TextField(max_length=2000)

    class Meta:
        abstract = True
        ordering = ["order", "pk"]

    def __str__(self) -> str:
        return self.prompt[:80]


class StudySet(BlockPart):
    """Games that are given out together. A block has its own sets, which no other can change."""

    block = models.ForeignKey(Block, models.CASCADE, related_name="sets")
    name = models.CharField(max_length=100)
    games = models.ManyToManyField(Game, related_name="+")

    class Meta:
        verbose_name = "set of games"
        verbose_name_plural = "sets of games"
        ordering = ["pk"]
        unique_together = [("block", "name")]

    def __str__(self) -> str:
        return self.name

    @property
    def all_games(self) -> list[Game]:
        """With those for everybody."""
        return sorted({*self.games.all(), *self.block.anchors.all()}, key=lambda game: game.pk)


@receiver(m2m_changed, sender=Block.games.through)
@receiver(m2m_changed, sender=Block.anchors.through)
@receiver(m2m_changed, sender=StudySet.games.through)
def _keep_frozen_games(
    instance: Block | StudySet, action: str, pk_set: set[int] | None, **_: Any
) -> None:
    if action.startswith("pre_") and pk_set != set():
        instance.study.require_unfrozen()
