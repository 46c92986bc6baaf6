from django.apps import AppConfig


class ModelingConfig(AppConfig):
    name = "modeling"
    verbose_name = "Modelling"

    def ready(self) -> None:
        from groundwork.jobs.queue import COMPUTING, RUNNERS
        from modeling import distributions, fits, pools, proofs
        from modeling.agents.fitted import STORES

        STORES[:] = [fits.stored_weights]
        RUNNERS[pools.JOB_KIND] = pools.fill_batches
        RUNNERS[proofs.JOB_KIND] = proofs.prove
        RUNNERS[distributions.JOB_KIND] = distributions.store_distributions
        COMPUTING.update([distributions.JOB_KIND, pools.JOB_KIND, proofs.JOB_KIND])
