from django.db import models

from experiments.models import Study
from groundwork.jobs.models import Job


class Forecast(models.Model):
    """A simulation of a study's power that was asked for in admin."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="forecasts")
    pilot = models.ForeignKey(Study, models.CASCADE, null=True, related_name="+")  # gives the noise
    options = models.JSONField()  # as `Request` takes them
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    design = models.CharField(max_length=64, blank=True)  # the digest of what was simulated
    results = models.JSONField(null=True)  # as the page shows them, once it is done

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Forecast {self.pk}"
