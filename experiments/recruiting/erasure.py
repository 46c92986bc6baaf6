"""Erasing a participant at their request."""

import logging
from typing import Any

from django.db import transaction
from django.db.models import ManyToOneRel
from django.db.models.functions import TruncDay
from django.dispatch import Signal
from django.utils import timezone

from experiments.blocks.registry import task_of
from experiments.models import ExitReason, Identity, Participant, Passage, Study
from experiments.models.participant import new_token
from experiments.models.recruiter_ids import hashed
from experiments.researchers.history import history_of
from experiments.researchers.readings import forget_readings

logger = logging.getLogger(__name__)

# Sent with the `study`, inside the transaction, so that stored files of it can go too.
erased = Signal()
# Sent before that transaction, so that large files can go in portions.
erasing = Signal()


def erase(participant: Participant) -> None:
    """Somebody who is still taking part counts as withdrawn, with no amount for that exit."""
    if Participant.objects.filter(pk=participant.pk, erased_at=None).exists():
        erasing.send(Study, study=participant.study)
        _erase(participant)


@transaction.atomic
def _erase(participant: Participant) -> None:
    participant = Participant.objects.select_for_update(no_key=True).get(pk=participant.pk)
    if participant.erased_at:
        return
    study = participant.study
    study.lock()  # a batch, or demographics, may be being stored
    participant.exit = participant.exit or ExitReason.WITHDREW
    participant.save()
    # A finished block too, since its pair may not have been closed yet.
    reached = [Passage.State.CURRENT, Passage.State.FINISHED]
    for passage in participant.passages.filter(state__in=reached).select_related("block"):
        task_of(passage.block).follow(participant)  # a partner must hear that they have gone
    _delete_rows_of(participant)
    for identity in Identity.objects.filter(participant=participant):
        identity.person_key = hashed(identity.person_key)
        identity.person_id = identity.recruiter_study_id = identity.submission_id = ""
        identity.save()
    participant.token = new_token()
    participant.join_key = new_token()
    participant.erased_at = timezone.now()
    participant.save()
    _forget_times(participant)
    notes = history_of(study).filter(change_message__contains=participant.pseudonym)
    notes.update(change_message=f"A note on {participant} was erased.")
    forget_readings(study)
    study.revise()  # their place is free
    erased.send(Study, study=study)
    logger.info("%s was erased from %s", participant, study)


def _delete_rows_of(participant: Participant) -> None:
    """A model says `survives_erasure` if a partner's matches or the batches need its rows."""
    for relation in Participant._meta.get_fields(include_hidden=True):
        if not isinstance(relation, ManyToOneRel):  # which one-to-one relations are too
            continue
        model: Any = relation.related_model
        if not getattr(model, "survives_erasure", False):
            model._default_manager.filter(**{relation.field.name: participant}).delete()


def _forget_times(participant: Participant) -> None:
    """Any time of their visit could be matched to the recruiter's records."""
    study = participant.study
    frozen_by_them = Study.objects.filter(pk=study.pk, frozen_at=participant.started_at)
    frozen_by_them.update(frozen_at=TruncDay("frozen_at"))
    participant.started_at = participant.exited_at = participant.held_until = None
    participant.save()
    participant.ledger.update(created_at=None)
    for block in study.blocks.all():
        task_of(block).forget_times(participant)
