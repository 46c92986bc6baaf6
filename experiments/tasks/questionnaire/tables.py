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
        answers, "question", "value", "text", **person_at("participant"), block="block__key"
    )


SURVEY_ANSWERS = Table(
    "survey_answers",
    "One row per participant and question.",
    _survey_answers,
    (
        *PERSON,
        Column("question", "string", "The question's key; its wording is in study.json."),
        Column("value", "integer", "A slider, 0 to 100; the imported experience_sum is 0 to 300."),
        free_text("text", "A free-text answer."),
        BLOCK,
    ),
    describes_people=True,
)
