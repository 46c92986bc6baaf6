from django.apps import AppConfig


class ExperimentsConfig(AppConfig):
    name = "experiments"
    verbose_name = "People"

    def ready(self) -> None:
        from experiments.participation import simulated
        from groundwork.jobs.queue import RUNNERS

        RUNNERS[simulated.JOB_KIND] = simulated.run_party
