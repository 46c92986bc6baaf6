"""The check before launch. Only a study's `problems` stop it from opening."""

from collections.abc import Iterator

from django.conf import settings

from experiments.kinds import kind_of
from experiments.models import Exit, ExitReason, Study
from experiments.predictions import stored_predictions
from experiments.recruiters import OPEN, SONA, recruiter_of
from experiments.texts import all_texts, default_pages


def missing_for_launch(study: Study) -> list[str]:
    kind = kind_of(study)
    return [*kind.problems(study), *_gaps(study), *_gaps_in_codes(study), *kind.warnings(study)]


def _gaps(study: Study) -> Iterator[str]:
    recruiter = recruiter_of(study)
    if not study.contact:
        yield "The consent form has no contact. Add one under Settings."
    if all_texts(study)["consent"] == default_pages(study)["consent"]:
        yield "The consent form is still the sample. Put your approved one under Texts."
    if recruiter.has_codes and not study.reward:
        yield "The reward is 0. Enter what the recruiter pays under Settings."
    if recruiter != OPEN and not settings.HTTPS:
        yield "The server has no public HTTPS address: FIRSTPLAY_URL is not set to one."
    if lacking := len(study.all_games) - len(stored_predictions(study)):
        yield f"Games without a prediction: {lacking}. Opening the study queues them."


def _gaps_in_codes(study: Study) -> Iterator[str]:
    recruiter, exits = recruiter_of(study), list(study.exits.all())
    completed = next(one for one in exits if one.reason == ExitReason.COMPLETED)
    if recruiter == SONA and "{person}" not in completed.return_url:
        yield "SONA grants no credit unless the completed exit's return URL holds {person}."
    if recruiter.has_codes and (bare := [str(one) for one in exits if not _receipt(one)]):
        yield f"These exits have no code: {', '.join(bare)}. Add them under Recruit."
    same = [str(one) for one in exits if one != completed and _receipt(one) == _receipt(completed)]
    if _receipt(completed) and same:
        yield f"These exits pass for a completion, as they have its code: {', '.join(same)}."


def _receipt(way_out: Exit) -> str:
    """What a participant takes back to the recruiter."""
    return way_out.code or ("" if "{code}" in way_out.return_url else way_out.return_url)
