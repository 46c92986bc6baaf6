"""Judgements, scratchpads and invented games."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from django.db.models import OuterRef, Subquery

from experiments.blocks.tables import (
    CONDITION,
    EVENT_TIMES,
    GAME,
    PERSON,
    SLIDERS,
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
    statuses_in,
)
from experiments.models import Judgement, Step, Study
from experiments.models.answers import payoff
from experiments.predictions.self_play import stored_predictions
from experiments.tasks.rating.models import CreatedGame, ScratchpadEvent

_ENDS_AN_ATTEMPT = (ScratchpadEvent.Action.CLEAR, ScratchpadEvent.Action.RESIZE)


def _of_step(field: str, *names: str) -> Subquery:
    return Subquery(Step.objects.filter(trial=OuterRef("trial"), name__in=names).values(field))


def judgements_of(study: Study, **more: Any) -> Iterator[Row]:
    """Another kind of study names the expressions for its own columns in `more`."""
    model = {game.code: predicted for game, predicted in stored_predictions(study).items()}
    statuses = statuses_in(study)
    judgements = Judgement.objects.filter(trial__participant__study=study).annotate(
        think_ms=_of_step("response_ms", "think", "review"),
        response_ms=_of_step("response_ms", "rate"),
        answered_at=_of_step("finished_at", "rate"),
        **more,
    )
    for row in select(
        judgements.order_by("trial__participant", "trial_id"),
        *("win", "draw", "fun", "p1_skill", "p2_skill", "think_ms", "response_ms", "answered_at"),
        *more,
        **person_at("trial__participant"),
        condition="trial__participant__condition",
        game="trial__game__code",
        trial="trial__number",
        rule_text="trial__rule_text",
    ):
        predicted = model.get(row["game"])
        yield row | {
            "status": statuses[row["participant"]],
            "payoff": payoff(row["win"], row["draw"]),
            "model_payoff": predicted and predicted.games.payoff,
            "model_agent": predicted and predicted.pool.agent,
            "model_n": predicted and len(predicted.games),
            "model_pool": predicted and predicted.pool.pk,
        }


def _scratchpad_events(study: Study) -> Iterator[Row]:
    events = ScratchpadEvent.objects.filter(step__participant__study=study)
    fields = ("action", "cell", "colour", "rows", "cols", "elapsed_ms", "received_at")
    rows = select(events.order_by("step_id", "pk"), *fields, **STEP_LOOKUPS)
    for _, of_step in groupby(rows, key=lambda row: (row["participant"], row["step"])):
        attempt = 1
        for number, row in enumerate(of_step, 1):
            yield row | {"event": number, "attempt": attempt}
            attempt += row["action"] in _ENDS_AN_ATTEMPT


def _created_games(study: Study) -> Iterator[Row]:
    for row in select(
        CreatedGame.objects.filter(participant__study=study).order_by("participant"),
        *("board_size", "rules", "win", "draw", "fun"),
        **person_at("participant"),
        condition="participant__condition",
    ):
        yield row | {"payoff": payoff(row["win"], row["draw"])}


JUDGEMENTS = Table(
    "judgements",
    "One row per participant and game, with the model's prediction beside it.",
    judgements_of,
    (
        *PERSON,
        STATUS,
        GAME,
        CONDITION,
        Column("trial", "integer", "The game's place in this person's order; not published."),
        *SLIDERS,
        Column("model_payoff", "number", "The mean outcome of the whole pool; empty until run."),
        Column("model_agent", "string", "The agent that played the pool."),
        Column("model_n", "integer", "The pool's size."),
        Column("model_pool", "integer", "The pool's id, as in predictions.csv."),
        browser_time("think_ms", "Time with the scratchpad or the replay"),
        browser_time("response_ms", "Time with the sliders"),
        Column("answered_at", "datetime", "By the server's clock."),
        free_text("rule_text", "The rules as they were shown."),
    ),
)
SCRATCHPAD_EVENTS = Table(
    "scratchpad_events",
    "One row per action on a scratchpad. The published data have no swaps and no times.",
    _scratchpad_events,
    (
        *PERSON,
        *STEP,
        Column("event", "integer", "Its place within the step, from 1."),
        Column("attempt", "integer", "From 1; a clear or a resize is an attempt's last event."),
        Column("action", "string", "place, swap, undo, clear or resize."),
        Column("cell", "integer", "row * cols + column, from 0: the piece placed or taken back."),
        Column("colour", "string", "blue or red: that piece's, or the next one's after a swap."),
        Column("rows", "integer", "Of the board shown; 13 for an infinite one."),
        Column("cols", "integer", "Of the board shown; 13 for an infinite one."),
        *EVENT_TIMES,
    ),
)
CREATED_GAMES = Table(
    "created_games",
    "One row per invented game, with its inventor's rating.",
    _created_games,
    (
        *PERSON,
        CONDITION,
        free_text("board_size", "The size, in its inventor's words."),
        free_text("rules", "The rules, in their inventor's words."),
        *SLIDERS,
    ),
)
