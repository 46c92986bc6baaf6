"""The boards that watchers were asked about, their clicks, and what they judged afterwards."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import Count, F, OuterRef, Q, Subquery

from experiments.blocks.runs import Run, Runs, runs_by_step
from experiments.blocks.tables import (
    BLOCK,
    CONDITION,
    EVENT_TIMES,
    GAME,
    PERSON,
    ROUND,
    STATUS,
    STEP,
    Column,
    Row,
    Table,
    browser_time,
    free_text,
    person_at,
    select,
    statuses_in,
)
from experiments.judging.table import JUDGEMENT_COLUMNS, judgements_of
from experiments.models import Step, Study
from experiments.tasks.watch.models import ClickEvent, Stop, Suggestion

_OF_A_CLICK = ("action", "cell", "elapsed_ms", "received_at")


def _stops_of(study: Study) -> dict[int, Stop]:
    stops = Stop.objects.filter(stimulus__block__study=study).order_by("pk")
    return {
        stop.pk: stop
        for stop in stops.select_related("stimulus__game", "stimulus__block", "distribution")
    }


def _about(stop: Stop) -> Row:
    stimulus = stop.stimulus
    return {
        "board": stop.pk,
        "stimulus": stimulus.pk,
        "game": stimulus.game.code,
        "stage": stop.stage,
        "played_by": stimulus.played_by,
        "block": stimulus.block.key,
        "empty_cells": len(stop.position.legal_moves),
        "model_agent": stop.distribution.agent if stop.distribution else None,
    }


def _chance(stop: Stop, cell: int) -> float | None:
    return stop.distribution.probabilities[cell] if stop.distribution else None


def _stimuli(study: Study) -> Iterator[Row]:
    for stop in _stops_of(study).values():
        stimulus = stop.stimulus
        outcome = stimulus.position.outcome
        yield _about(stop) | {
            "match": stimulus.match_id,
            "self_play_agent": stimulus.agent,
            "move": stop.move,
            "seat": stop.position.seat,
            "played_cell": stop.played,
            "model_probability": _chance(stop, stop.played),
            "pieces": len(stimulus.cells),
            "cells": " ".join(map(str, stimulus.cells)),
            "winner": outcome.winner if outcome else None,
        }


class _Board:
    """A stop, with what all its suggestions have in common."""

    COLUMNS = ("cell", "row", "column", "clicks", "click_order", "played", "model_probability")

    def __init__(self, stop: Stop) -> None:
        self.about = _about(stop)
        self._unclicked: dict[int, tuple[Any, ...]] = {}
        for cell in stop.position.legal_moves:
            row, column = divmod(cell, stop.stimulus.game.rules.cols)
            played = cell == stop.played
            self._unclicked[cell] = (cell, row, column, 0, "", played, _chance(stop, cell))

    def rows(self, clicked: list[int]) -> list[tuple[Any, ...]]:
        """One for each legal move."""
        orders = defaultdict(list)
        for number, cell in enumerate(clicked, 1):
            orders[cell].append(str(number))
        rows = self._unclicked.copy()
        for cell, order in orders.items():
            _, row, column, _, _, played, chance = rows[cell]
            rows[cell] = (cell, row, column, len(order), " ".join(order), played, chance)
        return list(rows.values())


def _suggestions(study: Study) -> Iterator[Run]:
    boards = {pk: _Board(stop) for pk, stop in _stops_of(study).items()}
    statuses = statuses_in(study)
    resets = ClickEvent.objects.filter(
        step__participant__study=study, action=ClickEvent.Action.RESET
    )
    resets_by_step = dict(resets.order_by().values_list("step").annotate(Count("pk")))
    for row in select(
        Suggestion.objects.filter(step__participant__study=study).order_by("step_id"),
        *("step_id", "stop", "cells"),
        **person_at("step__participant"),
        condition="step__trial__condition",
        round="step__trial__round",
        step="step__number",
        response_ms="step__response_ms",
        answered_at="step__finished_at",
    ):
        board = boards[row["stop"]]
        row["status"] = statuses[row["participant"]]
        row["resets"] = resets_by_step.get(row["step_id"], 0)
        yield row | board.about, board.rows(row["cells"])


def _click_events(study: Study) -> Iterator[Run]:
    stops = defaultdict(list)
    for stop in _stops_of(study).values():
        stops[stop.stimulus_id].append(stop.pk)
    # A step that is not answered has no suggestion to name its stop, so its place is counted:
    # a trial's nth step at a stop shows the nth stop of its stimulus.
    so_far = Step.objects.filter(
        trial=OuterRef("trial"), name="suggest", number__lte=OuterRef("number")
    )
    place = Subquery(so_far.order_by().values("trial").annotate(count=Count("pk")).values("count"))
    for step, events in runs_by_step(
        ClickEvent,
        study,
        _OF_A_CLICK,
        place=place,
        stimulus=F("trial__viewing__stimulus"),
    ):
        step["board"] = step["place"] and stops[step["stimulus"]][step["place"] - 1]
        yield step, [(number, *event) for number, event in enumerate(events, 1)]


def _judgements(study: Study) -> Iterator[Row]:
    return judgements_of(
        study,
        Q(trial__viewing__isnull=False),
        stimulus=F("trial__viewing__stimulus"),
        match=F("trial__viewing__stimulus__match"),
        played_by=F("trial__viewing__stimulus__played_by"),
        set=F("trial__viewing__game_set__name"),
    )


BOARD = Column("board", "integer", "One stop of one stimulus, as in stimuli.csv and in admin.")
STIMULUS = Column("stimulus", "integer", "The match that was watched, as in stimuli.csv.")
MATCH = Column("match", "integer", "Its id in the source's matches.csv; empty for self-play.")
PLAYED_BY = Column(
    "played_by",
    "string",
    "Who played the match. Only human-human is play between people; model-model is self-play.",
)
_ABOUT = (
    BOARD,
    STIMULUS,
    GAME,
    PLAYED_BY,
    Column("stage", "string", "early, middle or late."),
    Column("empty_cells", "integer", "Those in which the piece can go: the legal moves."),
)
_MODEL_AGENT = Column("model_agent", "string", "The agent that gives it.")
_SKILL = "rank among 100 newcomers, 0 to 100."

STIMULI = Table(
    "stimuli",
    "One row per board: the three stops of each match that the study shows.",
    _stimuli,
    (
        *_ABOUT,
        MATCH,
        Column("self_play_agent", "string", "The agent in both seats, in self-play."),
        Column("move", "integer", "The move asked about, from 1. The board is the one before it."),
        Column("seat", "integer", "Who is to move: 1 or 2."),
        Column("played_cell", "integer", "The move really played: row * columns + column."),
        Column("model_probability", "number", "Of that move; empty until the model has run."),
        _MODEL_AGENT,
        Column("pieces", "integer", "The whole match's length."),
        Column("cells", "string", "The whole match's cells, in order, with spaces."),
        Column("winner", "integer", "1 or 2; empty for a draw."),
        BLOCK,
    ),
    whose=(),
    key="board",
)
SUGGESTIONS = Table(
    "suggestions",
    "One row per participant, board and legal move: their clicks, beside the model's probability.",
    lambda study: Runs(_Board.COLUMNS, _suggestions(study)),
    (
        *PERSON,
        STATUS,
        CONDITION,
        *_ABOUT,
        Column("cell", "integer", "row * columns + column."),
        Column("row", "integer", "From 0, at the top."),
        Column("column", "integer", "From 0, at the left."),
        Column("clicks", "integer", "How many of this person's clicks the cell got."),
        Column("click_order", "string", "Which of them, from 1, with spaces."),
        Column("played", "boolean", "Whether the move really played was here."),
        Column("model_probability", "number", "Of this cell; empty until the model has run."),
        _MODEL_AGENT,
        STEP[0],
        Column("resets", "integer", "How often this person pressed Reset at this board."),
        browser_time("response_ms", "Their time at this board"),
        Column("answered_at", "datetime", "By the server's clock."),
        BLOCK,
        ROUND,
    ),
    references={"board": "stimuli"},
)
CLICK_EVENTS = Table(
    "click_events",
    "One row per click or reset, those of the practice in the instructions included.",
    lambda study: Runs(("event", *_OF_A_CLICK), _click_events(study)),
    (
        *PERSON,
        *STEP,
        BOARD._replace(about="As in stimuli.csv; empty for the practice."),
        Column("event", "integer", "Its place within the step, from 1."),
        Column("action", "string", "click or reset."),
        Column("cell", "integer", "row * columns + column; empty for a reset."),
        *EVENT_TIMES,
        BLOCK,
    ),
    references={"board": "stimuli"},
)
JUDGEMENTS = Table(
    "judgements",
    "One row per participant and match watched: their judgement afterwards, beside the model's.",
    _judgements,
    (
        *(column for column in JUDGEMENT_COLUMNS if column.name != "think_ms"),
        free_text("set", "The participant's set of games, as in study.json."),
        STIMULUS,
        MATCH,
        PLAYED_BY,
        Column("p1_skill", "integer", f"Player 1's {_SKILL}"),
        Column("p2_skill", "integer", f"Player 2's {_SKILL}"),
        BLOCK,
        ROUND,
    ),
)
