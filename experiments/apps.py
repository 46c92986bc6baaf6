from django.apps import AppConfig


class ExperimentsConfig(AppConfig):
    name = "experiments"

    def ready(self) -> None:
        from experiments.blocks.registry import installed_tasks
        from experiments.outside import uploads
        from experiments.participation import simulated
        from experiments.predictions import self_play
        from experiments.prolific import checks
        from groundwork.jobs.queue import RECURRING, RUNNERS

        RUNNERS[checks.JOB_KIND] = checks.check
        RECURRING[checks.JOB_KIND] = checks.queue_due_checks
        RUNNERS[simulated.JOB_KIND] = simulated.run_party
        RUNNERS[self_play.PLAN_KIND] = self_play.plan_predictions
        RUNNERS[uploads.JOB_KIND] = uploads.check_or_store
        for task in installed_tasks().values():
            RUNNERS.update(task.jobs)
