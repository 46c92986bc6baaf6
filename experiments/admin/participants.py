"""What participants did. It can be read here, but never edited or deleted."""

from collections import defaultdict
from typing import Any, cast

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from experiments.models import Demographic, Identity, LedgerEntry, Participant, Step, Trial
from experiments.models.participant import ParticipantQuerySet
from experiments.researchers.access import SEE_IDS
from experiments.researchers.records import ReadOnlyAdmin, Rows
from experiments.tasks.invent.models import CreatedGame
from experiments.tasks.questionnaire.models import SurveyAnswer
from experiments.tasks.quiz.models import QuizAnswer
from experiments.tasks.rating.models import ScratchpadEvent
from games.templatetags.boards import board


class IdentityRows(Rows):
    model = Identity
    fields = ["person_id", "recruiter_study_id", "submission_id"]

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(SEE_IDS)


class DemographicRows(Rows):
    model = Demographic
    fields = ["name", "value"]


class TrialRows(Rows):
    model = Trial
    fields = ["number", "board", "game", "win", "draw", "fun"]
    ordering = ["number", "game"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).select_related("game", "judgement")

    def board(self, trial: Trial) -> str:
        return board(trial.game.rules)

    def win(self, trial: Trial) -> object:
        return _slider(trial, "win")

    def draw(self, trial: Trial) -> object:
        return _slider(trial, "draw")

    def fun(self, trial: Trial) -> object:
        return _slider(trial, "fun")


def _slider(trial: Trial, name: str) -> object:
    value = getattr(getattr(trial, "judgement", None), name, None)
    return "-" if value is None else value


class SurveyRows(Rows):
    model = SurveyAnswer
    fields = ["question", "value", "text"]


class QuizRows(Rows):
    model = QuizAnswer
    fields = ["attempt", "question", "answer", "correct"]
    ordering = ["attempt", "item"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).select_related("item")

    def question(self, given: QuizAnswer) -> str:
        return given.item.prompt

    def answer(self, given: QuizAnswer) -> str:
        """The quiz may have been edited since a preview answered it."""
        options = dict(enumerate(given.item.choices, 1))
        return options.get(given.choice, f"Option {given.choice}")


class CreatedGameRows(Rows):
    model = CreatedGame
    verbose_name = "invented game"
    fields = ["board_size", "rules", "win", "draw", "fun"]


class LedgerRows(Rows):
    model = LedgerEntry
    fields = ["reason", "owed", "created_at"]

    @admin.display(description="Amount")
    def owed(self, entry: LedgerEntry) -> str:
        return str(entry)


class StepRows(Rows):
    model = Step
    classes = ["collapse"]
    fields = ["number", "name", "started_at", "finished_at", "response_ms"]


@admin.register(Participant)
class ParticipantAdmin(ReadOnlyAdmin):
    study_path = "study"
    list_display = ["pseudonym", "kind", "study", "condition", "status", "started_at", "exited_at"]
    list_filter = ["kind", "condition", "exit"]
    list_select_related = ["study"]
    exclude = ["token", "join_key", "version", "held_until", "exit"]
    readonly_fields = ["status"]
    inlines = [
        IdentityRows,
        QuizRows,
        TrialRows,
        CreatedGameRows,
        SurveyRows,
        DemographicRows,
        LedgerRows,
        StepRows,
    ]
    change_form_template = "admin/participant.html"

    def get_inlines(self, request: HttpRequest, obj: Any) -> Any:
        has_invented = hasattr(obj, "created_game")
        return [rows for rows in self.inlines if rows is not CreatedGameRows or has_invented]

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        context["scratchpads"] = _scratchpads(context["original"])
        return super().render_change_form(request, context, *args, **kwargs)

    def get_search_fields(self, request: HttpRequest) -> list[str]:
        return ["pseudonym", *(["identity__person_id"] if request.user.has_perm(SEE_IDS) else [])]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return cast(ParticipantQuerySet, super().get_queryset(request)).with_status()

    @admin.display(ordering="status")
    def status(self, participant: Any) -> str:
        return str(participant.status).replace("_", " ")


def _scratchpads(participant: Participant) -> list[tuple[Step, list[dict[str, Any]]]]:
    """Each step at which they used the scratchpad, with their actions in order."""
    events = ScratchpadEvent.objects.filter(step__participant=participant).order_by("pk")
    by_step = defaultdict(list)
    for event in events.values("step", "action", "cell", "colour", "rows", "cols", "elapsed_ms"):
        by_step[event["step"]].append(dict(event))
    steps = participant.steps.filter(pk__in=by_step).select_related("trial__game")
    return [(step, by_step[step.pk]) for step in steps]
