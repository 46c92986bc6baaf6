"""Each step is shown only the moves that its participant may see by its end."""

from rest_framework import serializers

from experiments.blocks.answers import SLIDERS, read, read_sliders, show_sliders
from experiments.blocks.task import Json, Screen, Verdict
from experiments.blocks.texts import instructions_html, page_html, texts_of
from experiments.blocks.trials import read_judgement, show_trial
from experiments.models import Judgement, Participant, Step
from experiments.tasks.watch.clicks import position_at, require_empty, show_clicks
from experiments.tasks.watch.models import Suggestion
from experiments.tasks.watch.steps import index_of, stimulus_at, stop_at, stretches
from games import Position, rule_text

_SKILLS = ("p1_skill", "p2_skill")


def _show_board(position: Position) -> Json:
    rules, count = position.rules, len(position.moves)
    seats = [rules.seat_of_move(index) for index in range(count + 1)]  # with the next one's
    return {"rows": rules.rows, "cols": rules.cols, "cells": position.moves, "seats": seats}


def _show_instructions(step: Step) -> Json:
    practice = position_at(step)
    return (
        _show_board(practice)
        | show_clicks(step)
        | {"html": instructions_html(step.participant), "practice_rules": rule_text(practice.rules)}
    )


def _show_match(step: Step, pieces: int) -> Json:
    stimulus = stimulus_at(step)
    position = Position.start(stimulus.game.rules, stimulus.cells[:pieces])
    return show_trial(step) | _show_board(position) | {"by_people": stimulus.by_people}


def _show_watch(step: Step) -> Json:
    start, end = stretches(stimulus_at(step))[index_of(step)]
    return _show_match(step, end) | {
        "start": start,
        "move_ms": round(1000 * step.participant.study.watchstudy.move_seconds),
        "may_skip": step.participant.kind != Participant.Kind.HUMAN,
    }


def _save_suggestion(step: Step, answer: Json) -> Verdict:
    count, stop = step.participant.study.watchstudy.clicks, stop_at(step)
    wrong_count = dict.fromkeys(("min_length", "max_length"), f"Give exactly {count} clicks.")
    question = f"suggest.seat{stop.position.seat}"
    field = serializers.ListField(
        label=texts_of(step.participant.study, [question])[question],
        child=serializers.IntegerField(),
        min_length=count,
        max_length=count,
        error_messages={**wrong_count},
    )
    cells = read(answer, {"cells": field})["cells"]
    require_empty(stop.position, cells)
    Suggestion.objects.create(step=step, stop=stop, cells=cells)
    return Verdict.NEXT


def _show_rate(step: Step) -> Json:
    participant, final = step.participant, stimulus_at(step).position
    assert final.outcome
    return _show_match(step, len(final.moves)) | {
        "winner": final.outcome.winner,
        "line": final.outcome.line,
        "misere": final.rules.misere,
        "skills": show_sliders(participant.study, _SKILLS),
        "html": page_html(participant.study, "rate"),
        "sliders": show_sliders(participant.study, SLIDERS[participant.condition]),
    }


def _save_rate(step: Step, answer: Json) -> Verdict:
    assert step.trial
    skills = read_sliders(answer, step.participant.study, _SKILLS)
    sliders = read_judgement(step, answer)
    Judgement.objects.create(trial=step.trial, **skills, **sliders)
    return Verdict.NEXT


SCREENS = {
    "instructions": Screen(_show_instructions),
    "read": Screen(lambda step: _show_match(step, 0)),
    "watch": Screen(_show_watch),
    "suggest": Screen(
        lambda step: _show_match(step, stop_at(step).move - 1) | show_clicks(step), _save_suggestion
    ),
    "rate": Screen(_show_rate, _save_rate),
}
