"""Participants, and what is recorded in every study."""

from collections.abc import Iterator

from experiments.blocks.tables import (
    BLOCK,
    CONDITION,
    EVENT_TIMES,
    PERSON,
    ROUND,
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
from experiments.models import Demographic, Event, Passage, Step, Study
from experiments.recruiting.quality import SIGNS, signs_in

_SIGNS = "; ".join(f"{sign}: {about}" for sign, about in SIGNS.items())


def _participants(study: Study) -> Iterator[Row]:
    return select(
        study.participants.with_status().order_by("pk"),
        *("agent", "condition", "status", "started_at", "exited_at", "erased_at", "consent_text"),
        participant="pseudonym",
        participant_kind="kind",
        decision="decision__verdict",
        decision_note="decision__note",
    )


def _passages(study: Study) -> Iterator[Row]:
    passages = Passage.objects.filter(participant__study=study).order_by("participant", "number")
    fields = ("number", "state", "cut_short")
    return select(passages, *fields, **person_at("participant"), block="block__key")


def _steps(study: Study) -> Iterator[Row]:
    steps = Step.objects.filter(participant__study=study).order_by("participant", "number")
    return select(
        steps.exclude(started_at=None, response_ms=None),
        *("wait_seconds", "started_at", "finished_at", "response_ms"),
        *("limit_seconds", "timed_out"),
        **person_at("participant"),
        block="block__key",
        step="number",
        step_name="name",
        game="trial__game__code",
        round="trial__round",
    )


def _events(study: Study) -> Iterator[Row]:
    events = Event.objects.filter(step__participant__study=study).order_by("step_id", "pk")
    fields = ("field", "characters", "elapsed_ms", "received_at")
    return select(events, *fields, **STEP_LOOKUPS, event="kind")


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
    _participants,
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
    key="participant",
    describes_people=True,
)
PASSAGES = Table(
    "passages",
    "One row per participant and block: how far they got.",
    _passages,
    (
        *PERSON,
        BLOCK,
        Column("number", "integer", "The block's place in this person's order, from 1."),
        Column(
            "state",
            "string",
            "waiting (not reached), current (they are in it, or left there), finished, or skipped "
            "(their arm leaves it out, or it had nothing for them).",
        ),
        Column("cut_short", "string", "no_partner, partner_left or technical_fault; else empty."),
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
        BLOCK,
        ROUND,
        Column("limit_seconds", "integer", "The most time that it allowed; 0 is no limit."),
        Column("timed_out", "boolean", "Whether that time ran out before they went on."),
    ),
    whose=(),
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
        BLOCK,
    ),
    whose=(),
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
        Column("sign", "string", f"{_SIGNS}."),
    ),
    whose=(),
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
