"""Getting into a study: consent, and who is given a place."""

import hashlib
import logging
import secrets
from random import Random
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext
from rest_framework import serializers

from experiments.blocks.answers import read, ticked_field
from experiments.blocks.checks import require_runnable, require_runnable_block
from experiments.blocks.factors import CONDITION, arms_of, conditions_of
from experiments.blocks.tallies import close_a_batch, count_arrivals
from experiments.blocks.task import Json
from experiments.blocks.texts import page_html, texts_of
from experiments.models import Block, ExitReason, Identity, Participant, Study, Turnaway
from experiments.models.block import Levels
from experiments.models.memory import remembering, study_at
from experiments.models.recruiter_ids import hashed
from experiments.participation.exits import show_exit
from experiments.participation.flow import follow
from experiments.participation.levels import give_levels
from experiments.participation.passages import set_out
from experiments.participation.places import has_room
from experiments.participation.returning import come_back
from experiments.recruiting.links import (
    Params,
    find_identity,
    keep_link_values,
    key_in_use,
    read_arrival,
    read_key,
    read_preview,
)
from groundwork.errors import Refused, UnknownLink
from groundwork.queries import prepared

logger = logging.getLogger(__name__)

_STATEMENTS = ("adult", "read", "agree")
_PREFIXES = {"human": "p", "preview": "preview", "simulated": "simulated"}


@prepared
def _revisions(slug: str) -> QuerySet[Study, tuple[int, str]]:
    return Study.objects.filter(slug=slug).values_list("pk", "revision")


def find_study(slug: str) -> Study:
    for study_id, revision in _revisions(slug):
        return study_at(study_id, revision)
    raise UnknownLink(gettext("There is no study at this address. Please check the link."))


def greet(study: Study, params: Params) -> Json:
    """What the entry page shows. It changes nothing, because link scanners fetch it too."""
    if read_preview(study, params) is not None:
        return _ask_consent(study) | {"preview": True}
    identity = read_arrival(study, params)
    if find_identity(identity):
        return {"returning": True}
    reason = _why_not(study, identity)
    greeting = _turn_away(study, reason, identity) if reason else _ask_consent(study)
    return greeting | {"open_link": identity is None}


def decline(study: Study, params: Params, data: Any) -> Json:
    """Without consent nothing of the person is stored."""
    real = read_preview(study, params) is None
    identity = read_arrival(study, params) if real else None
    if find_identity(identity):
        raise Refused(
            gettext("You have already agreed in another tab. Reload to go on or to withdraw.")
        )
    if real:
        _count_turnaway(study, read_key(data), ExitReason.NO_CONSENT)
    return {"exit": show_exit(study, ExitReason.NO_CONSENT, identity, real=real)}


def note_turnaway(study: Study, params: Params, data: Any) -> Json:
    """Count a refusal by `greet` once a browser has shown it. Link scanners run no script."""
    identity = read_arrival(study, params)
    reason = None if find_identity(identity) else _why_not(study, identity)
    if reason:
        _count_turnaway(study, read_key(data), reason)
    return {}


def _count_turnaway(study: Study, key: str, reason: str) -> None:
    """A visit counts once, by how it ended."""
    Turnaway.objects.bulk_create(
        [Turnaway(study=study, key=key, reason=reason)],
        update_conflicts=True,
        update_fields=["reason"],
        unique_fields=["study", "key"],
    )


def join(study: Study, params: Params, data: Any) -> Json:
    """Take consent and give out a place. The browser's key makes a repeat find the same person."""
    key = read_key(data)
    ticks = {statement: ticked_field() for statement in _STATEMENTS}
    digest = read(data, {**ticks, "digest": serializers.CharField()})["digest"]
    preview = read_preview(study, params)
    with transaction.atomic():
        study.lock()  # two arrivals must not both take the last place
        identity = read_arrival(study, params) if preview is None else None
        if not find_identity(identity):
            for repeat in _joined_with(key):
                return _repeated(repeat, study, identity)
            reason = _why_not(study, identity) if preview is None else None
            if reason:
                _count_turnaway(study, key, reason)
                return _turn_away(study, reason, identity)
            if digest != _consent_digest(study):
                raise Refused(
                    gettext("The consent form has just changed. Please reload and read it again.")
                )
            kind = Participant.Kind.HUMAN if preview is None else Participant.Kind.PREVIEW
            levels = _levels_of_a_preview(study, preview)
            participant = admit(study, levels, kind=kind, join_key=key)
            keep_link_values(participant, params)
            if identity:
                identity.participant = participant
                identity.save()
            for turnaway in _refusals_of(study.pk, key):
                turnaway.delete()
            logger.info("%s joined %s", participant, study)
            return {"path": participant.path}
    return come_back(study, params, data)


@prepared
def _joined_with(key: str) -> QuerySet[Participant]:
    return Participant.objects.filter(join_key=key)


def _repeated(participant: Participant, study: Study, identity: Identity | None) -> Json:
    if identity or participant.study_id != study.pk:
        raise key_in_use()
    return {"path": participant.path}


@prepared
def _refusals_of(study_id: int, key: str) -> QuerySet[Turnaway]:
    return Turnaway.objects.filter(study=study_id, key=key).exclude(reason=ExitReason.NO_CONSENT)


def admit(study: Study, levels: Levels | None = None, **fields: str) -> Participant:
    """Create a participant and start them off, in a study that the caller has locked."""
    study = remembering(study)
    try:
        require_runnable(study)
    except Refused as error:
        if fields["kind"] != Participant.Kind.HUMAN:
            raise
        logger.error("%s turned somebody away: %s", study, error)
        sorry = gettext("This study cannot run at the moment. Please tell the researchers.")
        raise Refused(sorry) from None
    participant = _start(study, study.blocks_in_use, levels or {}, **fields)
    if participant.kind == Participant.Kind.HUMAN:
        close_a_batch(participant)
        if not study.frozen_at:
            Study.objects.filter(pk=study.pk).update(frozen_at=participant.started_at)
    return participant


@transaction.atomic
def preview_block(block: Block, arm: str = "") -> Participant:
    """A preview that goes through this block alone, without consent."""
    block.study.lock()
    require_runnable_block(block)
    levels = _levels_of_a_preview(block.study, arm)
    return _start(block.study, [block], levels, kind=Participant.Kind.PREVIEW)


def _levels_of_a_preview(study: Study, arm: str | None) -> Levels:
    return arms_of(study).get(arm, {}) if arm else {}


def _start(
    study: Study, blocks: list[Block], given: Levels, *, kind: str, **fields: str
) -> Participant:
    """Only a preview or a simulated partner is `given` levels. Everybody else's are drawn."""
    levels = dict(given)
    condition = "" if CONDITION in study.levels_by_factor else levels.pop(CONDITION, "")
    conditions = conditions_of(study)
    earlier = count_arrivals(study, kind)
    participant = Participant(
        study=study,
        kind=kind,
        pseudonym=f"{_PREFIXES[kind]}-{secrets.token_hex(6)}",
        condition=conditions[0] if len(conditions) == 1 else condition,
        consent_text=_consent_text(study),
        started_at=timezone.now(),
        **fields,
    )
    participant.hold_place()
    participant.save()
    participant.levels = {}  # which spares asking the database
    give_levels(participant, levels)
    set_out(participant, blocks, Random(f"{study.seed}|{kind}|{earlier}"))
    follow(participant)
    return participant


def _why_not(study: Study, newcomer: Identity | None) -> str | None:
    """Why a newcomer gets no place."""
    if newcomer and _is_barred(study, newcomer.person_key):
        return ExitReason.BARRED
    if study.status == Study.Status.PAUSED:
        return Turnaway.PAUSED
    return None if study.status == Study.Status.OPEN and has_room(study) else ExitReason.FULL


def _turn_away(study: Study, reason: str, identity: Identity | None) -> Json:
    """A paused study also offers its exit, for a visitor who does not want to wait."""
    if reason == Turnaway.PAUSED:
        return {"paused": show_exit(study, ExitReason.FULL, identity)}
    return {"exit": show_exit(study, reason, identity)}


def _is_barred(study: Study, person_key: str) -> bool:
    return bool(_earlier_visits(study.pk, person_key, hashed(person_key)))


@prepared
def _earlier_visits(study_id: int, person_key: str, erased_key: str) -> QuerySet[Identity, Any]:
    """Somebody who was erased from this very study has met its games too."""
    barred = Study.bars.through.objects.filter(from_study=study_id).values("to_study")
    here = Q(study=study_id, person_key=erased_key)
    earlier = Q(study__in=barred, person_key__in=[person_key, erased_key])
    return Identity.objects.filter(here | earlier).values_list("pk")[:1]


def _consent_text(study: Study) -> str:
    keys = ["consent", *(f"consent.{statement}" for statement in _STATEMENTS)]
    keys += ["page.contact"] if study.contact else []
    return "\n\n".join(texts_of(study, keys).values())


def _consent_digest(study: Study) -> str:
    return hashlib.sha256(_consent_text(study).encode()).hexdigest()


def _ask_consent(study: Study) -> Json:
    return {"consent": page_html(study, "consent"), "digest": _consent_digest(study)}
