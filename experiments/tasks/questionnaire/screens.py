from typing import Any

from django.utils.translation import gettext
from rest_framework import serializers

from experiments.blocks.answers import read
from experiments.blocks.task import Json, Verdict, block_of
from experiments.blocks.texts import page_html, to_inline_html
from experiments.models import Step
from experiments.tasks.questionnaire.asked import Asked, asked_of
from experiments.tasks.questionnaire.models import Question, SurveyAnswer
from experiments.tasks.questionnaire.options import Option, keys_of

DECLINED = {"declined": True}  # what a browser sends for "Prefer not to say"


def show(step: Step) -> Json:
    block = block_of(step)
    questions = [_show_question(asked) for asked in asked_of(block, step.participant)]
    return {"html": page_html(block, "survey"), "questions": questions}


def _show_question(asked: Asked) -> Json:
    """The right answer stays here, and so do the keys of options and statements."""
    question = asked.question
    return {
        "key": question.key,
        "kind": question.kind,
        "prompt": to_inline_html(question.prompt),
        "required": question.needs_an_answer,
        "may_decline": question.prefer_not_to_say,
        "options": [{"number": option.number, "words": option.words} for option in asked.options],
        "statements": [
            {"key": name, "prompt": to_inline_html(statement.words)}
            for name, statement in asked.parts.items()
            if statement
        ],
        **question.of_its_kind.show(),
    }


class _AnswerField(serializers.Field):
    """It gives a value of the question's kind, or DECLINED, or None for no answer."""

    def __init__(self, question: Question, statement: Option | None) -> None:
        super().__init__(label=statement.words if statement else question.prompt)
        self.question = question

    def run_validation(self, data: Any = serializers.empty) -> Any:
        if data == DECLINED and self.question.prefer_not_to_say:
            return DECLINED
        value = None if _is_blank(data) else self.question.of_its_kind.field().run_validation(data)
        if not _is_blank(value):  # a text may turn out to be only spaces
            return value
        if self.question.needs_an_answer:
            raise serializers.ValidationError(gettext("This field is required."))
        return None


def _is_blank(data: Any) -> bool:
    return data in (serializers.empty, None, "", [])


def save(step: Step, answer: Json) -> Verdict:
    block = block_of(step)
    everything = asked_of(block, step.participant)
    fields: dict[str, serializers.Field] = {
        name: _AnswerField(asked.question, statement)
        for asked in everything
        for name, statement in asked.parts.items()
    }
    given = read(answer, fields)
    SurveyAnswer.objects.bulk_create(
        SurveyAnswer(
            participant=step.participant,
            block=block,
            question=asked.question.key,
            statement=statement.key if statement else "",
            order_shown=keys_of(asked.order_shown),
            **_columns(asked.question, statement, given[name]),
        )
        for asked in everything
        for name, statement in asked.parts.items()
    )
    return Verdict.NEXT


def _columns(question: Question, statement: Option | None, value: Any) -> Json:
    """Leaving a check blank misses it. Declining does not, since the researcher offered that."""
    if value is DECLINED:
        return {"declined": True}
    kind = question.of_its_kind
    columns = {} if value is None else kind.columns(value)
    right = kind.right_answer(statement)
    if right:
        columns["correct"] = value is not None and kind.is_right(value, right)
    return columns
