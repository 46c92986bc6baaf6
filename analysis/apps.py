from django.apps import AppConfig


class AnalysisConfig(AppConfig):
    name = "analysis"

    def ready(self) -> None:
        from analysis import reports
        from analysis.export import archives
        from modeling.jobs.queue import RUNNERS

        RUNNERS[reports.JOB_KIND] = reports.make_report
        RUNNERS[archives.JOB_KIND] = archives.make_export
