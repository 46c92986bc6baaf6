from collections.abc import Iterator

from experiments.blocks.tables import (
    BLOCK,
    PERSON,
    Column,
    Row,
    Table,
    free_text,
    person_at,
    select,
)
from experiments.models import Study
from experiments.tasks.quiz.models import QuizAnswer


def _quiz_answers(study: Study) -> Iterator[Row]:
    return select(
        QuizAnswer.objects.filter(participant__study=study).order_by("participant", "pk"),
        *("attempt", "choice", "correct", "answered_at"),
        **person_at("participant"),
        block="item__block__key",
        question="item__prompt",
    )


QUIZ_ANSWERS = Table(
    "quiz_answers",
    "One row per quiz item and attempt.",
    _quiz_answers,
    (
        *PERSON,
        Column("attempt", "integer", "From 1."),
        free_text("question", "The item's prompt."),
        Column("choice", "integer", "The chosen option, from 1."),
        Column("correct", "boolean", "Whether it was the right one."),
        Column("answered_at", "datetime", "By the server's clock."),
        BLOCK,
    ),
)
