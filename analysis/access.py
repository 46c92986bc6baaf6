"""Which reports and jobs a researcher sees: those of what they may see."""

from typing import Any

from django.db.models import Q, QuerySet

from analysis.models import Export, Report, Search, StoredRater
from experiments.models import Study
from groundwork.jobs.models import Job
from groundwork.jobs.queue import DRAFT
from modeling.models import Run


def reports_for(user: Any) -> QuerySet[Report]:
    """A report shows the data of all of its studies."""
    visible = Study.objects.visible_to(user)
    hidden = Study.objects.exclude(pk__in=visible)
    return Report.objects.filter(study__in=visible).exclude(others__in=hidden)


def jobs_for(user: Any) -> QuerySet[Job]:
    if user.is_superuser:
        return Job.objects.exclude(status=DRAFT)
    studies = Study.objects.visible_to(user)
    theirs = Q(pk__in=Export.objects.filter(study__in=studies).values("job"))
    for owners in (
        studies,
        reports_for(user),
        Run.objects.visible_to(user),
        Search.objects.visible_to(user),
        StoredRater.objects.filter(study__in=studies),  # sharing a rater does not share its job
    ):
        theirs |= Q(pk__in=owners.values("jobs"))
    return Job.objects.filter(theirs)
