"""Files that workers make for a study."""

from django.db import models

from experiments.models import Study
from groundwork.jobs.models import Job


class Report(models.Model):
    """One that was asked for in admin. It is kept here, as its worker may be elsewhere."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="reports")
    others = models.ManyToManyField(Study, related_name="+")
    options = models.JSONField()  # as `Options` takes them
    created_at = models.DateTimeField(auto_now_add=True)
    jobs = models.ManyToManyField(Job, related_name="+")
    archive = models.BinaryField(null=True)  # a zip, once it is done

    def __str__(self) -> str:
        return f"Report {self.pk}"


class Export(models.Model):
    """A zip that was asked for in admin or through the API."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="exports")
    excel = models.BooleanField(default=False, help_text="Add a workbook and byte-order marks.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)
    size = models.BigIntegerField(null=True, help_text="In bytes.")
    sha256 = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Export {self.pk}"

    @property
    def status(self) -> str:
        if self.finished_at:
            return Job.Status.DONE
        return self.job.status if self.job else Job.Status.CANCELLED


class ExportPiece(models.Model):
    export = models.ForeignKey(Export, models.CASCADE, related_name="pieces")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Piece {self.pk}"
