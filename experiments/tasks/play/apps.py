from django.apps import AppConfig


class PlayConfig(AppConfig):
    name = "experiments.tasks.play"
    verbose_name = "Live play"

    def ready(self) -> None:
        from experiments.blocks.task import KINDS, StudyKind
        from experiments.tasks.play import (
            assignment,
            erasure,
            following,
            predictions,
            screens,
            simulated,
            wording,
        )
        from groundwork.jobs.queue import RUNNERS

        RUNNERS[predictions.JOB_KIND] = predictions.predict_match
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
            party_size=2,
            exits=wording.EXIT_MESSAGES,
            follow=following.follow,
            forget_times=erasure.forget_times,
            disclosure=following.disclosure,
            queue_predictions=predictions.queue_matches,
            tabs=("Live",),
        )
