"""A participant's answers to a questionnaire, for their page in admin."""

from collections.abc import Iterator

from experiments.models import Block, Participant
from experiments.researchers.records import RECORDS, Cells, Record
from experiments.tasks.questionnaire.models import Question, SurveyAnswer

_CHECK = {True: "Passed", False: "Missed", None: ""}


def _answers(participant: Participant, block: Block) -> Iterator[Cells]:
    questions = {question.key: question for question in block.questions.all()}
    for answer in participant.survey_answers.filter(block=block).order_by("pk"):
        name = f"{answer.question}: {answer.statement}" if answer.statement else answer.question
        yield name, _as_given(answer, questions.get(answer.question)), _CHECK[answer.correct]


def _as_given(answer: SurveyAnswer, question: Question | None) -> object:
    if answer.declined:
        return "(Prefers not to say)"
    if answer.number is not None:
        return f"{answer.number:.15g}"
    if answer.value is not None:
        return answer.value
    if not answer.choice:
        return answer.text
    options = question.of_its_kind.options() if question else []
    words = {option.key: option.words for option in options}
    return "\n".join(_with_words(key, words.get(key, key)) for key in answer.choice.split())


def _with_words(key: str, words: str) -> str:
    """The key is what the export has. An option that was given none has its words for one."""
    return words if key == words.replace(" ", "_") else f"{words} ({key})"


RECORDS.append(
    Record(
        "Answers",
        ("Question", "Answer", "Attention check"),
        _answers,
        permission="experiments.view_surveyanswer",
        prose_columns=(1,),
    )
)
