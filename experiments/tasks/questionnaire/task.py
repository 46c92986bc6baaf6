from dataclasses import dataclass
from random import Random

from rest_framework import serializers

from experiments.blocks import settings
from experiments.blocks.items import ItemsTask
from experiments.blocks.task import Json, Screen
from experiments.models import Participant, Step
from experiments.tasks.questionnaire import design, screens, wording
from experiments.tasks.questionnaire.asked import asked_of, questions_for
from experiments.tasks.questionnaire.models import Question
from experiments.tasks.questionnaire.options import lines_in
from experiments.tasks.questionnaire.tables import SURVEY_ANSWERS

_MINUTES_AN_ITEM = 0.4
_MINUTES_A_STATEMENT = 0.15


@dataclass(frozen=True)
class QuestionnaireSettings:
    after_early_end: bool = settings.switch(
        "Also ask people whose study ends early",
        False,
        hint="Such as those whose partner left in an earlier block that then leads to an exit.",
    )


class Questionnaire(ItemsTask):
    title = "Questionnaire"
    about = "People answer your questions, with choices, scales, numbers, sliders or words."
    settings_class = QuestionnaireSettings
    settings: QuestionnaireSettings
    pages = wording.PAGES
    labels = wording.LABELS
    screens = {"survey": Screen(screens.show, screens.save)}
    tables = [SURVEY_ANSWERS]
    item_model = Question

    @property
    def follows_an_early_end(self) -> bool:
        return self.settings.after_early_end

    def item_schema(self) -> dict[str, serializers.Field]:
        return design.question_fields()

    def describe_parts(self) -> Json:
        return {"items": [design.describe_question(question) for question in self.items]}

    def restore_parts(self, parts: Json) -> None:
        for number, values in enumerate(parts.get("items", []), 1):
            design.refuse_unused_settings(values, f"items, item {number}")
        super().restore_parts(parts)

    def steps(self, participant: Participant) -> list[Step]:
        return [Step(name="survey")] if questions_for(self.block, participant) else []

    def simulate(self, step: Step, rng: Random) -> Json:
        answers: Json = {}
        for asked in asked_of(self.block, step.participant):
            kind = asked.question.of_its_kind
            for name, statement in asked.parts.items():
                answers[name] = kind.simulate(kind.right_answer(statement), rng)
        return answers

    def minutes(self) -> float:
        statements = self.items.values_list("statements", flat=True)
        count = sum(len(lines_in(text)) for text in statements)
        return _MINUTES_AN_ITEM * len(statements) + _MINUTES_A_STATEMENT * count
