import re

from experiments.answers import MAX_TEXT_LENGTH, read, read_sliders, show_sliders, text_field
from experiments.kinds import Json, Screen, Verdict
from experiments.models import Judgement, Step
from experiments.rating.models import CreatedGame
from experiments.rating.scratchpad import show_scratchpad
from experiments.texts import page_html, to_html

MAX_SIZE_LENGTH = 100


def _page(step: Step, key: str) -> Json:
    html = page_html(step.participant.study, key.format(condition=step.participant.condition))
    return {"html": html, "scratchpad": show_scratchpad(step)}


def _trial(step: Step) -> Json:
    assert step.trial
    count = step.participant.trials.count()
    # A sentence a line: in one block, people skim past the rule that makes this game different.
    rules = to_html(re.sub(r"(?<=[a-z]\.) (?=[A-Z])", "\n\n", step.trial.rule_text))
    return {"trial": step.trial.number, "trials": count, "rules": rules}


def _sliders(step: Step) -> Json:
    return {"sliders": show_sliders(step.participant.study, step.participant.condition)}


def _save_rating(step: Step, answer: Json) -> Verdict:
    assert step.trial
    Judgement.objects.create(trial=step.trial, **read_sliders(answer, step.participant.condition))
    return Verdict.NEXT


def _show_create(step: Step) -> Json:
    limits = {"max_size_length": MAX_SIZE_LENGTH, "max_length": MAX_TEXT_LENGTH}
    return _page(step, "create") | limits


def _save_created(step: Step, answer: Json) -> Verdict:
    fields = {
        "board_size": text_field(required=True, max_length=MAX_SIZE_LENGTH),
        "rules": text_field(required=True),
    }
    CreatedGame.objects.create(participant=step.participant, **read(answer, fields))
    return Verdict.NEXT


def _show_rate_own(step: Step) -> Json:
    game = step.participant.created_game
    return _sliders(step) | {"board_size": game.board_size, "rules": game.rules}


def _save_own_rating(step: Step, answer: Json) -> Verdict:
    sliders = read_sliders(answer, step.participant.condition)
    CreatedGame.objects.filter(participant=step.participant).update(**sliders)
    return Verdict.NEXT


SCREENS = {
    "instructions": Screen(lambda step: _page(step, "instructions.{condition}")),
    "think": Screen(lambda step: _trial(step) | _page(step, "think.{condition}")),
    "rate": Screen(lambda step: _trial(step) | _sliders(step), _save_rating),
    "create": Screen(_show_create, _save_created),
    "rate_own": Screen(_show_rate_own, _save_own_rating),
}
