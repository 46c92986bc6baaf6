"""A participant's answers to a quiz, for their page in admin."""

from collections.abc import Iterator

from experiments.models import Block, Participant
from experiments.researchers.records import RECORDS, Cells, Record


def _answers(participant: Participant, block: Block) -> Iterator[Cells]:
    answers = participant.quiz_answers.filter(item__block=block).select_related("item")
    for answer in answers.order_by("attempt", "item"):
        options = dict(enumerate(answer.item.choices, 1))
        # The quiz may have been edited since a preview answered it.
        chosen = options.get(answer.choice, f"Option {answer.choice}")
        yield answer.attempt, answer.item.prompt, chosen, "Yes" if answer.correct else "No"


RECORDS.append(
    Record(
        "Quiz answers",
        ("Attempt", "Question", "Answer", "Correct"),
        _answers,
        permission="experiments.view_quizanswer",
        prose_columns=(1, 2),
    )
)
