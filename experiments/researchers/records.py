"""Lists and tables of what participants did, which can be read but never edited."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from experiments.models import Block, Participant, Study

Cells = Sequence[object]


@dataclass(frozen=True)
class Record:
    """A table on a participant's page. It is shown under each block in which it has rows."""

    title: str
    header: Sequence[str]
    rows: Callable[[Participant, Block], Iterable[Cells]]
    permission: str = ""  # besides the right to see the participant
    prose_columns: Sequence[int] = ()  # those that hold long text, from 0
    template: str = "admin/records/table.html"


RECORDS: list[Record] = []  # a task's admin.py adds to it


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


class BlockFilter(admin.SimpleListFilter):
    """It is offered once a study is chosen that has such rows in several blocks."""

    title = parameter_name = "block"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.key_path = f"{model_admin.block_path}__key"
        chosen_study = {f"{model_admin.study_path}__slug": request.GET.get("study", "")}
        rows = model_admin.get_queryset(request).filter(**chosen_study)
        keys = rows.order_by(f"{model_admin.block_path}__order").values_list(self.key_path)
        return [(key, key) for (key,) in keys.distinct()]

    def has_output(self) -> bool:
        return len(self.lookup_choices) > 1 or bool(self.value())

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        key = self.value()
        return queryset.filter(**{self.key_path: key}) if key else queryset


class ReadOnlyAdmin(ReadOnly, admin.ModelAdmin):
    study_path: str
    block_path: str  # for a list that has a BlockFilter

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
