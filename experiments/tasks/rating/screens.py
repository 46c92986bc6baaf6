from experiments.blocks.answers import MAX_TEXT_LENGTH, read, text_field
from experiments.blocks.task import Json, Screen, Verdict
from experiments.blocks.texts import page_html, texts_of
from experiments.blocks.trials import ask_judgement, read_judgement, save_judgement, show_trial
from experiments.models import Step
from experiments.tasks.rating.models import CreatedGame
from experiments.tasks.rating.scratchpad import show_scratchpad

MAX_SIZE_LENGTH = 100


def _page(step: Step, key: str) -> Json:
    html = page_html(step.participant.study, key.format(condition=step.participant.condition))
    return {"html": html, "scratchpad": show_scratchpad(step)}


def _show_create(step: Step) -> Json:
    limits = {"max_size_length": MAX_SIZE_LENGTH, "max_length": MAX_TEXT_LENGTH}
    return _page(step, "create") | limits


def _save_created(step: Step, answer: Json) -> Verdict:
    labels = texts_of(step.participant.study, ["create.size", "create.rules"])
    fields = {
        "board_size": text_field(labels["create.size"], required=True, max_length=MAX_SIZE_LENGTH),
        "rules": text_field(labels["create.rules"], required=True),
    }
    CreatedGame.objects.create(participant=step.participant, **read(answer, fields))
    return Verdict.NEXT


def _show_rate_own(step: Step) -> Json:
    game = step.participant.created_game
    return ask_judgement(step) | {"board_size": game.board_size, "rules": game.rules}


def _save_own_rating(step: Step, answer: Json) -> Verdict:
    sliders = read_judgement(step, answer)
    CreatedGame.objects.filter(participant=step.participant).update(**sliders)
    return Verdict.NEXT


SCREENS = {
    "instructions": Screen(lambda step: _page(step, "instructions.{condition}")),
    "think": Screen(lambda step: show_trial(step) | _page(step, "think.{condition}")),
    "rate": Screen(lambda step: show_trial(step) | ask_judgement(step), save_judgement),
    "create": Screen(_show_create, _save_created),
    "rate_own": Screen(_show_rate_own, _save_own_rating),
}
