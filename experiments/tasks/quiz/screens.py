from django.db.models import QuerySet
from rest_framework import serializers

from experiments.blocks.answers import read, ticked_field
from experiments.blocks.registry import task_of
from experiments.blocks.task import Json, Task, Verdict, block_of
from experiments.blocks.texts import page_html, texts_of, to_inline_html
from experiments.models import Block, Participant, Step
from experiments.participation.passages import blocks_after
from experiments.tasks.quiz.models import QuizAnswer, QuizItem
from groundwork.queries import prepared


def items_for(block: Block, participant: Participant) -> list[QuizItem]:
    items = block.recall("items", lambda: list(block.quiz_items.all()))
    return [item for item in items if item.condition in ("", participant.condition)]


def instructing_task(block: Block, participant: Participant) -> Task | None:
    """The next block's that is a main one, if the quiz is about its instructions."""
    if not task_of(block).settings.with_instructions:
        return None
    later = map(task_of, blocks_after(participant, block))
    return next((task for task in later if task.is_main), None)


@prepared
def _answers(participant_id: int, block_id: int) -> QuerySet[QuizAnswer]:
    return QuizAnswer.objects.filter(participant=participant_id, item__block=block_id)


def _attempts_among(answers: list[QuizAnswer]) -> int:
    return max((answer.attempt for answer in answers), default=0)


def show(step: Step) -> Json:
    """The right answers stay here. An item's explanation is sent once it has been got wrong."""
    block = block_of(step)
    answers = _answers(step.participant_id, block.pk)
    made = _attempts_among(answers)
    last = {answer.item_id: answer for answer in answers if answer.attempt == made}
    instructing = instructing_task(block, step.participant)
    items = items_for(block, step.participant)
    return {
        "html": page_html(block, "quiz"),
        "instructions": instructing.instructions_html(step.participant) if instructing else "",
        "attempt": made + 1,
        "attempts": task_of(block).settings.quiz_attempts,
        "items": [_show_item(item, last.get(item.pk)) for item in items],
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
    block = block_of(step)
    items = items_for(block, step.participant)
    pledge = texts_of(block, ["quiz.pledge"])["quiz.pledge"]
    fields = {"attempt": serializers.IntegerField(), "pledge": ticked_field(pledge)}
    for item in items:
        fields[str(item.pk)] = serializers.IntegerField(
            label=item.prompt, min_value=1, max_value=len(item.choices)
        )
    given = read(answer, fields)
    if given["attempt"] != _attempts_among(_answers(step.participant_id, block.pk)) + 1:
        return Verdict.AGAIN  # a repeat of an attempt that is already marked
    marked = QuizAnswer.objects.bulk_create(
        QuizAnswer(
            participant=step.participant,
            attempt=given["attempt"],
            item=item,
            choice=given[str(item.pk)],
            correct=given[str(item.pk)] == item.answer,
        )
        for item in items
    )
    if all(marked_answer.correct for marked_answer in marked):
        return Verdict.NEXT
    has_attempts_left = given["attempt"] < task_of(block).settings.quiz_attempts
    return Verdict.AGAIN if has_attempts_left else Verdict.FAILED
