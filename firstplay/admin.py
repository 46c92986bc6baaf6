"""Researchers' accounts."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.views.decorators.debug import sensitive_post_parameters

from experiments.models import Study

# Admin's log needs an account for each entry, so a deleted researcher's entries move to a locked
# account of their name with this ending. No real account can have it: names hold no spaces.
_DELETED = " (deleted)"

admin.site.unregister(User)


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):
    readonly_fields = ["last_login", "date_joined"]
    delete_confirmation_template = "admin/delete.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return User.objects.exclude(username__endswith=_DELETED).order_by("username")

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        """Without Django's transaction, in which the password would be hashed."""
        view = sensitive_post_parameters()(self._add_view)  # type: ignore[attr-defined]
        return view(request, form_url, extra_context)  # type: ignore[no-any-return]

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        obstacles = [
            f"{study.owner} owns the study {study}. Hand it over first, under its Settings."
            for study in Study.objects.filter(owner__in=objs)
        ]
        doomed = [
            f"The account {user} and its API tokens. Its entries in each study's history stay."
            for user in objs
        ]
        return doomed, {"users": len(doomed)}, set(), obstacles

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        self.delete_queryset(request, User.objects.filter(pk=obj.pk))

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            entries = LogEntry.objects.filter(user=user)
            if entries.exists():
                entries.update(user=_stand_in_for(user))
            user.delete()


def _stand_in_for(user: User) -> User:
    name = user.username[:100] + _DELETED
    return User.objects.get_or_create(username=name, defaults={"is_active": False})[0]
