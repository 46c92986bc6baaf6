from django.utils import timezone

from experiments.blocks.answers import read_sliders, show_sliders
from experiments.blocks.registry import task_of
from experiments.blocks.task import Json, Screen, Verdict, block_of
from experiments.blocks.texts import page_html
from experiments.judging.screens import ask_judgement, save_judgement, show_trial
from experiments.models import Judgement, Participant, Step
from experiments.tasks.play.models import Match
from experiments.tasks.play.pairs import get_ready
from experiments.tasks.play.settings import settings_of
from experiments.tasks.play.snapshots import match_snapshot
from experiments.tasks.play.steps import match_at
from groundwork.errors import Refused


def _page(step: Step, key: str) -> Json:
    return {"html": page_html(block_of(step), key)}


def _show_instructions(step: Step) -> Json:
    return {"html": task_of(block_of(step)).instructions_html(step.participant)}


def _show_lobby(step: Step) -> Json:
    participant = step.participant
    again = participant.steps.filter(
        block=step.block_id, name="lobby", number__lt=step.number
    ).exists()
    waited = timezone.now() - (step.started_at or timezone.now())
    return _page(step, "lobby") | {
        "note": page_html(block_of(step), "lobby.again") if again else None,
        "waited_ms": round(waited.total_seconds() * 1000),
        "limit_ms": settings_of(block_of(step)).lobby_seconds * 1000,
        "offer_model": participant.kind == Participant.Kind.PREVIEW,
    }


def _stay(step: Step, answer: Json) -> Verdict:
    raise Refused("The lobby moves on by itself.")


def _show_match(step: Step) -> Json:
    match, seat = match_at(step)
    rules = match.game.rules
    return show_trial(step) | {
        "rows": rules.rows,
        "cols": rules.cols,
        "misere": rules.misere,
        "targets": [rules.first.k, rules.second.k],
        "seat": seat,
        "match": match_snapshot(match),
    }


def _save_ready(step: Step, answer: Json) -> Verdict:
    match, seat = match_at(step)
    get_ready(match.player_id_at(seat) or 0, match.number or 0)
    return Verdict.NEXT


def _leave_match(step: Step, answer: Json) -> Verdict:
    match, _ = match_at(step)
    if not match.ending:
        raise Refused("The match is not over.")
    if match.ending == Match.Ending.ABANDONMENT:
        return Verdict.AGAIN  # they must still be in this block when `follow` reroutes them
    return Verdict.NEXT


def _show_rate(step: Step) -> Json:
    return _show_match(step) | _page(step, "rate") | ask_judgement(step)


def _show_skill(step: Step) -> Json:
    return _show_match(step) | {"sliders": show_sliders(block_of(step), ["skill"])}


def _save_skill(step: Step, answer: Json) -> Verdict:
    skill = read_sliders(answer, block_of(step), ["skill"])["skill"]
    opponent = 3 - match_at(step)[1]
    Judgement.objects.filter(trial=step.trial).update(**{f"p{opponent}_skill": skill})
    return Verdict.NEXT


def _show_cut_short(step: Step) -> Json:
    participant = step.participant
    if not participant.earned_exit:
        return _page(step, f"go_on.{participant.passages.get(block=step.block_id).cut_short}")
    pair = block_of(step).pairs.get(players__participant=participant)
    return _page(step, f"cut_short.{pair.cause or participant.earned_exit}")


SCREENS = {
    "instructions": Screen(_show_instructions),
    "lobby": Screen(_show_lobby, _stay),
    "read": Screen(_show_match, _save_ready),
    "play": Screen(_show_match, _leave_match),
    "review": Screen(lambda step: _show_match(step) | _page(step, "review")),
    "rate": Screen(_show_rate, save_judgement),
    "skill": Screen(_show_skill, _save_skill),
    "cut_short": Screen(_show_cut_short),
}
