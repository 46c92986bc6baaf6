from django.apps import AppConfig


class ModelingConfig(AppConfig):
    name = "modeling"
    verbose_name = "Modelling"

    def ready(self) -> None:
        from modeling import pools
        from modeling.jobs.queue import RUNNERS

        RUNNERS[pools.JOB_KIND] = pools.fill_batch
