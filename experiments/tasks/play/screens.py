from django.utils import timezone
from django.utils.translation import gettext

from experiments.blocks.answers import read_sliders, show_sliders
from experiments.blocks.registry import task_of
from experiments.blocks.task import Json, Screen, Verdict, block_of
from experiments.blocks.texts import page_html, texts_of, to_html
from experiments.judging.screens import ask_judgement, save_judgement, show_trial
from experiments.models import Judgement, Participant, Step
from experiments.tasks.play.disclosure import awaits_a_program, has_a_declared_program, notice_html
from experiments.tasks.play.models import Match, Pair
from experiments.tasks.play.pairs import get_ready
from experiments.tasks.play.rounds import show_round
from experiments.tasks.play.settings import settings_of
from experiments.tasks.play.snapshots import match_snapshot
from experiments.tasks.play.steps import match_at
from games.drawing import shape_of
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
    block = block_of(step)
    notice = notice_html(block, participant)
    if awaits_a_program(block, participant):
        return {"html": notice, "program": True}
    return {
        "html": page_html(block, "lobby") + notice,
        "program": False,
        "note": page_html(block, "lobby.again") if again else None,
        "waited_ms": round(waited.total_seconds() * 1000),
        "limit_ms": settings_of(block).lobby_seconds * 1000,
        "offer_model": participant.kind == Participant.Kind.PREVIEW,
    }


def _stay(step: Step, answer: Json) -> Verdict:
    raise Refused(gettext("The lobby moves on by itself."))


def _show_match(step: Step) -> Json:
    return _show_seated(step, *match_at(step))


def _show_seated(step: Step, match: Match, seat: int) -> Json:
    rules = match.game.rules
    return {
        **show_trial(step),
        **shape_of(rules),
        "misere": rules.misere,
        "targets": [rules.first.k, rules.second.k],
        "seat": seat,
        "match": match_snapshot(match),
        "round": show_round(match),
        "program": has_a_declared_program(match.pair),
    }


def _show_read(step: Step) -> Json:
    """Rounds and clock are explained only here, since a factor may draw them for the pair."""
    match, seat = match_at(step)
    settings = settings_of(block_of(step))
    keys = []
    if match.practice:
        keys.append("read.practice")
    elif match.round > 1 and match.round == settings.practice_rounds + 1:
        keys.append("read.after_practice")
    if settings.rounds > 1 and not match.practice:
        keys.append("read.rounds")
    if match.move_limit_seconds:
        keys.append(f"read.clock.{settings.if_out_of_time}")
    terms = texts_of(block_of(step), keys).values()
    return _show_seated(step, match, seat) | {"terms": "".join(map(to_html, terms))}


def _save_ready(step: Step, answer: Json) -> Verdict:
    match, seat = match_at(step)
    get_ready(match.player_id_at(seat) or 0, match.number or 0)
    return Verdict.NEXT


def _leave_match(step: Step, answer: Json) -> Verdict:
    match, _ = match_at(step)
    if not match.ending:
        raise Refused(gettext("The match is not over."))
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
    pairs = block_of(step).pairs.filter(players__participant=participant)
    unfinished = Match.objects.filter(pair__in=pairs, ending=Match.Ending.ABANDONMENT)
    if unfinished.filter(practice=True, pair__ending=Pair.Ending.ABANDONED).exists():
        # The other pages promise the unfinished match's bonus.
        return _page(step, "cut_short.practice" if participant.earned_exit else "go_on.practice")
    if not participant.earned_exit:
        return _page(step, f"go_on.{participant.passages.get(block=step.block_id).cut_short}")
    pair = pairs.get()
    return _page(step, f"cut_short.{pair.cause or participant.earned_exit}")


SCREENS = {
    "instructions": Screen(_show_instructions),
    "lobby": Screen(_show_lobby, _stay),
    "read": Screen(_show_read, _save_ready),
    "play": Screen(_show_match, _leave_match),
    "review": Screen(lambda step: _show_match(step) | _page(step, "review")),
    "rate": Screen(_show_rate, save_judgement),
    "skill": Screen(_show_skill, _save_skill),
    "cut_short": Screen(_show_cut_short),
}
