from django.apps import AppConfig


class RatingConfig(AppConfig):
    name = "experiments.tasks.rating"
    verbose_name = "Zero-shot rating"

    def ready(self) -> None:
        from experiments.blocks.task import KINDS, StudyKind
        from experiments.tasks.rating import assignment, screens, simulated, wording

        KINDS[self.label] = StudyKind(
            pages=wording.PAGES,
            labels=wording.LABELS,
            screens=screens.SCREENS,
            problems=assignment.problems,
            has_room=assignment.has_room,
            places=assignment.places,
            assign=assignment.assign,
            simulate=simulated.answer,
        )
