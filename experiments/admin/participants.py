"""What participants did. It can be read here, but never edited or deleted."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, cast

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from experiments.blocks.factors import CONDITION, arm_name, arms_of, factors_of, levels_by_person
from experiments.blocks.positions import draw_position
from experiments.blocks.registry import task_of
from experiments.blocks.shuffling import ORDER
from experiments.blocks.tables import BLOCK, PERSON, Row, Table
from experiments.blocks.task import Task
from experiments.models import (
    Block,
    Demographic,
    Identity,
    LedgerEntry,
    Level,
    Participant,
    Passage,
    Step,
    Study,
)
from experiments.models.participant import ParticipantQuerySet
from experiments.predictions.positions import PositionsTask
from experiments.researchers.access import SEE_IDS
from experiments.researchers.records import RECORDS, Cells, ReadOnlyAdmin, Record, Rows
from games import Position, parse_code
from games.position import read_cells
from games.templatetags.boards import board
from groundwork.errors import InputError, Refused

_OWED_FOR = {
    "reward": "The reward",
    "bonus": "Winning a match",
    "answer": "A right answer",
    "lobby": "Waiting in the lobby",
    "adjustment": "An adjustment by a researcher",
}


class IdentityRows(Rows):
    model = Identity
    fields = ["person_id", "recruiter_study_id", "submission_id"]

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(SEE_IDS)


class DemographicRows(Rows):
    model = Demographic
    fields = ["name", "value"]


class LedgerRows(Rows):
    model = LedgerEntry
    fields = ["owed_for", "owed", "created_at"]

    @admin.display(description="For")
    def owed_for(self, entry: LedgerEntry) -> str:
        """After its kind, a reason has whatever keeps it from being entered twice."""
        kind, *details = entry.reason.split(":")
        if kind == "exit":
            return f"Leaving by the exit “{details[0].replace('_', ' ')}”"
        return _OWED_FOR.get(kind, entry.reason)

    @admin.display(description="Amount")
    def owed(self, entry: LedgerEntry) -> str:
        return str(entry)


class StepRows(Rows):
    model = Step
    classes = ["collapse"]
    fields = ["number", "in_block", "name", "started_at", "finished_at", "response_ms"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).select_related("block")

    @admin.display(description="Block")
    def in_block(self, step: Step) -> str:
        return step.block.key if step.block else "-"


def _chosen_study(request: HttpRequest) -> Study | None:
    return Study.objects.visible_to(request.user).filter(slug=request.GET.get("study", "")).first()


def _arms_of(study: Study | None) -> dict[str, dict[str, str]]:
    with suppress(Refused):  # a task is not installed
        return arms_of(study) if study else {}
    return {}


class ArmFilter(admin.SimpleListFilter):
    """It is offered once a study with arms is chosen."""

    title = parameter_name = "arm"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.study = _chosen_study(request)
        self.arms = _arms_of(self.study)
        return [(name, name) for name in self.arms]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        name = self.value()
        if not name:
            return queryset
        if not self.study or name not in self.arms:
            return queryset.none()
        levels = dict(self.arms[name])
        if CONDITION in levels and CONDITION not in self.study.levels_by_factor:
            queryset = queryset.filter(condition=levels.pop(CONDITION))
        return queryset.with_levels(levels)


def _name_arms(people: Any) -> None:
    """For one page of the list, with queries by study and not by person."""
    for study in {person.study for person in people}:
        own = [person for person in people if person.study == study]
        with suppress(Refused):  # a task is not installed
            factors = factors_of(study)
            listed = study.participants.filter(pk__in=[person.pk for person in own])
            levels = levels_by_person(study, listed)
            for person in own:
                person.arm_name = arm_name(factors, levels[person.pk])


def _level_in_words(level: Level) -> str:
    if not level.factor.startswith(ORDER):
        return str(level)
    return f"order of {level.factor.removeprefix(ORDER)}: {', then '.join(level.name.split())}"


@admin.register(Participant)
class ParticipantAdmin(ReadOnlyAdmin):
    study_path = "study"
    tab_title = "Participants"
    list_filter = ["kind", ArmFilter, "condition", "exit"]
    list_select_related = ["study"]
    readonly_fields = ["status", "paid_as", "drawn", "from_the_link"]
    inlines = [IdentityRows, DemographicRows, LedgerRows, StepRows]
    change_form_template = "admin/participant.html"

    def get_list_display(self, request: HttpRequest) -> Any:
        study = _chosen_study(request)
        arm = ["arm"] if not study or _arms_of(study) else []
        return [
            "pseudonym",
            "kind",
            "study",
            *arm,
            "condition",
            "status",
            "started_at",
            "exited_at",
        ]

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        _name_arms(changelist.result_list)
        return changelist

    def arm(self, participant: Participant) -> str | None:
        return getattr(participant, "arm_name", "") or None

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        try:
            context["sections"] = list(_sections(context["original"], request.user))
        except Refused as error:  # a task is not installed
            messages.error(request, f"Their answers cannot be shown. {error}")
        return super().render_change_form(request, context, *args, **kwargs)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        """Without those that say nothing about this person."""
        optional = ["agent", "condition", "started_at", "exited_at", "erased_at"]
        names = ["kind", "status", *(name for name in optional if getattr(obj, name, None))]
        if obj and obj.levels:
            names.append("drawn")
        if obj and obj.link_values.exists():
            names.append("from_the_link")
        if obj and obj.earned_exit:
            names.append("paid_as")
        return names

    @admin.display(description="Levels")
    def drawn(self, participant: Participant) -> str:
        return "; ".join(map(_level_in_words, participant.drawn_levels.order_by("pk")))

    def from_the_link(self, participant: Participant) -> str:
        values = participant.link_values.order_by("pk")
        return "; ".join(f"{kept.name}: {kept.value}" for kept in values)

    @admin.display(description="Paid as")
    def paid_as(self, participant: Participant) -> str:
        reason = participant.get_earned_exit_display()
        return f"{reason}, however they leave: their task ended early through no fault of theirs."

    def get_search_fields(self, request: HttpRequest) -> list[str]:
        return ["pseudonym", *(["identity__person_id"] if request.user.has_perm(SEE_IDS) else [])]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return cast(ParticipantQuerySet, super().get_queryset(request)).with_status()

    @admin.display(ordering="status")
    def status(self, participant: Any) -> str:
        return str(participant.status).replace("_", " ")


@dataclass(frozen=True)
class Section:
    """What somebody did in one block."""

    block: Block
    passage: Passage | None
    records: list[tuple[Record, list[Cells]]]

    @property
    def title(self) -> str:
        return task_of(self.block).title

    @property
    def state(self) -> str:
        assert self.passage
        if self.passage.state == Passage.State.WAITING:
            return "not reached"
        if self.passage.state == Passage.State.CURRENT:
            return "left here" if self.passage.participant.exit else "last seen here"
        return self.passage.state


def _sections(participant: Participant, user: Any) -> Iterator[Section]:
    """In their order. An imported person may have answers in a block that has no passage."""
    passages = {passage.block: passage for passage in participant.passages.select_related("block")}
    other_blocks = participant.study.blocks.exclude(passages__participant=participant)
    for block in [*passages, *other_blocks]:
        records = []
        for record in _records_in(block):
            if record.permission and not user.has_perm(record.permission):
                continue
            rows = list(record.rows(participant, block))
            if rows:
                records.append((record, rows))
        if records or block in passages:
            yield Section(block, passages.get(block), records)


def _records_in(block: Block) -> list[Record]:
    task = task_of(block)
    tables = [table for table in task.tables if table.rows_in_block]
    return [_record_of(table, task) for table in tables] or [_TRIALS, *RECORDS]


def _record_of(table: Table, task: Task) -> Record:
    names = [column.name for column in table.columns if column not in (*PERSON, BLOCK)]
    has_boards = isinstance(task, PositionsTask) and {"game", "moves"} <= set(names)

    def rows(participant: Participant, block: Block) -> Iterator[Cells]:
        assert table.rows_in_block
        for row in table.rows_in_block(participant, block):
            cells = [_readable(row[name]) for name in names]
            yield [_board_of(row), *cells] if has_boards else cells

    header = [_as_title(name) for name in names]
    return Record(_as_title(table.name), ["Board", *header] if has_boards else header, rows)


def _as_title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _readable(value: object) -> object:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 1 else f"{round(value, 2):.15g}"
    return value


def _board_of(row: Row) -> str | None:
    """With the chosen cells marked. Another package's columns may mean something else."""
    cell = row.get("cell")
    chosen = row.get("clicks") if cell is None else cell
    try:
        position = Position.start(parse_code(row["game"]), read_cells(str(row["moves"] or "")))
        return draw_position(position, [] if chosen is None else read_cells(str(chosen)))
    except InputError:
        return None


def _trials(participant: Participant, block: Block) -> Iterator[Cells]:
    trials = participant.trials.filter(block=block).select_related("game", "judgement")
    for trial in trials.order_by("number", "game"):
        judgement = getattr(trial, "judgement", None)
        sliders = [getattr(judgement, name, None) for name in ("win", "draw", "fun")]
        yield trial.number, board(trial.game.rules), trial.game, *sliders


_TRIALS = Record(
    "Games",
    ("Number", "Board", "Game", "Win", "Draw", "Fun"),
    _trials,
    permission="experiments.view_trial",
)
