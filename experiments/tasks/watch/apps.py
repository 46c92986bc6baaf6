from django.apps import AppConfig


class WatchConfig(AppConfig):
    name = "experiments.tasks.watch"
    verbose_name = "Watch and predict"

    def ready(self) -> None:
        from experiments.blocks.task import KINDS, StudyKind
        from experiments.tasks.watch import (
            assignment,
            design,
            predictions,
            sampling,
            screens,
            simulated,
            wording,
        )
        from groundwork.jobs.queue import RUNNERS

        RUNNERS[sampling.JOB_KIND] = sampling.play_matches
        RUNNERS[predictions.JOB_KIND] = predictions.predict_stops
        KINDS[self.label] = StudyKind(
            pages=wording.PAGES,
            labels=wording.LABELS,
            screens=screens.SCREENS,
            problems=assignment.problems,
            warnings=assignment.warnings,
            has_room=assignment.has_room,
            places=assignment.places,
            assign=assignment.assign,
            simulate=simulated.answer,
            queue_predictions=predictions.queue_stops,
            copy_parts=sampling.copy_stimuli,
            own_parts=("stimuli",),
            describe_parts=design.describe_stimuli,
            restore_parts=design.restore_stimuli,
            tabs=("Stimuli", "Boards"),
        )
