"""The Data tab: exports, recruiter ids and erasure."""

import io

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from analysis.export import archives
from analysis.export.folder import write_recruiter_ids
from experiments.models import Study
from experiments.models.recruiter_ids import simplified
from experiments.recruiting import erasure
from experiments.recruiting.payments import unpaid_to
from experiments.researchers.access import SEE_IDS, require_ids
from experiments.researchers.downloads import attachment
from experiments.researchers.pages import done, render_page, study_page
from groundwork.jobs.models import Job
from groundwork.jobs.progress import with_progress, worth_showing


@study_page
def data(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        archives.queue_export(study, excel="excel" in request.POST)
        return redirect(request.path)
    jobs = with_progress(worth_showing(Job.objects.filter(pk__in=study.exports.values("job"))))
    exports = study.exports.exclude(finished_at=None)
    return render_page(request, study, "data", jobs=jobs, exports=exports, kept=archives.KEPT)


@study_page
def archive(request: HttpRequest, study: Study, export: int) -> HttpResponseBase:
    return archives.download(request, get_object_or_404(study.exports, pk=export))


@study_page
def recruiter_ids(request: HttpRequest, study: Study) -> HttpResponse:
    require_ids(request.user)
    write_recruiter_ids(study, file := io.StringIO())
    return attachment(file.getvalue(), f"{study.slug}-recruiter_ids.csv", "text/csv")


@study_page
def erase(request: HttpRequest, study: Study) -> HttpResponse:
    """Asked by POST, so that no address holds a recruiter id."""
    typed = "".join(filter(str.isprintable, request.POST.get("who", ""))).strip()
    named = Q(pseudonym__iexact=typed)
    if request.user.has_perm(SEE_IDS):
        named |= Q(identity__person_key=simplified(typed))
    person = study.participants.filter(named, erased_at=None).first() if typed else None
    unpaid = unpaid_to(person) if person else 0
    if person and request.POST.get("confirmed") == str(person.pk):
        if request.POST.get("unpaid", str(unpaid)) == str(unpaid):
            erasure.erase(person)
            return done(request, study, f"Erased {person}.", "analysis:data")
        messages.warning(request, "Nobody was erased: what they are owed has changed. Look again.")
    return render_page(request, study, "erase", typed=typed, person=person, unpaid=unpaid)
