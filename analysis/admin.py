"""The list of jobs. It is here, above all that a job can belong to."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from analysis.access import jobs_for
from analysis.raters import admin as raters  # noqa: F401  (it registers its pages)
from analysis.search import admin as searches  # noqa: F401  (it registers its pages)
from experiments.researchers.pages import render_admin
from groundwork.jobs.models import Job
from groundwork.jobs.progress import progress_of, with_counts
from groundwork.jobs.queue import cancel_job, children_of, delete_job, retry_job


@admin.register(Job)
class JobAdmin(admin.ModelAdmin):
    list_display = ["title", "status", "progress", "created_at", "finished_at", "error"]
    list_filter = ["status"]
    actions = ["cancel", "retry"]
    delete_confirmation_template = "admin/delete.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        return with_counts(jobs_for(request.user)).order_by("-pk")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return obj is None and super().has_change_permission(request)  # the actions, but no form

    def has_delete_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        """An active job is cancelled first, or its children would run on."""
        return request.user.is_superuser and not (obj and obj.status == Job.Status.ACTIVE)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django's own list would name every chunk."""
        doomed = [f"The job {job}. What it has computed is kept." for job in objs]
        active = [f"The job {job} is active." for job in objs if job.status == Job.Status.ACTIVE]
        return doomed, {"jobs": len(doomed)}, set(), active

    def delete_model(self, request: HttpRequest, obj: Job) -> None:
        delete_job(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Job]) -> None:
        for job in queryset:
            delete_job(job)

    def progress(self, job: Any) -> str:
        return progress_of(job)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        number = int(object_id) if object_id.isdecimal() else 0
        job = get_object_or_404(self.get_queryset(request), pk=number)
        if request.method == "POST":
            return self._act(request, job)
        return render_admin(
            request,
            "job",
            job.title,
            job=job,
            progress=progress_of(job),
            children=children_of(job),
            failed=job.chunks.exclude(error="")[:5],
            may_change=self.has_change_permission(request),
        )

    def _act(self, request: HttpRequest, job: Job) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        action = request.POST.get("action")
        if action == "cancel" and cancel_job(job):
            messages.success(request, "Cancelled the job.")
        elif action == "retry" and retry_job(job):
            messages.success(request, "Queued the job again.")
        else:
            messages.warning(request, f"Nothing was changed: the job is already {job.status}.")
        return redirect(request.path)

    @admin.action(description="Cancel the selected jobs", permissions=["change"])
    def cancel(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        self.message_user(request, f"Active jobs cancelled: {sum(map(cancel_job, jobs))}.")

    @admin.action(description="Retry the selected jobs", permissions=["change"])
    def retry(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        self.message_user(request, f"Stopped jobs queued again: {sum(map(retry_job, jobs))}.")
