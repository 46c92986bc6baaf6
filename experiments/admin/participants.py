"""What participants did. It can be read here, but never edited or deleted."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, cast

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from experiments.blocks.registry import task_of
from experiments.blocks.tables import BLOCK, PERSON, Table
from experiments.models import Block, Demographic, Identity, LedgerEntry, Participant, Passage, Step
from experiments.models.participant import ParticipantQuerySet
from experiments.researchers.access import SEE_IDS
from experiments.researchers.records import RECORDS, Cells, ReadOnlyAdmin, Record, Rows
from games.templatetags.boards import board
from groundwork.errors import Refused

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


@admin.register(Participant)
class ParticipantAdmin(ReadOnlyAdmin):
    study_path = "study"
    tab_title = "Participants"
    list_display = ["pseudonym", "kind", "study", "condition", "status", "started_at", "exited_at"]
    list_filter = ["kind", "condition", "exit"]
    list_select_related = ["study"]
    readonly_fields = ["status", "paid_as", "drawn", "from_the_link"]
    inlines = [IdentityRows, DemographicRows, LedgerRows, StepRows]
    change_form_template = "admin/participant.html"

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
        return "; ".join(map(str, participant.drawn_levels.order_by("pk")))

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
    tables = [table for table in task_of(block).tables if table.rows_in_block]
    return [_record_of(table) for table in tables] or [_TRIALS, *RECORDS]


def _record_of(table: Table) -> Record:
    names = [column.name for column in table.columns if column not in (*PERSON, BLOCK)]

    def rows(participant: Participant, block: Block) -> Iterator[Cells]:
        assert table.rows_in_block
        for row in table.rows_in_block(participant, block):
            yield [row[name] for name in names]

    return Record(table.name, names, rows)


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
