from django.db.models import Q
from django.utils import timezone

from experiments.blocks.answers import read_sliders, show_sliders
from experiments.blocks.task import Json, Screen, Verdict
from experiments.blocks.texts import instructions_html, page_html
from experiments.blocks.trials import ask_judgement, save_judgement, show_trial
from experiments.models import Judgement, Participant, Step
from experiments.tasks.play.models import Match, Pair
from experiments.tasks.play.pairs import get_ready
from experiments.tasks.play.snapshots import match_snapshot
from groundwork.errors import Refused


def match_at(step: Step) -> tuple[Match, int]:
    """The step's match, and the participant's seat in it."""
    assert step.trial
    player = step.participant.player
    own = Match.objects.filter(Q(first=player) | Q(second=player), game=step.trial.game_id)
    match = own.select_related("game").latest("pk")  # a pair that never met may have had it too
    return match, match.seat_of(player.pk)


def _page(step: Step, key: str) -> Json:
    return {"html": page_html(step.participant.study, key)}


def _show_lobby(step: Step) -> Json:
    participant = step.participant
    again = participant.steps.filter(name="lobby", number__lt=step.number).exists()
    waited = timezone.now() - (step.started_at or timezone.now())
    return _page(step, "lobby") | {
        "note": page_html(participant.study, "lobby.again") if again else None,
        "waited_ms": round(waited.total_seconds() * 1000),
        "limit_ms": participant.study.playstudy.lobby_seconds * 1000,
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
    assert step.trial
    get_ready(step.participant.player.pk, step.trial.number or 0)
    return Verdict.NEXT


def _leave_match(step: Step, answer: Json) -> Verdict:
    if not match_at(step)[0].ending:
        raise Refused("The match is not over.")
    return Verdict.NEXT


def _show_rate(step: Step) -> Json:
    return _show_match(step) | _page(step, "rate") | ask_judgement(step)


def _show_skill(step: Step) -> Json:
    return _show_match(step) | {"sliders": show_sliders(step.participant.study, ["skill"])}


def _save_skill(step: Step, answer: Json) -> Verdict:
    skill = read_sliders(answer, step.participant.study, ["skill"])["skill"]
    opponent = 3 - match_at(step)[1]
    Judgement.objects.filter(trial=step.trial).update(**{f"p{opponent}_skill": skill})
    return Verdict.NEXT


def _show_cut_short(step: Step) -> Json:
    pair = Pair.objects.get(players__participant=step.participant)
    return _page(step, f"cut_short.{pair.cause or step.participant.earned_exit}")


SCREENS = {
    "instructions": Screen(lambda step: {"html": instructions_html(step.participant)}),
    "lobby": Screen(_show_lobby, _stay),
    "read": Screen(_show_match, _save_ready),
    "play": Screen(_show_match, _leave_match),
    "review": Screen(lambda step: _show_match(step) | _page(step, "review")),
    "rate": Screen(_show_rate, save_judgement),
    "skill": Screen(_show_skill, _save_skill),
    "cut_short": Screen(_show_cut_short),
}
