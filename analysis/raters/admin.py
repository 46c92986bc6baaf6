import json
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from analysis.access import jobs_for
from analysis.models import StoredRater
from analysis.raters.downloads import replies_file, samples_file
from analysis.raters.importing import PredictionImporter
from analysis.raters.stored import delete_rater
from analysis.raters.summary import by_game, replies_in_words
from experiments.outside.pages import upload_page
from experiments.researchers.pages import render_admin
from groundwork.jobs.progress import with_progress

_REPLIES_SHOWN = 3


@admin.register(StoredRater)
class RaterAdmin(admin.ModelAdmin):
    list_display = ["name", "source", "owner", "is_shared", "created_at"]
    actions = None  # each is deleted on its own page, in portions
    delete_confirmation_template = "admin/delete.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[StoredRater]:
        return StoredRater.objects.visible_to(request.user).order_by("name")

    def has_change_permission(self, request: HttpRequest, obj: StoredRater | None = None) -> bool:
        return super().has_change_permission(request) and (not obj or obj.belongs_to(request.user))

    def has_delete_permission(self, request: HttpRequest, obj: StoredRater | None = None) -> bool:
        return super().has_delete_permission(request) and (not obj or obj.belongs_to(request.user))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django's own list would name every sample."""
        doomed = [
            f"The rater {rater}, with its samples and any replies. Finished reports stay."
            for rater in objs
        ]
        return doomed, {"raters": len(doomed)}, set(), []

    def delete_model(self, request: HttpRequest, obj: StoredRater) -> None:
        delete_rater(obj)

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return upload_page(request, PredictionImporter)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        key = int(object_id) if object_id.isdecimal() else 0
        rater = get_object_or_404(self.get_queryset(request), pk=key)
        if request.method == "POST":
            return self._share(request, rater)
        if "csv" in request.GET:
            return samples_file(rater)
        if "replies" in request.GET:
            return replies_file(rater)
        jobs = with_progress(jobs_for(request.user).filter(pk__in=rater.jobs.all()))
        if "part" in request.GET:
            return render(request, "admin/progress.html", {"jobs": jobs})
        unreadable = rater.replies.exclude(problem="").select_related("prompt")
        return render_admin(
            request,
            "rater",
            rater.name,
            rater=rater,
            jobs=jobs,
            games=by_game(rater),
            sent=json.dumps(rater.request, ensure_ascii=False),
            replies=replies_in_words(rater),
            prompt=rater.prompts.order_by("pk").first(),
            unreadable=unreadable.order_by("-pk")[:_REPLIES_SHOWN],
            may_share=self.has_change_permission(request, rater),
            may_delete=self.has_delete_permission(request, rater),
        )

    def _share(self, request: HttpRequest, rater: StoredRater) -> HttpResponse:
        if not self.has_change_permission(request, rater):
            raise PermissionDenied
        is_shared = request.POST.get("shared") == "yes"
        StoredRater.objects.filter(pk=rater.pk).update(is_shared=is_shared)
        state = "shared with all researchers" if is_shared else "not shared"
        messages.success(request, f"The rater {rater} is {state}.")
        return redirect(rater)
