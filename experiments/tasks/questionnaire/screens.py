from rest_framework import serializers

from experiments.blocks.answers import MAX_TEXT_LENGTH, read, slider_field, text_field
from experiments.blocks.task import Json, Verdict, block_of
from experiments.blocks.texts import page_html, to_inline_html
from experiments.models import Block, Participant, Step
from experiments.tasks.questionnaire.models import Question, SurveyAnswer


def questions_for(block: Block, participant: Participant) -> list[Question]:
    """Somebody who was cut short before their first game ended has nothing to put on a slider."""
    questions = block.questions.filter(condition__in=["", participant.condition])
    if participant.earned_exit:
        ended_early = participant.passages.exclude(cut_short="").values("block")
        judged = participant.trials.filter(block__in=ended_early, judgement__isnull=False)
        if not judged.exists():
            questions = questions.exclude(kind=Question.Kind.SLIDER)
    return list(questions)


def show(step: Step) -> Json:
    return {
        "html": page_html(block_of(step), "survey"),
        "max_length": MAX_TEXT_LENGTH,
        "questions": [
            {
                "key": question.key,
                "kind": question.kind,
                "prompt": to_inline_html(question.prompt),
                "anchors": [question.low, question.middle, question.high],
            }
            for question in questions_for(block_of(step), step.participant)
        ],
    }


def save(step: Step, answer: Json) -> Verdict:
    questions = questions_for(block_of(step), step.participant)
    given = read(answer, {question.key: _field_for(question) for question in questions})
    rows = []
    for question in questions:
        column = "value" if question.kind == Question.Kind.SLIDER else "text"
        stored = {"question": question.key, column: given[question.key]}
        rows.append(SurveyAnswer(participant=step.participant, block=block_of(step), **stored))
    SurveyAnswer.objects.bulk_create(rows)
    return Verdict.NEXT


def _field_for(question: Question) -> serializers.Field:
    if question.kind == Question.Kind.SLIDER:
        return slider_field(question.prompt)
    return text_field(question.prompt, required=False)
