"""What every kind of study does with a trial."""

from collections.abc import Iterable

from experiments.blocks.answers import SLIDERS, read_sliders, show_sliders
from experiments.blocks.task import Json, Verdict
from experiments.blocks.texts import to_html
from experiments.models import Judgement, Participant, Step, Trial
from games import rule_text
from games.models import Game


def create_trials(participant: Participant, games: Iterable[Game]) -> list[Trial]:
    reworded = dict(participant.study.rule_texts.values_list("game", "text"))
    return Trial.objects.bulk_create(
        Trial(
            participant=participant,
            game=game,
            number=number,
            rule_text=reworded.get(game.pk) or rule_text(game.rules),
        )
        for number, game in enumerate(games, 1)
    )


def show_trial(step: Step) -> Json:
    assert step.trial
    rules = _rules_html(step.trial)
    return {"trial": step.trial.number, "trials": step.participant.trials.count(), "rules": rules}


def _rules_html(trial: Trial) -> str:
    if trial.rule_text != rule_text(trial.game.rules):
        return to_html(trial.rule_text)  # a researcher's Markdown, as written
    # A sentence a line: in one block, people skim past the rule that makes this game different.
    return to_html(trial.rule_text.replace(". ", ".\n\n"))


def ask_judgement(step: Step) -> Json:
    return {"sliders": show_sliders(step.participant.study, SLIDERS[step.participant.condition])}


def read_judgement(step: Step, answer: Json) -> Json:
    return read_sliders(answer, step.participant.study, SLIDERS[step.participant.condition])


def save_judgement(step: Step, answer: Json) -> Verdict:
    assert step.trial
    Judgement.objects.create(trial=step.trial, **read_judgement(step, answer))
    return Verdict.NEXT
