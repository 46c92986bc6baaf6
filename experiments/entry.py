"""Getting into a study, and back into it."""

import hashlib
import logging
import secrets
from collections.abc import Mapping
from datetime import timedelta
from random import Random
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from rest_framework import serializers

from experiments.answers import read, ticked_field
from experiments.errors import Forbidden, Paused, Refused, TooOften, UnknownLink
from experiments.exits import show_exit
from experiments.flow import lay_out_steps
from experiments.kinds import Json, kind_of
from experiments.lifecycle import require_runnable
from experiments.links import hashed, read_identity, read_preview, simplified
from experiments.models import Event, ExitReason, Identity, Participant, Study, Turnaway
from experiments.models.participant import new_token
from experiments.texts import page_html, texts_of

logger = logging.getLogger(__name__)

MAX_RETURNS = 10
RETURN_WINDOW = timedelta(minutes=10)
_KEY_IN_USE = "This page was opened for somebody else. Please open your link afresh."
_STATEMENTS = ("adult", "read", "agree")
_PREFIXES = {"human": "p", "preview": "preview", "simulated": "simulated"}

Params = Mapping[str, str]


def find_study(slug: str) -> Study:
    if study := Study.objects.filter(slug=slug).first():
        return study
    raise UnknownLink("There is no study at this address. Please check the link.")


def greet(study: Study, params: Params) -> Json:
    """What the entry page shows. It changes nothing, because link scanners fetch it too."""
    if read_preview(study, params) is not None:
        return _ask_consent(study) | {"preview": True}
    identity = _read_arrival(study, params)
    if _find(identity):
        return {"returning": True}
    if reason := _why_not(study, identity):
        return {"exit": show_exit(study, reason, identity)}
    return _ask_consent(study)


def decline(study: Study, params: Params, data: Any) -> Json:
    """Without consent nothing of the person is stored."""
    real = read_preview(study, params) is None
    identity = _read_arrival(study, params) if real else None
    if _find(identity):
        raise Refused("You have already agreed in another tab. Reload to go on or to withdraw.")
    if real:
        _count_turnaway(study, _read_key(data), ExitReason.NO_CONSENT)
    return {"exit": show_exit(study, ExitReason.NO_CONSENT, identity, real=real)}


def note_turnaway(study: Study, params: Params, data: Any) -> Json:
    """A browser says that it has shown the exit of `greet`, which a link scanner would not."""
    identity = _read_arrival(study, params)
    if not _find(identity) and (reason := _why_not(study, identity)):
        _count_turnaway(study, _read_key(data), reason)
    return {}


def _count_turnaway(study: Study, key: str, reason: str) -> None:
    Turnaway.objects.bulk_create(
        [Turnaway(study=study, key=key, reason=reason)], ignore_conflicts=True
    )


def join(study: Study, params: Params, data: Any) -> Json:
    """Take consent and give out a place. The browser's key makes a repeat find the same person."""
    key = _read_key(data)
    ticks = {statement: ticked_field() for statement in _STATEMENTS}
    digest = read(data, {**ticks, "digest": serializers.CharField()})["digest"]
    preview = read_preview(study, params)
    with transaction.atomic():
        study.lock()  # two arrivals must not both take the last place
        identity = _read_arrival(study, params) if preview is None else None
        if not _find(identity):
            if repeat := Participant.objects.filter(join_key=key).first():
                return _repeated(repeat, study, identity)
            if preview is None and (reason := _why_not(study, identity)):
                _count_turnaway(study, key, reason)
                return {"exit": show_exit(study, reason, identity)}
            if digest != _consent_digest(study):
                raise Refused("The consent form has just changed. Please reload and read it again.")
            kind = Participant.Kind.HUMAN if preview is None else Participant.Kind.PREVIEW
            participant = admit(study, kind=kind, join_key=key, condition=preview or "")
            if identity:
                identity.participant = participant
                identity.save()
            logger.info("%s joined %s", participant, study)
            return {"path": participant.path}
    return come_back(study, params, data)


def _repeated(participant: Participant, study: Study, identity: Identity | None) -> Json:
    if identity or participant.study_id != study.pk:
        raise Refused(_KEY_IN_USE)
    return {"path": participant.path}


def admit(study: Study, **fields: str) -> Participant:
    """Create and assign a participant, in a study that the caller has locked."""
    kind = fields["kind"]
    require_runnable(study)
    participant = Participant(
        study=study,
        pseudonym=f"{_PREFIXES[kind]}-{secrets.token_hex(6)}",
        consent_text=_consent_text(study),
        started_at=timezone.now(),
        **fields,
    )
    participant.hold_place()
    earlier = study.participants.filter(kind=kind).count()
    lay_out_steps(participant, Random(f"{study.seed}|{kind}|{earlier}"))
    if kind == Participant.Kind.HUMAN and not study.frozen_at:
        Study.objects.filter(pk=study.pk).update(frozen_at=participant.started_at)
    return participant


def come_back(study: Study, params: Params, data: Any) -> Json:
    """Return by the recruiter's link. A new token shuts out any older tab."""
    key, claimed = _read_key(data), _read_arrival(study, params)
    known = _find(claimed)
    if not claimed or not known:
        raise UnknownLink("You have not started this study yet. Please reload the page.")
    genuine = simplified(claimed.submission_id) == simplified(known.submission_id)
    with transaction.atomic():
        participant = Participant.objects.select_for_update(no_key=True).get(identity=known)
        if genuine and participant.join_key == key:
            return {"path": participant.path}
        _log_return(participant, Event.Kind.RETURNED if genuine else Event.Kind.RETURN_REFUSED)
        if genuine:
            if Participant.objects.filter(join_key=key).exists():
                raise Refused(_KEY_IN_USE)
            participant.token, participant.join_key = new_token(), key
            participant.save(update_fields=["token", "join_key"])
            return {"path": participant.path}
    raise Forbidden(  # outside the transaction, so that the attempt stays in the log
        "You have already started this study under another submission. "
        "Please use the link that you started with, or contact the researchers."
    )


def _log_return(participant: Participant, kind: str) -> None:
    now = timezone.now()
    recent = Event.objects.filter(
        step__participant=participant,
        kind__in=[Event.Kind.RETURNED, Event.Kind.RETURN_REFUSED],
        received_at__gt=now - RETURN_WINDOW,
    )
    if recent.count() >= MAX_RETURNS:
        raise TooOften("This link has been opened too often. Please try again in ten minutes.")
    step = participant.steps.exclude(started_at=None).latest("number")
    Event.objects.create(step=step, kind=kind, key=new_token(), received_at=now)


def _read_key(data: Any) -> str:
    key = serializers.RegexField(r"\A[A-Za-z0-9_-]{22,64}\Z")  # too long to guess
    return str(read(data, {"key": key})["key"])


def _read_arrival(study: Study, params: Params) -> Identity | None:
    if study.status == Study.Status.DRAFT:
        raise UnknownLink("This study has not opened yet.")
    return read_identity(study, params)


def _find(identity: Identity | None) -> Identity | None:
    if identity is None:
        return None
    return identity.study.identities.filter(person_key=identity.person_key).first()


def _why_not(study: Study, newcomer: Identity | None) -> str | None:
    """The exit for a newcomer who gets no place."""
    if newcomer and _is_barred(study, newcomer.person_key):
        return ExitReason.BARRED
    if study.status == Study.Status.PAUSED:
        raise Paused(
            "This study is taking nobody new for the moment. Please try again a little later."
        )
    has_room = study.status == Study.Status.OPEN and kind_of(study).has_room(study)
    return None if has_room else ExitReason.FULL


def _is_barred(study: Study, person_key: str) -> bool:
    """Somebody who was erased from this very study has met its games too."""
    here = Q(study=study, person_key=hashed(person_key))
    earlier = Q(study__in=study.bars.all(), person_key__in=[person_key, hashed(person_key)])
    return Identity.objects.filter(here | earlier).exists()


def _consent_text(study: Study) -> str:
    keys = ["consent", *(f"consent.{statement}" for statement in _STATEMENTS)]
    keys += ["page.contact"] if study.contact else []
    return "\n\n".join(texts_of(study, keys).values())


def _consent_digest(study: Study) -> str:
    return hashlib.sha256(_consent_text(study).encode()).hexdigest()


def _ask_consent(study: Study) -> Json:
    return {"consent": page_html(study, "consent"), "digest": _consent_digest(study)}
