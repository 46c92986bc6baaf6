"""The Reports tab: asking for a report, and reading it."""

import io
import math
import zipfile
from typing import Any

from csp.constants import NONE, UNSAFE_INLINE
from csp.decorators import csp
from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from analysis.access import reports_for
from analysis.models import Report, StoredRater
from analysis.report.jobs import JOB_KIND, jobs_beside, queue_report
from analysis.report.making import (
    Options,
    as_planned,
    check_pooling,
    planned_raters,
    rough_minutes,
)
from experiments.models import Study
from experiments.researchers.downloads import attachment
from experiments.researchers.forms import offer
from experiments.researchers.pages import render_page, study_page
from groundwork.errors import InputError
from groundwork.jobs.models import Job
from groundwork.jobs.progress import with_progress, worth_showing
from groundwork.numbers import WholeNumberField
from modeling.statistics.plan import DISTANCES, MAX_SEED, plan_in

_ASK_ABOVE_MINUTES = 10


class ReportForm(forms.Form):
    others = forms.ModelMultipleChoiceField(
        Study.objects.none(),
        required=False,
        label="Together with",
        widget=forms.CheckboxSelectMultiple,
    )
    agents = forms.CharField(
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 2}),
        help_text="One a line, to compare with the Intuitive Gamer and Random. Empty for those of "
        "the plan, or else the Expert and the paper's variants.",
    )
    raters = forms.ModelMultipleChoiceField(
        StoredRater.objects.none(),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Outside models, to set beside the agents.",
    )
    seed = WholeNumberField(min_value=0, max_value=MAX_SEED)
    outliers = forms.ChoiceField(
        label="Outliers by distance in", choices=[(name, name) for name in DISTANCES]
    )
    simulated = forms.BooleanField(required=False, label="Simulated participants instead of people")

    def __init__(self, study: Study, *args: Any) -> None:
        plan = plan_in(study.plan)
        super().__init__(*args)
        self.initial = {
            "others": Study.objects.filter(slug__in=plan.together_with),
            "agents": "\n".join(plan.agents),
            "raters": StoredRater.objects.filter(name__in=planned_raters([study])),
            "seed": plan.seed,
            "outliers": plan.outliers,
        }
        self.study = study

    def clean_agents(self) -> list[str]:
        agents = [line for line in self.cleaned_data["agents"].splitlines() if line.strip()]
        try:
            Options(agents)
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        return agents

    def clean_raters(self) -> list[str]:
        names = [rater.name for rater in self.cleaned_data["raters"]]
        try:
            Options(raters=names)
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        return names

    def clean(self) -> None:
        studies = [self.study, *self.cleaned_data.get("others", ())]
        try:
            check_pooling(studies, self.cleaned_data["simulated"])
        except InputError as error:
            self.add_error("others", str(error))

    @property
    def options(self) -> Options:
        given = self.cleaned_data
        return as_planned(
            [self.study, *given.get("others", ())],
            given["agents"],
            given["seed"],
            simulated=given["simulated"],
            outliers=given["outliers"],
            raters=given.get("raters", []),
        )


@study_page
def reports(request: HttpRequest, study: Study) -> HttpResponse:
    visible = reports_for(request.user).filter(study=study)
    jobs = with_progress(_jobs_to_show(visible))
    form = ReportForm(study, request.POST or None)
    minutes = 0
    others = Study.objects.visible_to(request.user).exclude(pk=study.pk).order_by("slug")
    raters = StoredRater.objects.visible_to(request.user).order_by("name")
    for name, choices in (("others", others), ("raters", raters)):
        offer(form, name, choices)
        if not choices.exists() and not form.data.get(name):
            del form.fields[name]
    if form.is_valid():
        chosen = list(form.cleaned_data.get("others", ()))
        options = form.options
        minutes = math.ceil(sum(rough_minutes([study, *chosen], agent) for agent in options.rivals))
        if minutes <= _ASK_ABOVE_MINUTES or request.POST.get("agreed") == str(minutes):
            queue_report(study, chosen, options)
            return redirect(request.path)
    done = visible.exclude(archive=None).defer("archive").prefetch_related("others").order_by("-pk")
    return render_page(
        request, study, "reports", form=form, minutes=minutes, jobs=jobs, reports=done
    )


def _jobs_to_show(reports: QuerySet[Report]) -> QuerySet[Job]:
    """The jobs of reports that are being made, and of the last one if it has failed."""
    # Ids are read first, since SQLite limits how deeply queries nest.
    job_ids = list(reports.values_list("jobs", flat=True))
    report_jobs = worth_showing(Job.objects.filter(pk__in=job_ids, kind=JOB_KIND))
    return jobs_beside(list(report_jobs)).exclude(status=Job.Status.CANCELLED)


def _archive_of(request: HttpRequest, study: Study, report: int) -> bytes:
    found = get_object_or_404(
        reports_for(request.user).exclude(archive=None), study=study, pk=report
    )
    return bytes(found.archive or b"")


@csp({"default-src": [NONE], "img-src": ["data:"], "style-src": [UNSAFE_INLINE]})  # it is one file
@study_page
def page(request: HttpRequest, study: Study, report: int) -> HttpResponse:
    with zipfile.ZipFile(io.BytesIO(_archive_of(request, study, report))) as files:
        return HttpResponse(files.read("report.html"))


@study_page
def archive(request: HttpRequest, study: Study, report: int) -> HttpResponse:
    name = f"{study.slug}-report-{report}.zip"
    return attachment(_archive_of(request, study, report), name, "application/zip")
