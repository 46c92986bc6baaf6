"""A participant's answers to a questionnaire, for their page in admin."""

from collections.abc import Iterator

from experiments.models import Block, Participant
from experiments.researchers.records import RECORDS, Cells, Record


def _answers(participant: Participant, block: Block) -> Iterator[Cells]:
    for answer in participant.survey_answers.filter(block=block).order_by("pk"):
        yield answer.question, answer.text if answer.value is None else answer.value


RECORDS.append(
    Record(
        "Answers",
        ("Question", "Answer"),
        _answers,
        permission="experiments.view_surveyanswer",
        prose_columns=(1,),
    )
)
