"""Participants, and what is recorded in every kind of study."""

from collections.abc import Iterator

from experiments.blocks.tables import (
    CONDITION,
    EVENT_TIMES,
    PERSON,
    STATUS,
    STEP,
    STEP_LOOKUPS,
    Column,
    Row,
    Table,
    browser_time,
    free_text,
    person_at,
    select,
)
from experiments.models import Demographic, Event, QuizAnswer, Step, Study, SurveyAnswer
from experiments.recruiting.quality import SIGNS, signs_in


def participants_of(study: Study, **more: str) -> Iterator[Row]:
    return select(
        study.participants.with_status().order_by("pk"),
        *("agent", "condition", "status", "started_at", "exited_at", "erased_at", "consent_text"),
        **more,
        participant="pseudonym",
        participant_kind="kind",
        decision="decision__verdict",
        decision_note="decision__note",
    )


def _steps(study: Study) -> Iterator[Row]:
    steps = Step.objects.filter(participant__study=study).order_by("participant", "number")
    return select(
        steps.exclude(started_at=None, response_ms=None),
        *("wait_seconds", "started_at", "finished_at", "response_ms"),
        **person_at("participant"),
        step="number",
        step_name="name",
        game="trial__game__code",
    )


def _events(study: Study) -> Iterator[Row]:
    events = Event.objects.filter(step__participant__study=study).order_by("step_id", "pk")
    fields = ("field", "characters", "elapsed_ms", "received_at")
    return select(events, *fields, **STEP_LOOKUPS, event="kind")


def _quiz_answers(study: Study) -> Iterator[Row]:
    return select(
        QuizAnswer.objects.filter(participant__study=study).order_by("participant", "pk"),
        *("attempt", "choice", "correct", "answered_at"),
        **person_at("participant"),
        question="item__prompt",
    )


def survey_answers_of(study: Study, **more: str) -> Iterator[Row]:
    answers = SurveyAnswer.objects.filter(participant__study=study).order_by("participant", "pk")
    return select(answers, "question", "value", "text", **person_at("participant"), **more)


def _demographics(study: Study) -> Iterator[Row]:
    cells = Demographic.objects.filter(participant__study=study).order_by("participant", "pk")
    return select(cells, "name", "value", **person_at("participant"))


def _recruiter_ids(study: Study) -> Iterator[Row]:
    known = study.identities.filter(participant__erased_at=None).order_by("participant")
    return select(
        known, "person_id", "recruiter_study_id", "submission_id", **person_at("participant")
    )


PARTICIPANTS = Table(
    "participants",
    "One row per participant who consented.",
    participants_of,
    (
        *PERSON,
        Column("agent", "string", "The model behind a simulated participant."),
        CONDITION,
        STATUS,
        Column("started_at", "datetime", "When they consented."),
        Column("exited_at", "datetime", "When they reached their exit."),
        Column("decision", "string", "A researcher's: exclude, or keep despite any flag."),
        free_text("decision_note", "Their reason."),
        free_text("consent_text", "What they agreed to."),
        Column("erased_at", "datetime", "When their answers and ids were erased, if they were."),
    ),
)
STEPS = Table(
    "steps",
    "One row per screen that a participant reached. Imported steps are not in the order shown.",
    _steps,
    (
        *PERSON,
        *STEP,
        Column("wait_seconds", "integer", "The least time that the server enforced."),
        Column("started_at", "datetime", "By the server's clock."),
        Column("finished_at", "datetime", "By the server's clock."),
        browser_time("response_ms", "From first shown to submitted"),
    ),
)
EVENTS = Table(
    "events",
    "One row per tab change, paste, translation, or return by the recruiter's link.",
    _events,
    (
        *PERSON,
        *STEP,
        Column(
            "event",
            "string",
            "hidden, visible, paste, translated (the browser has translated the page), returned or "
            "return_refused.",
        ),
        free_text("field", "The field that was pasted into."),
        Column("characters", "integer", "The length of what was pasted."),
        *EVENT_TIMES,
    ),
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
    ),
)
SURVEY_ANSWERS = Table(
    "survey_answers",
    "One row per participant and survey question.",
    survey_answers_of,
    (
        *PERSON,
        Column("question", "string", "The question's key; its wording is in study.json."),
        Column("value", "integer", "A slider, 0 to 100; the imported experience_sum is 0 to 300."),
        free_text("text", "A free-text answer."),
    ),
)
DEMOGRAPHICS = Table(
    "demographics",
    "One row per participant and imported column of the recruiter's. A missing value has no row.",
    _demographics,
    (*PERSON, free_text("name", "The column."), free_text("value", "The recruiter's value.")),
)
QUALITY_FLAGS = Table(
    "quality_flags",
    "One row per person and sign of inattention or outside help. No analysis acts on these.",
    signs_in,
    (
        *PERSON,
        Column("sign", "string", "; ".join(f"{k}: {text}" for k, text in SIGNS.items()) + "."),
    ),
)
RECRUITER_IDS = Table(  # in no export
    "recruiter_ids",
    "One row per participant who came from a recruiter.",
    _recruiter_ids,
    (
        *PERSON,
        Column("person_id", "string", "The recruiter's id of the person."),
        Column("recruiter_study_id", "string", "Its id of the study."),
        Column("submission_id", "string", "Its id of the submission."),
    ),
)
