"""Lists and inline rows of what participants did, which can be read but never edited."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from experiments.models import Study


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
