"""The pages that `analysis` adds to a study. Each view is in its subject's folder."""

from django.urls import path

from analysis.export import pages as data
from analysis.fieldwork import erasure, exclusions, monitor
from analysis.power import pages as power
from analysis.report import pages as reports
from analysis.results import inventions
from analysis.results import pages as results

app_name = "analysis"
urlpatterns = [
    path("power/", power.power, name="power"),
    path("results/", results.results, name="results"),
    path("inventions/", inventions.inventions, name="inventions"),
    path("monitor/", monitor.monitor, name="monitor"),
    path("data/", data.data, name="data"),
    path("data/<int:export>/export.zip", data.archive, name="export"),
    path("data/recruiter_ids.csv", data.recruiter_ids, name="recruiter_ids"),
    path("data/erase/", erasure.erase, name="erase"),
    path("exclusions/", exclusions.exclusions, name="exclusions"),
    path("reports/", reports.reports, name="reports"),
    path("reports/<int:report>/report.html", reports.page, name="report"),
    path("reports/<int:report>/report.zip", reports.archive, name="archive"),
]
