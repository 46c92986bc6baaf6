from experiments.answers import MAX_TEXT_LENGTH, read, slider_field, text_field
from experiments.kinds import Json, Verdict
from experiments.models import Participant, Question, Step, SurveyAnswer
from experiments.texts import page_html, to_inline_html


def questions_for(participant: Participant) -> list[Question]:
    return list(participant.study.questions.filter(condition__in=["", participant.condition]))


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
    sliders = {
        question.key: question.kind == Question.Kind.SLIDER
        for question in questions_for(step.participant)
    }
    fields = {
        key: slider_field() if slider else text_field(required=False)
        for key, slider in sliders.items()
    }
    SurveyAnswer.objects.bulk_create(
        SurveyAnswer(
            participant=step.participant, question=key, **{"value" if sliders[key] else "text": got}
        )
        for key, got in read(answer, fields).items()
    )
    return Verdict.NEXT
