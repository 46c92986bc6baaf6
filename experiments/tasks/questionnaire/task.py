from dataclasses import dataclass
from random import Random

from experiments.blocks import settings
from experiments.blocks.items import ItemsTask
from experiments.blocks.task import Json, Screen
from experiments.models import Participant, Step
from experiments.tasks.questionnaire import screens
from experiments.tasks.questionnaire.models import Question
from experiments.tasks.questionnaire.tables import SURVEY_ANSWERS

_MINUTES_AN_ITEM = 0.4


@dataclass(frozen=True)
class QuestionnaireSettings:
    after_early_end: bool = settings.switch(
        "Also ask people whose study ends early",
        False,
        hint="Such as those whose partner left in an earlier block that then leads to an exit.",
    )


class Questionnaire(ItemsTask):
    title = "Questionnaire"
    about = "People answer your questions, with sliders or in their own words."
    settings_class = QuestionnaireSettings
    settings: QuestionnaireSettings
    pages = {"survey": "Please answer these questions."}
    labels = {"survey.title": "A few questions"}
    screens = {"survey": Screen(screens.show, screens.save)}
    tables = [SURVEY_ANSWERS]
    item_model = Question
    item_fields = ("key", "kind", "condition", "prompt", "low", "middle", "high")

    @property
    def follows_an_early_end(self) -> bool:
        return self.settings.after_early_end

    def steps(self, participant: Participant) -> list[Step]:
        return [Step(name="survey")] if screens.questions_for(self.block, participant) else []

    def simulate(self, step: Step, rng: Random) -> Json:
        answers: Json = {}
        for question in screens.questions_for(self.block, step.participant):
            is_slider = question.kind == Question.Kind.SLIDER
            answers[question.key] = rng.randint(0, 100) if is_slider else "(simulated)"
        return answers

    def minutes(self) -> float:
        return _MINUTES_AN_ITEM * self.items.count()
