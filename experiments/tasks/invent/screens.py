from experiments.blocks.answers import (
    MAX_TEXT_LENGTH,
    SLIDERS,
    read,
    read_sliders,
    show_sliders,
    text_field,
)
from experiments.blocks.task import Json, Screen, Verdict, block_of
from experiments.blocks.texts import page_html, texts_of
from experiments.models import Condition, Participant, Step
from experiments.tasks.invent.models import CreatedGame
from experiments.tasks.rating.scratchpad import show_scratchpad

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
    CreatedGame.objects.create(
        participant=step.participant,
        block=block_of(step),
        condition=_last_condition(step.participant),
        **read(answer, fields),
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
    return {"sliders": sliders, "board_size": game.board_size, "rules": game.rules}


def _save_rating(step: Step, answer: Json) -> Verdict:
    game = _game_at(step)
    sliders = read_sliders(answer, block_of(step), SLIDERS[game.condition])
    CreatedGame.objects.filter(pk=game.pk).update(**sliders)
    return Verdict.NEXT


SCREENS = {
    "create": Screen(_show_create, _save_created),
    "rate_own": Screen(_show_rating, _save_rating),
}
