"""The Data tab: exports and recruiter ids."""

import io

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from analysis.export import archives
from analysis.export.folder import write_recruiter_ids
from experiments.models import Study
from experiments.researchers.access import require_ids
from experiments.researchers.downloads import attachment
from experiments.researchers.pages import render_page, study_page
from groundwork.jobs.models import Job
from groundwork.jobs.progress import with_progress, worth_showing


@study_page
def data(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        archives.queue_export(study, excel="excel" in request.POST)
        return redirect(request.path)
    export_jobs = Job.objects.filter(pk__in=study.exports.values("job"))
    jobs = with_progress(worth_showing(export_jobs))
    exports = study.exports.exclude(finished_at=None)
    return render_page(request, study, "data", jobs=jobs, exports=exports, kept=archives.KEPT)


@study_page
def archive(request: HttpRequest, study: Study, export: int) -> HttpResponseBase:
    return archives.download(get_object_or_404(study.exports, pk=export))


@study_page
def recruiter_ids(request: HttpRequest, study: Study) -> HttpResponse:
    require_ids(request.user)
    file = io.StringIO()
    write_recruiter_ids(study, file)
    return attachment(file.getvalue(), f"{study.slug}-recruiter_ids.csv", "text/csv")
