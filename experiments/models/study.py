import copy
import re
import secrets
from collections.abc import Callable, Hashable
from decimal import Decimal
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Count, Q
from django.urls import reverse

from experiments.models.choices import Currency, ExitReason
from experiments.models.fields import DecimalField
from games.models import Game
from groundwork.errors import Refused, quoted
from groundwork.jobs.models import Job
from groundwork.languages.catalogues import validate_language
from groundwork.languages.formats import ENGLISH
from groundwork.queries import prepared
from modeling import BadAgent, parse_agent
from modeling.simulation import DEFAULT_POOL_SIZE, MAX_POOL_SIZE

if TYPE_CHECKING:
    from experiments.models.block import Block

Known = TypeVar("Known")

MAX_MINUTES = 600
MAX_LINK_PARAMS = 20
MIXED = "mixed"
UNFINISHED = "unfinished"  # the status of a study that is being built or deleted, which nobody sees
FROZEN_MESSAGE = "A real participant has started, so the design is frozen. Clone the study instead."


SEEDS = [MaxValueValidator(2**31 - 1)]  # what PostgreSQL holds; SQLite would take more


def between(low: int, high: int) -> list[Any]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def money_field(
    label: str, help_text: str, default: str = "0"
) -> "models.DecimalField[Any, Decimal]":
    return DecimalField(
        label,
        max_digits=7,
        decimal_places=2,
        default=Decimal(default),
        validators=[MinValueValidator(0)],
        help_text=help_text,
    )


def canonical_agent(spec: str, field: str) -> str:
    try:
        return str(parse_agent(spec))
    except BadAgent as error:
        raise ValidationError({field: str(error)}) from None


def new_seed() -> int:
    return secrets.randbelow(1_000_000)


def new_revision() -> str:
    """Random, since a number that a transaction took and rolled back would be taken again."""
    return secrets.token_hex(8)


class StudyQuerySet(models.QuerySet["Study"]):
    def update(self, **changes: Any) -> int:
        return super().update(**changes, revision=new_revision())

    def visible_to(self, user: Any) -> Self:
        """The one access check for everything that belongs to a study."""
        finished = self.exclude(status=UNFINISHED)
        if user.is_superuser:
            return finished
        return finished.filter(Q(owner=user) | Q(pk__in=user.shared_studies.values("pk")))

    def with_counts(self) -> Self:
        human = Q(participants__kind="human")
        completed = Q(participants__exit=ExitReason.COMPLETED)
        return self.annotate(
            started=Count("participants", filter=human),
            completed=Count("participants", filter=human & completed),
            simulated=Count("participants", filter=Q(participants__kind="simulated")),
        )


class Study(models.Model):
    """Consent, a list of blocks, a debrief and an exit. It owns what a person has once."""

    class Status(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    class Recruiter(models.TextChoices):
        OPEN = "open", "An open link"
        PROLIFIC = "prolific", "Prolific"
        CONNECT = "connect", "CloudResearch Connect"
        SONA = "sona", "SONA"
        OTHER = "other", "Another recruiter"

    FROZEN_FIELDS: ClassVar[tuple[str, ...]] = (
        *("slug", "seed", "texts", "idle_minutes", "currency", "language"),
        *("factors", "link_params", "plan"),
        *("recruiter", "person_param", "study_param", "submission_param"),
    )

    # The task that all of its main blocks run, or MIXED. It follows from the blocks.
    kind = models.CharField(max_length=40, editable=False)
    title = models.CharField(max_length=120, help_text="Participants see it.")
    slug = models.SlugField("short name", unique=True, help_text="Used in links and commands.")
    status = models.CharField(max_length=20, choices=Status, default=Status.DRAFT)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="own_studies"
    )
    members = models.ManyToManyField(
        settings.AUTH_USER_MODEL, blank=True, related_name="shared_studies"
    )
    contact = models.CharField(
        max_length=200, blank=True, help_text="Whom participants can ask. Shown on every page."
    )
    language = models.CharField(
        max_length=20,
        default=ENGLISH,
        validators=[validate_language],
        help_text="Of every word that participants see.",
    )
    citation = models.TextField(blank=True, help_text="Where imported data come from.")
    # The authors of imported data have removed the outliers, so we must not remove more.
    already_filtered = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    frozen_at = models.DateTimeField(null=True, editable=False)
    revision = models.CharField(max_length=16, default=new_revision, editable=False)

    people = models.PositiveIntegerField(
        "people in each arm",
        null=True,
        blank=True,
        validators=between(1, 10_000),
        help_text="If this is empty, the study is full when its blocks have met their targets.",
    )
    # Each is a name and its levels. It is a list, as PostgreSQL would reorder a mapping.
    factors = models.JSONField(default=list, editable=False)
    spare_places = models.PositiveIntegerField(
        default=0,
        validators=between(0, 10_000),
        help_text="How many more people are let in while the last places are held by people who "
        "have not finished. A recruiter may send a replacement before we know that somebody left.",
    )
    seed = models.PositiveIntegerField(
        default=new_seed, validators=SEEDS, help_text="For the assignment of games."
    )
    texts = models.JSONField(default=dict, editable=False)
    idle_minutes = models.PositiveIntegerField(
        default=30,
        validators=between(5, 10_080),
        help_text="After this long without a sign of life, a person's place is given out again.",
    )

    recruiter = models.CharField(max_length=20, choices=Recruiter, default=Recruiter.OPEN)
    person_param = models.SlugField(
        "person parameter",
        blank=True,
        db_index=False,
        help_text="The link parameter with the person's id, such as worker_id.",
    )
    study_param = models.SlugField(
        "study parameter", blank=True, db_index=False, help_text="With its id of the study."
    )
    submission_param = models.SlugField(
        "submission parameter",
        blank=True,
        db_index=False,
        help_text="With its id of this one visit.",
    )
    link_params = models.TextField(
        "further link parameters",
        blank=True,
        max_length=1000,
        help_text="Names of parameters to keep from the link and to export, one a line.",
    )
    bars = models.ManyToManyField(
        "self",
        symmetrical=False,
        blank=True,
        related_name="+",
        verbose_name="bar the people of",
        help_text="Whoever has consented to one of these studies is turned away.",
    )
    currency = models.CharField(max_length=3, choices=Currency, default=Currency.USD)
    reward = money_field("reward", "For each person who completes. The recruiter pays it.")
    bonus_cap = money_field("cap per person", "The most that batches pay one person in all.", "20")
    expected_minutes = models.PositiveSmallIntegerField(
        default=25, validators=between(1, MAX_MINUTES)
    )

    agent = models.CharField(
        max_length=200, default="intuitive", help_text="Such as intuitive:temperature=2."
    )
    pool_size = models.PositiveIntegerField(
        default=DEFAULT_POOL_SIZE,
        validators=between(1, MAX_POOL_SIZE),
        help_text="Simulations a game.",
    )
    model_seed = models.PositiveIntegerField(default=0, validators=SEEDS)
    plan = models.JSONField(default=dict, editable=False)  # of the analysis; empty for none
    jobs = models.ManyToManyField(Job, editable=False, related_name="+")

    objects = StudyQuerySet.as_manager()
    memory: dict[Any, Any] | None = None  # see memory.py

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.slug

    def save(self, *args: Any, **kwargs: Any) -> None:
        stored = Study.objects.filter(pk=self.pk).exclude(frozen_at=None).first()
        if stored:
            if any(getattr(self, name) != getattr(stored, name) for name in self.FROZEN_FIELDS):
                raise Refused(FROZEN_MESSAGE)
            self.frozen_at = stored.frozen_at
        self.revision = new_revision()
        if kwargs.get("update_fields"):
            kwargs["update_fields"] = [*kwargs["update_fields"], "revision"]
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("study:overview", args=[self.slug])

    def refresh_from_db(self, *args: Any, **kwargs: Any) -> None:
        if self.memory is not None:
            self.memory = {}  # the shared one may belong to an earlier revision
        super().refresh_from_db(*args, **kwargs)

    def revise(self) -> None:
        """Make every process forget what it remembers of the study."""
        Study.objects.filter(pk=self.pk).update()
        self.memory = None

    def recall(self, name: Hashable, work_out: Callable[[], Known]) -> Known:
        """Something that follows from the design alone. Threads share it, so never change it."""
        if self.memory is None:
            return work_out()
        if name not in self.memory:
            self.memory[name] = work_out()
        known: Known = self.memory[name]
        return known

    def clean(self) -> None:
        self.agent = canonical_agent(self.agent, "agent")
        if not self.person_param and (self.study_param or self.submission_param):
            raise ValidationError("The study and submission parameters need a person parameter.")
        self._clean_link_params()

    def _clean_link_params(self) -> None:
        names = self.link_names
        ids = {self.person_param, self.study_param, self.submission_param}
        if len(names) > MAX_LINK_PARAMS:
            raise ValidationError({"link_params": f"Give at most {MAX_LINK_PARAMS} names."})
        for name in names:
            if not re.fullmatch(r"[-\w]{1,50}", name, re.ASCII):
                fault = "must be at most 50 letters, digits, hyphens and underscores"
            elif name in ids:
                fault = "holds the recruiter's id, which is kept out of exports"
            else:
                continue
            raise ValidationError({"link_params": f"{quoted(name)} {fault}."})

    def require_unfrozen(self) -> None:
        if Study.objects.filter(pk=self.pk).exclude(frozen_at=None).exists():
            raise Refused(FROZEN_MESSAGE)

    def lock(self) -> None:
        """Make admissions and edits take turns until the transaction ends, and reload."""
        if _lock(self.pk) != [self.revision] or not (self.memory and self.frozen_at):
            self.refresh_from_db()

    @property
    def all_blocks(self) -> "list[Block]":
        """In order, with those that are left out."""
        stored = self.recall("blocks", lambda: _blocks_of(self.pk))
        return [self._as_its_own(block) for block in stored]

    @property
    def blocks_in_use(self) -> "list[Block]":
        return [block for block in self.all_blocks if not block.skip]

    def block_with(self, pk: int) -> "Block":
        by_pk = self.recall("blocks by key", lambda: {block.pk: block for block in self.all_blocks})
        return self._as_its_own(by_pk[pk])

    def _as_its_own(self, block: "Block") -> "Block":
        duplicate = copy.copy(block)
        duplicate.study = self
        return duplicate

    @property
    def link_names(self) -> list[str]:
        return list(dict.fromkeys(self.link_params.replace(",", " ").split()))

    @property
    def levels_by_factor(self) -> dict[str, list[str]]:
        return dict(self.factors)

    @property
    def all_games(self) -> list[Game]:
        return list(self.games_in_use)

    @property
    def games_in_use(self) -> models.QuerySet[Game]:
        """Those of the blocks that people go through."""
        blocks = self.blocks.filter(skip=False)
        used = Q()
        for path in ("games", "anchors", "sets__games"):
            used |= Q(pk__in=blocks.values(path))
        return Game.objects.filter(used).order_by("pk")

    @property
    def entry_path(self) -> str:
        return reverse("entry", args=[self.slug])

    @property
    def settings_url(self) -> str:
        return reverse("admin:experiments_study_change", args=[self.pk])


@prepared
def _lock(study_id: int) -> models.QuerySet[Study, str]:
    locked = Study.objects.filter(pk=study_id).select_for_update(no_key=True)
    return locked.values_list("revision", flat=True)


@prepared
def _blocks_of(study_id: int) -> "models.QuerySet[Block]":
    """Until a study is frozen, every action reads these."""
    model: type[Block] = apps.get_model("experiments", "Block")  # whose module imports this one
    return model.objects.filter(study=study_id)
