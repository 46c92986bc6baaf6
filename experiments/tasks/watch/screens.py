"""Each step is shown only the moves that its participant may see by its end."""

from django.utils.translation import ngettext
from rest_framework import serializers

from experiments.blocks.answers import read, read_sliders, show_sliders
from experiments.blocks.positions import show_position
from experiments.blocks.registry import task_of
from experiments.blocks.task import Json, Screen, Verdict, block_of
from experiments.blocks.texts import page_html, rule_text_in, texts_of
from experiments.judging.screens import ask_judgement, read_judgement, show_trial
from experiments.models import Judgement, Participant, Step
from experiments.tasks.watch.clicks import position_at, require_legal, show_clicks
from experiments.tasks.watch.models import Stimulus, Suggestion
from experiments.tasks.watch.settings import settings_of
from experiments.tasks.watch.steps import place_of, stretches
from games import Position

_SKILLS = ("p1_skill", "p2_skill")


def _show_instructions(step: Step) -> Json:
    practice = position_at(step)
    html = task_of(block_of(step)).instructions_html(step.participant)
    return (
        show_position(practice)
        | show_clicks(step)
        | {"html": html, "practice_rules": rule_text_in(step.participant.study, practice.rules)}
    )


def _show_match(step: Step, stimulus: Stimulus, pieces: int) -> Json:
    position = Position.start(stimulus.game.rules, stimulus.cells[:pieces])
    return show_trial(step) | show_position(position) | {"by_people": stimulus.by_people}


def _show_watch(step: Step) -> Json:
    place = place_of(step)
    start, end = stretches(place.stimulus)[place.index]
    return _show_match(step, place.stimulus, end) | {
        "start": start,
        "move_ms": round(1000 * settings_of(block_of(step)).move_seconds),
        "may_skip": step.participant.kind != Participant.Kind.HUMAN,
    }


def _show_suggest(step: Step) -> Json:
    place = place_of(step)
    return _show_match(step, place.stimulus, place.stop.move - 1) | show_clicks(step)


def _save_suggestion(step: Step, answer: Json) -> Verdict:
    count = settings_of(block_of(step)).clicks
    stop = place_of(step).stop
    position = stop.position
    exactly = ngettext("Give exactly %(count)s click.", "Give exactly %(count)s clicks.", count)
    wrong_count = dict.fromkeys(("min_length", "max_length"), exactly % {"count": count})
    question = f"suggest.seat{position.seat}"
    field = serializers.ListField(
        label=texts_of(block_of(step), [question])[question],
        child=serializers.IntegerField(),
        min_length=count,
        max_length=count,
        error_messages={**wrong_count},
    )
    cells = read(answer, {"cells": field})["cells"]
    require_legal(position, cells)
    Suggestion.objects.create(step=step, stop=stop, cells=cells)
    return Verdict.NEXT


def _show_rate(step: Step) -> Json:
    stimulus = place_of(step).stimulus
    final = stimulus.position
    assert final.outcome
    return _show_match(step, stimulus, len(final.moves)) | {
        "winner": final.outcome.winner,
        "line": final.outcome.line,
        "misere": final.rules.misere,
        "skills": show_sliders(block_of(step), _SKILLS),
        "html": page_html(block_of(step), "rate"),
        **ask_judgement(step),
    }


def _save_rate(step: Step, answer: Json) -> Verdict:
    assert step.trial
    skills = read_sliders(answer, block_of(step), _SKILLS)
    sliders = read_judgement(step, answer)
    Judgement.objects.create(trial=step.trial, **skills, **sliders)
    return Verdict.NEXT


SCREENS = {
    "instructions": Screen(_show_instructions),
    "read": Screen(lambda step: _show_match(step, place_of(step).stimulus, 0)),
    "watch": Screen(_show_watch),
    "suggest": Screen(_show_suggest, _save_suggestion),
    "rate": Screen(_show_rate, _save_rate),
}
