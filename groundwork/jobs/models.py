from django.db import models


class Job(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    kind = models.CharField(max_length=50)
    title = models.CharField(max_length=200)
    status = models.CharField(max_length=20, choices=Status, default=Status.ACTIVE, db_index=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    seconds = models.FloatField("seconds of work", default=0)  # the job with the fewest goes next

    class Meta:
        app_label = "modeling"  # where its table and its permissions were released

    def __str__(self) -> str:
        return self.title


class Chunk(models.Model):
    """A short part of a job. It may run more than once, so it must be idempotent."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="chunks")
    arguments = models.JSONField()
    done = models.BooleanField(default=False)
    attempts = models.PositiveIntegerField(default=0)
    leased_until = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)

    class Meta:
        app_label = "modeling"
        indexes = [models.Index(name="chunks_in_turn", fields=["job", "done", "attempts", "id"])]

    def __str__(self) -> str:
        return f"Chunk {self.pk}"
