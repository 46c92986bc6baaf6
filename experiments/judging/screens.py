"""What the screens of a trial share: its rules, and the sliders for a judgement."""

from django.db.models import QuerySet

from experiments.blocks.answers import SLIDERS, read_sliders, show_sliders
from experiments.blocks.task import Json, Verdict, block_of
from experiments.blocks.texts import rule_sentences_in, to_html
from experiments.models import Judgement, Step, Study, Trial
from games.drawing import shape_of
from groundwork.queries import prepared


def show_trial(step: Step) -> Json:
    assert step.trial
    return {
        "trial": step.trial.number,
        "trials": len(_trials(step.participant_id, step.trial.block_id)),
        "rules": _rules_html(step.trial, step.participant.study),
    }


@prepared
def _trials(participant_id: int, block_id: int) -> QuerySet[Trial, tuple[int]]:
    return Trial.objects.filter(participant=participant_id, block=block_id).values_list("pk")


def show_game(step: Step) -> Json:
    """With the shape of its board."""
    assert step.trial
    rules = step.trial.game.rules
    rows, cols = rules.shown_size
    return show_trial(step) | shape_of(rules) | {"rows": rows, "cols": cols}


def _rules_html(trial: Trial, study: Study) -> str:
    sentences = rule_sentences_in(study, trial.game.rules)
    if trial.rule_text != " ".join(sentences):
        return to_html(trial.rule_text)  # a researcher's Markdown, as written
    # A sentence a line: in one block, people skim past the rule that makes this game different.
    return to_html("\n\n".join(sentences))


def ask_judgement(step: Step) -> Json:
    assert step.trial
    return {"sliders": show_sliders(block_of(step), SLIDERS[step.trial.condition])}


def read_judgement(step: Step, answer: Json) -> Json:
    assert step.trial
    return read_sliders(answer, block_of(step), SLIDERS[step.trial.condition])


def save_judgement(step: Step, answer: Json) -> Verdict:
    assert step.trial
    Judgement.objects.create(trial=step.trial, **read_judgement(step, answer))
    return Verdict.NEXT
