from django.db.models import Max
from rest_framework import serializers

from experiments.blocks.answers import read, ticked_field
from experiments.blocks.task import Json, Verdict
from experiments.blocks.texts import instructions_html, page_html, texts_of, to_inline_html
from experiments.models import Participant, QuizAnswer, QuizItem, Step


def items_for(participant: Participant) -> list[QuizItem]:
    return list(participant.study.quiz_items.filter(condition__in=["", participant.condition]))


def attempts_made(participant: Participant) -> int:
    return participant.quiz_answers.aggregate(last=Max("attempt"))["last"] or 0


def show(step: Step) -> Json:
    """The right answers stay here. An item's explanation is sent once it has been got wrong."""
    participant, study = step.participant, step.participant.study
    made = attempts_made(participant)
    last = {answer.item_id: answer for answer in participant.quiz_answers.filter(attempt=made)}
    return {
        "html": page_html(study, "quiz"),
        "instructions": instructions_html(participant),
        "attempt": made + 1,
        "attempts": study.quiz_attempts,
        "items": [_show_item(item, last.get(item.pk)) for item in items_for(participant)],
    }


def _show_item(item: QuizItem, last: QuizAnswer | None) -> Json:
    return {
        "key": str(item.pk),
        "prompt": to_inline_html(item.prompt),
        "options": item.choices,
        "chosen": last.choice if last else None,
        "explanation": to_inline_html(item.explanation) if last and not last.correct else None,
    }


def save(step: Step, answer: Json) -> Verdict:
    participant, items = step.participant, items_for(step.participant)
    pledge = texts_of(participant.study, ["quiz.pledge"])["quiz.pledge"]
    fields = {"attempt": serializers.IntegerField(), "pledge": ticked_field(pledge)}
    for item in items:
        fields[str(item.pk)] = serializers.IntegerField(
            label=item.prompt, min_value=1, max_value=len(item.choices)
        )
    given = read(answer, fields)
    if given["attempt"] != attempts_made(participant) + 1:
        return Verdict.AGAIN  # a repeat of an attempt that is already marked
    marked = QuizAnswer.objects.bulk_create(
        QuizAnswer(
            participant=participant,
            attempt=given["attempt"],
            item=item,
            choice=given[str(item.pk)],
            correct=given[str(item.pk)] == item.answer,
        )
        for item in items
    )
    if all(one.correct for one in marked):
        return Verdict.NEXT
    return Verdict.AGAIN if given["attempt"] < participant.study.quiz_attempts else Verdict.FAILED
