"""What participants did. It can be read here, but never edited or deleted."""

from typing import Any, cast

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from experiments.access import SEE_IDS
from experiments.models import (
    Demographic,
    Identity,
    LedgerEntry,
    Participant,
    Step,
    Study,
    SurveyAnswer,
    Trial,
)
from experiments.models.participant import ParticipantQuerySet
from games.templatetags.boards import board


class ReadOnly:
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class StudyFilter(admin.SimpleListFilter):
    title = parameter_name = "study"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.study_path = model_admin.study_path
        return list(Study.objects.visible_to(request.user).values_list("slug", "slug"))

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        slug = self.value()
        return queryset.filter(**{f"{self.study_path}__slug": slug}) if slug else queryset


class ReadOnlyAdmin(ReadOnly, admin.ModelAdmin):
    study_path: str

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        visible = {f"{self.study_path}__in": Study.objects.visible_to(request.user)}
        return super().get_queryset(request).filter(**visible)

    def get_list_filter(self, request: HttpRequest) -> Any:
        return [StudyFilter, *self.list_filter]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """A filter in the address could spell out a token or a recruiter id, letter by letter."""
        secret = {"token", "join_key", "identity"} & set(lookup.split("__"))
        return not secret and super().lookup_allowed(lookup, value, request)


class Rows(ReadOnly, admin.TabularInline):
    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.fields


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


class LedgerRows(Rows):
    model = LedgerEntry
    fields = ["reason", "amount", "currency", "created_at"]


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
    inlines = [IdentityRows, TrialRows, SurveyRows, DemographicRows, LedgerRows, StepRows]

    def get_search_fields(self, request: HttpRequest) -> list[str]:
        return ["pseudonym", *(["identity__person_id"] if request.user.has_perm(SEE_IDS) else [])]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return cast(ParticipantQuerySet, super().get_queryset(request)).with_status()

    @admin.display(ordering="status")
    def status(self, participant: Any) -> str:
        return str(participant.status).replace("_", " ")
