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
from experiments.tasks.questionnaire.models import SurveyAnswer


def _survey_answers(study: Study) -> Iterator[Row]:
    answers = SurveyAnswer.objects.filter(participant__study=study).order_by("participant", "pk")
    return select(
        answers,
        *("question", "value", "text", "statement", "number", "choice", "choice_number"),
        *("declined", "correct", "order_shown"),
        **person_at("participant"),
        block="block__key",
    )


SURVEY_ANSWERS = Table(
    "survey_answers",
    "One row per participant and question, or statement of a scale.",
    _survey_answers,
    (
        *PERSON,
        Column("question", "string", "The question's key; its wording is in study.json."),
        Column("value", "integer", "A slider, 0 to 100; the imported experience_sum is 0 to 300."),
        free_text("text", "A free-text answer."),
        BLOCK,
        free_text("statement", "The statement's key, where a scale has statements."),
        Column("number", "number", "The answer to a question of the kind number."),
        free_text("choice", "The chosen option's key, or the keys of several with spaces."),
        Column(
            "choice_number",
            "integer",
            "The place of a single choice among the design's options, from 1: a scale's score.",
        ),
        Column("declined", "boolean", "Whether they chose “Prefer not to say”."),
        Column(
            "correct",
            "boolean",
            "Whether they gave the right answer. Empty if there is none, or if they declined.",
        ),
        free_text("order_shown", "The keys of the statements, or else of the options, as shown."),
    ),
    describes_people=True,
)
