from rest_framework import serializers

from experiments.blocks.answers import MAX_TEXT_LENGTH, read, slider_field, text_field
from experiments.blocks.task import Json, Verdict
from experiments.blocks.texts import page_html, to_inline_html
from experiments.models import Participant, Question, Step, SurveyAnswer


def questions_for(participant: Participant) -> list[Question]:
    """Somebody who was cut short before their first game ended has nothing to put on a slider."""
    questions = participant.study.questions.filter(condition__in=["", participant.condition])
    if participant.earned_exit and not participant.steps.filter(name="rate").exists():
        questions = questions.exclude(kind=Question.Kind.SLIDER)
    return list(questions)


def show(step: Step) -> Json:
    return {
        "html": page_html(step.participant.study, "survey"),
        "max_length": MAX_TEXT_LENGTH,
        "questions": [
            {
                "key": question.key,
                "kind": question.kind,
                "prompt": to_inline_html(question.prompt),
                "anchors": [question.low, question.middle, question.high],
            }
            for question in questions_for(step.participant)
        ],
    }


def save(step: Step, answer: Json) -> Verdict:
    questions = questions_for(step.participant)
    given = read(answer, {question.key: _field_for(question) for question in questions})
    rows = []
    for question in questions:
        column = "value" if question.kind == Question.Kind.SLIDER else "text"
        stored = {"question": question.key, column: given[question.key]}
        rows.append(SurveyAnswer(participant=step.participant, **stored))
    SurveyAnswer.objects.bulk_create(rows)
    return Verdict.NEXT


def _field_for(question: Question) -> serializers.Field:
    if question.kind == Question.Kind.SLIDER:
        return slider_field(question.prompt)
    return text_field(question.prompt, required=False)
