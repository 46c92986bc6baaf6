"""The questions that one person gets, in the order in which they see options and statements."""

from dataclasses import dataclass
from random import Random

from experiments.blocks.registry import task_of
from experiments.models import Block, Participant
from experiments.tasks.questionnaire.models import Question
from experiments.tasks.questionnaire.options import Option, options_in


@dataclass(frozen=True)
class Asked:
    question: Question
    options: list[Option]
    statements: list[Option]

    @property
    def parts(self) -> dict[str, Option | None]:
        """What is answered, by its name in the browser: each statement, or else the question."""
        key = self.question.key
        if not self.statements:
            return {key: None}
        return {f"{key}:{statement.number}": statement for statement in self.statements}

    @property
    def order_shown(self) -> list[Option]:
        return self.statements or self.options


def questions_for(block: Block, participant: Participant) -> list[Question]:
    """Somebody who was cut short before their first game ended has nothing to put on a slider."""
    questions = block.questions.filter(condition__in=["", participant.condition])
    if participant.earned_exit:
        ended_early = participant.passages.exclude(cut_short="").values("block")
        judged = participant.trials.filter(block__in=ended_early, judgement__isnull=False)
        if not judged.exists():
            questions = questions.exclude(kind=Question.Kind.SLIDER)
    return list(questions)


def asked_of(block: Block, participant: Participant) -> list[Asked]:
    seed = task_of(block).rng_for(participant).getrandbits(64)
    everything = []
    for question in questions_for(block, participant):
        asked = Asked(question, question.of_its_kind.options(), options_in(question.statements))
        if question.shuffle:
            Random(f"{seed}|{question.key}").shuffle(asked.order_shown)
        everything.append(asked)
    return everything
