from django.db import models

from experiments.models import Participant, Study
from modeling.models import Job


class Decision(models.Model):
    """A researcher's word on one participant, which outranks the automatic flags."""

    class Verdict(models.TextChoices):
        EXCLUDE = "exclude", "Exclude from every analysis"
        KEEP = "keep", "Keep, whatever the automatic flags say"

    participant = models.OneToOneField(Participant, models.CASCADE, related_name="decision")
    verdict = models.CharField(max_length=10, choices=Verdict)
    note = models.CharField(max_length=500)

    def __str__(self) -> str:
        return f"{self.participant}: {self.verdict}"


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
