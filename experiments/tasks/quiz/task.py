from dataclasses import dataclass
from random import Random

from rest_framework import serializers

from experiments.blocks import settings
from experiments.blocks.items import ItemsTask
from experiments.blocks.registry import comes_first
from experiments.blocks.task import Json, Screen
from experiments.models import ExitReason, Participant, Step
from experiments.participation.passages import prepare_next_main_block
from experiments.recruiting.recruiters import PROLIFIC, recruiter_of, unfair_exits
from experiments.tasks.quiz import screens
from experiments.tasks.quiz.models import QuizItem
from experiments.tasks.quiz.tables import QUIZ_ANSWERS
from groundwork.uploads.schemas import columns_of

_MINUTES_AN_ITEM = 0.3
_ITEM_FIELDS = ("condition", "prompt", "options", "answer", "explanation")


@dataclass(frozen=True)
class QuizSettings:
    quiz_attempts: int = settings.whole_number(
        "Attempts allowed", 3, least=1, most=20, hint="Whoever fails the last one leaves the study."
    )
    with_instructions: bool = settings.switch(
        "Show the next task's instructions before the quiz",
        True,
        hint="People can read them again during the quiz, and do not get them a second time.",
    )


class Quiz(ItemsTask):
    title = "Quiz"
    about = "People show that they have understood, in a limited number of attempts."
    settings_class = QuizSettings
    settings: QuizSettings
    pages = {"quiz": "Please answer these questions, so that we know the instructions were clear."}
    labels = {
        "quiz.title": "A quick check",
        "quiz.instructions": "Read the instructions again",
        "quiz.pledge": "I will answer on my own, with no help from other people, "
        "websites or AI tools.",
        "quiz.attempt": "Attempt {number} of {count}",
        "quiz.retry": "Not all answers were right. Please read the notes and try again.",
        "quiz.wrong": "Not quite.",
    }
    screens = {"quiz": Screen(screens.show, screens.save)}
    tables = [QUIZ_ANSWERS]
    item_model = QuizItem

    def item_schema(self) -> dict[str, serializers.Field]:
        return columns_of(QuizItem, _ITEM_FIELDS, as_lines=["options"])

    def describe_parts(self) -> Json:
        return {"items": list(self.items.values(*_ITEM_FIELDS))}

    def steps(self, participant: Participant) -> list[Step]:
        if self.settings.with_instructions:
            prepare_next_main_block(participant)
        instructing = screens.instructing_task(self.block, participant)
        instructions = instructing.instruction_steps(participant) if instructing else []
        return [*instructions, Step(name="quiz")]

    def simulate(self, step: Step, rng: Random) -> Json:
        items = screens.items_for(self.block, step.participant)
        return {"attempt": 1, "pledge": True, **{str(item.pk): item.answer for item in items}}

    def minutes(self) -> float:
        return _MINUTES_AN_ITEM * (1 + self.items.count())

    def warnings(self) -> list[str]:
        if not self.items.exists():
            return []
        found = []
        if recruiter_of(self.study) == PROLIFIC and self.settings.quiz_attempts < 2:
            found.append(
                "Prolific asks for at least two attempts at a quiz. Change that under Design."
            )
        if not comes_first(self) and unfair_exits(self.study, [ExitReason.FAILED_QUIZ]):
            found.append(
                "Whoever fails it has already done a task, and that exit earns less than the "
                "reward. Put the quiz first, or raise the exit's pay under Recruit."
            )
        return found
