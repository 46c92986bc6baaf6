"""Coming back to a study by its entry link."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext
from rest_framework import serializers

from experiments.blocks.answers import read
from experiments.blocks.task import Json
from experiments.blocks.texts import labels_of
from experiments.models import Event, ExitReason, Identity, Participant, Study
from experiments.models.participant import new_token
from experiments.models.recruiter_ids import simplified
from experiments.participation.exits import show_exit
from experiments.recruiting.links import (
    Params,
    find_identity,
    key_in_use,
    read_arrival,
    read_key,
    without_junk,
)
from groundwork.errors import TooOften, UnknownLink

MAX_RETURNS = 10
RETURN_WINDOW = timedelta(minutes=10)
MAX_REMEMBERED = 20  # participants, in one browser
_TOO_LONG_TO_GUESS = 16


def come_back(study: Study, params: Params, data: Any) -> Json:
    """`tokens` are those of the people who started in that browser.

    Where the reply with a token was lost, the browser has the key of its request instead.
    """
    key = read_key(data)
    remembered = serializers.ListField(
        child=serializers.SlugField(max_length=64), max_length=MAX_REMEMBERED, default=list
    )
    tokens = read(data, {"tokens": remembered})["tokens"]
    claimed = read_arrival(study, params)
    if claimed is None:
        latest = Q(token__in=tokens[-1:]) | Q(join_key__in=tokens[-1:])
        participant = study.participants.filter(latest).first()
        if participant:
            return {"path": participant.path}
        raise UnknownLink(gettext("That earlier start is no longer stored. Please start afresh."))
    known = find_identity(claimed)
    if known is None:
        raise UnknownLink(gettext("You have not started this study yet. Please reload the page."))
    return _take_over(known, claimed, key=key, tokens=tokens)


@transaction.atomic
def _take_over(known: Identity, claimed: Identity, *, key: str, tokens: list[str]) -> Json:
    """A new token shuts out any older tab."""
    participant = Participant.objects.select_for_update(no_key=True).get(pk=known.participant_id)
    same_submission = _same(known.submission_id, claimed.submission_id)
    if same_submission and participant.join_key == key:  # the first reply was lost
        return {"path": participant.path}
    same_browser = participant.token in tokens or participant.join_key in tokens
    if not same_browser:
        _limit_returns(participant)
    if same_submission:
        admitted = same_browser or _is_hard_to_guess(claimed)
    else:  # one completion must not be handed in for two submissions
        admitted = same_browser and not participant.exit
    _log(participant, Event.Kind.RETURNED if admitted else Event.Kind.RETURN_REFUSED)
    if not admitted:
        message = None if same_browser else labels_of(known.study)["return.elsewhere"]
        return {"exit": show_exit(known.study, ExitReason.BARRED, claimed, message=message)}
    if Participant.objects.filter(join_key=key).exists():
        raise key_in_use()
    participant.token = new_token()
    participant.join_key = key
    participant.save(update_fields=["token", "join_key"])
    if not same_submission:
        known.submission_id = claimed.submission_id
        known.recruiter_study_id = claimed.recruiter_study_id
        known.save()
    return {"path": participant.path}


def _same(stored_id: str, given_id: str) -> bool:
    return simplified(without_junk(stored_id)) == simplified(given_id)


def _is_hard_to_guess(claimed: Identity) -> bool:
    """Anybody can count up to the next of SONA's survey codes."""
    return bool(claimed.submission_id) or len(claimed.person_key) >= _TOO_LONG_TO_GUESS


def _limit_returns(participant: Participant) -> None:
    recent = Event.objects.filter(
        step__participant=participant,
        kind__in=[Event.Kind.RETURNED, Event.Kind.RETURN_REFUSED],
        received_at__gt=timezone.now() - RETURN_WINDOW,
    )
    if recent.count() >= MAX_RETURNS:
        raise TooOften(
            gettext("This link has been opened too often. Please try again in ten minutes.")
        )


def _log(participant: Participant, kind: str) -> None:
    step = participant.steps.exclude(started_at=None).latest("number")
    Event.objects.create(step=step, kind=kind, key=new_token(), received_at=timezone.now())
