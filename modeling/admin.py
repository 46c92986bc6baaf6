from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join

from modeling.jobs.queue import cancel_job, retry_job, time_left
from modeling.models import Job


def _progress(job: Job, finished: int, total: int) -> str:
    left = time_left(job)
    words = f", about {timedelta(seconds=round(left.total_seconds()))} left" if left else ""
    bar = '<progress value="{0}" max="{1}" aria-label="Progress"></progress> {0} of {1}{2}'
    return format_html(bar, finished, total, words)


def with_progress(jobs: QuerySet[Job]) -> list[tuple[Job, str]]:
    """Those that are not done, for templates/admin/run/progress.html."""
    return [
        (job, _progress(job, job.chunks.filter(done=True).count(), job.chunks.count()))
        for job in jobs.exclude(status=Job.Status.DONE).order_by("pk")
    ]


@admin.register(Job)
class JobAdmin(admin.ModelAdmin):
    list_display = ["title", "status", "progress", "created_at", "finished_at", "error"]
    list_filter = ["status"]
    readonly_fields = ["progress", "details"]
    actions = ["cancel", "retry"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        finished = Count("chunks", filter=Q(chunks__done=True))
        return Job.objects.annotate(total=Count("chunks"), finished=finished).order_by("-pk")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return obj is None and super().has_change_permission(request)  # the actions, but no form

    def progress(self, job: Any) -> str:
        return _progress(job, job.finished, job.total)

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
