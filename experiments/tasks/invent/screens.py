from experiments.blocks.answers import (
    MAX_TEXT_LENGTH,
    SLIDERS,
    read,
    read_sliders,
    show_sliders,
    text_field,
)
from experiments.blocks.registry import task_of
from experiments.blocks.task import Json, Screen, Verdict, block_of
from experiments.blocks.texts import page_html, rule_sentences_in, rule_text_in, texts_of
from experiments.models import Condition, Participant, Step
from experiments.tasks.invent.building import controls_field, rules_from, show_controls
from experiments.tasks.invent.models import Coding, CreatedGame
from experiments.tasks.rating.scratchpad import show_scratchpad
from games import format_code, parse_code
from games.drawing import shape_of

MAX_SIZE_LENGTH = 100


def _show_create(step: Step) -> Json:
    return {
        "html": page_html(block_of(step), "create"),
        "scratchpad": show_scratchpad(step),
        "max_size_length": MAX_SIZE_LENGTH,
        "max_length": MAX_TEXT_LENGTH,
    }


def _save_created(step: Step, answer: Json) -> Verdict:
    labels = texts_of(block_of(step), ["create.size", "create.rules"])
    fields = {
        "board_size": text_field(labels["create.size"], required=True, max_length=MAX_SIZE_LENGTH),
        "rules": text_field(labels["create.rules"], required=True),
    }
    return _store(step, **read(answer, fields))


def _show_build(step: Step) -> Json:
    block = block_of(step)
    controls = show_controls(task_of(block).settings.practice_side)
    return {"html": page_html(block, "build"), "controls": controls}


def _save_built(step: Step, answer: Json) -> Verdict:
    rules = rules_from(read(answer, {"game": controls_field()})["game"])
    return _store(
        step,
        board_size=f"{rules.rows} x {rules.cols}",
        rules=rule_text_in(step.participant.study, rules),
        code=format_code(rules),
        coding=Coding.PARTICIPANT,
    )


def _store(step: Step, **invention: str) -> Verdict:
    condition = _last_condition(step.participant)
    CreatedGame.objects.create(
        participant=step.participant, block=block_of(step), condition=condition, **invention
    )
    return Verdict.NEXT


def _last_condition(participant: Participant) -> str:
    """People rate their own game as they have rated the others."""
    last = participant.steps.filter(trial__judgement__isnull=False).last()
    if last and last.trial:
        return last.trial.condition
    return participant.condition or Condition.OUTCOME


def _game_at(step: Step) -> CreatedGame:
    return step.participant.created_games.get(block=step.block_id)


def _show_rating(step: Step) -> Json:
    game = _game_at(step)
    sliders = show_sliders(block_of(step), SLIDERS[game.condition])
    shown = {"sliders": sliders, "board_size": game.board_size, "rules": game.rules}
    if game.coding != Coding.PARTICIPANT:
        return shown
    rules = parse_code(game.code)
    sentences = rule_sentences_in(step.participant.study, rules)
    return shown | {"shape": shape_of(rules), "sentences": sentences}


def _save_rating(step: Step, answer: Json) -> Verdict:
    game = _game_at(step)
    sliders = read_sliders(answer, block_of(step), SLIDERS[game.condition])
    CreatedGame.objects.filter(pk=game.pk).update(**sliders)
    return Verdict.NEXT


SCREENS = {
    "create": Screen(_show_create, _save_created),
    "build": Screen(_show_build, _save_built),
    "rate_own": Screen(_show_rating, _save_rating),
}
