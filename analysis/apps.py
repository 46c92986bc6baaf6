from django.apps import AppConfig


class AnalysisConfig(AppConfig):
    name = "analysis"
    verbose_name = "Searches and raters"

    def ready(self) -> None:
        from analysis.export import archives
        from analysis.power import jobs as power
        from analysis.raters import asking
        from analysis.raters.stored import named
        from analysis.report import jobs as reports
        from analysis.search import running
        from experiments.design.plans import RATER_FINDERS
        from groundwork.jobs.queue import CAN_RUN_HERE, CHILDREN, COMPUTING, RUNNERS

        RUNNERS[reports.JOB_KIND] = reports.make_report
        RUNNERS[power.JOB_KIND] = power.make_forecast
        RUNNERS[archives.JOB_KIND] = archives.make_export
        RUNNERS[running.JOB_KIND] = running.score_games
        RUNNERS[running.DRAW_KIND] = running.draw_games
        RUNNERS[asking.JOB_KIND] = asking.ask
        CAN_RUN_HERE[asking.JOB_KIND] = asking.can_ask_here
        CHILDREN[reports.JOB_KIND] = reports.prediction_jobs
        COMPUTING.add(running.JOB_KIND)
        RATER_FINDERS.append(named)
