"""Lists and tables of what participants did, which can be read but never edited."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from experiments.models import Block, Participant, Study
from experiments.researchers.access import readable_studies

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
    tab_title: str  # of the study's tab that leads to the list
    change_list_template = "admin/records/list.html"
    change_form_template = "admin/records/detail.html"

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        context = self._in_study(request, request.GET.get("study", ""))
        return super().changelist_view(request, context | (extra_context or {}))

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        study = reduce(getattr, self.study_path.split("__"), context["original"])
        context |= self._in_study(request, study.slug)
        return super().render_change_form(request, context, *args, **kwargs)

    def _in_study(self, request: HttpRequest, slug: str) -> dict[str, Any]:
        """The tabs are shown only to somebody who may open the study's pages."""
        study = readable_studies(request.user).filter(slug=slug).first()
        return {
            "study": study,
            "title": study.title if study else self.tab_title,
            "tab_title": self.tab_title,
        }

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
