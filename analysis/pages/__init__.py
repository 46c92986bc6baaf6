"""The admin pages that `analysis` adds to a study."""

from django.urls import path

from analysis.pages import exclusions, reports, results

app_name = "analysis"
urlpatterns = [
    path("results/", results.results, name="results"),
    path("export.zip", results.download, name="download"),
    path("exclusions/", exclusions.exclusions, name="exclusions"),
    path("reports/", reports.reports, name="reports"),
    path("reports/<int:report>/report.html", reports.page, name="report"),
    path("reports/<int:report>/report.zip", reports.archive, name="archive"),
]
