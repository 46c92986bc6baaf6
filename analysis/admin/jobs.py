"""The list of jobs. It is here, above all that a job can belong to."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join

from analysis.access import jobs_for
from modeling.jobs.progress import progress_of, with_counts
from modeling.jobs.queue import cancel_job, retry_job
from modeling.models import Job


@admin.register(Job)
class JobAdmin(admin.ModelAdmin):
    list_display = ["title", "status", "progress", "created_at", "finished_at", "error"]
    list_filter = ["status"]
    readonly_fields = ["progress", "details"]
    actions = ["cancel", "retry"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        return with_counts(jobs_for(request.user)).order_by("-pk")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return obj is None and super().has_change_permission(request)  # the actions, but no form

    def has_delete_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return request.user.is_superuser

    def progress(self, job: Any) -> str:
        return progress_of(job)

    @admin.display(description="Failed chunks")
    def details(self, job: Job) -> str:
        failed = job.chunks.exclude(error="").values_list("pk", "error")[:5]
        return format_html_join("", "<p>Chunk {}</p><pre>{}</pre>", failed) or "None"

    @admin.action(description="Cancel the selected jobs", permissions=["change"])
    def cancel(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        self.message_user(request, f"Active jobs cancelled: {sum(map(cancel_job, jobs))}.")

    @admin.action(description="Retry the selected jobs", permissions=["change"])
    def retry(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        self.message_user(request, f"Stopped jobs queued again: {sum(map(retry_job, jobs))}.")
