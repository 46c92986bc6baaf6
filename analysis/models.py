from django.db import models

from experiments.models import Study
from modeling.models import Job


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
