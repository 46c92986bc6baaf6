"""A participant's answers to a questionnaire, for their page in admin."""

from collections.abc import Iterator

from experiments.models import Block, Participant
from experiments.researchers.records import RECORDS, Cells, Record
from experiments.tasks.questionnaire.models import SurveyAnswer

_CHECK = {True: "Passed", False: "Missed", None: ""}


def _answers(participant: Participant, block: Block) -> Iterator[Cells]:
    for answer in participant.survey_answers.filter(block=block).order_by("pk"):
        name = f"{answer.question}: {answer.statement}" if answer.statement else answer.question
        yield name, _as_given(answer), _CHECK[answer.correct]


def _as_given(answer: SurveyAnswer) -> object:
    if answer.declined:
        return "(Prefers not to say)"
    if answer.number is not None:
        return f"{answer.number:.15g}"
    if answer.value is not None:
        return answer.value
    return answer.choice or answer.text


RECORDS.append(
    Record(
        "Answers",
        ("Question", "Answer", "Attention check"),
        _answers,
        permission="experiments.view_surveyanswer",
        prose_columns=(1,),
    )
)
