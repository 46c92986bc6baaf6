"""Erasing a participant at their request. It is here because stored exports and reports go too."""

import logging

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import TruncDay
from django.utils import timezone

from analysis.models import Report
from experiments.blocks.task import kind_of
from experiments.models import ExitReason, Identity, Participant, Study
from experiments.models.participant import new_token
from experiments.recruiting.links import hashed
from experiments.researchers.history import history_of

logger = logging.getLogger(__name__)

# A partner's matches and the batches refer to these. Whatever else refers to the person goes.
_KEPT = ("player", "ledger", "payments", "identity")


@transaction.atomic
def erase(participant: Participant) -> None:
    """Somebody who is still taking part counts as withdrawn, with no amount for that exit."""
    participant = Participant.objects.select_for_update(no_key=True).get(pk=participant.pk)
    if participant.erased_at:
        return
    study = participant.study
    study.lock()  # a batch, or demographics, may be being stored
    for relation in Participant._meta.related_objects:
        if relation.name not in _KEPT:
            rows = relation.related_model._default_manager  # type: ignore[union-attr]
            rows.filter(**{relation.field.name: participant}).delete()
    for identity in Identity.objects.filter(participant=participant):
        identity.person_key = hashed(identity.person_key)
        identity.person_id = identity.recruiter_study_id = identity.submission_id = ""
        identity.save()
    participant.token, participant.join_key = new_token(), new_token()
    participant.exit = participant.exit or ExitReason.WITHDREW
    participant.erased_at = timezone.now()
    participant.save()
    kind_of(study).follow(participant)
    _forget_times(participant)
    notes = history_of(study).filter(change_message__contains=participant.pseudonym)
    notes.update(change_message=f"A note on {participant} was erased.")
    study.exports.all().delete()
    Report.objects.filter(Q(study=study) | Q(others=study)).delete()
    logger.info("%s was erased from %s", participant, study)


def _forget_times(participant: Participant) -> None:
    """Any of them could be matched to the recruiter's records."""
    study = participant.study
    frozen_by_them = Study.objects.filter(pk=study.pk, frozen_at=participant.started_at)
    frozen_by_them.update(frozen_at=TruncDay("frozen_at"))
    participant.started_at = participant.exited_at = participant.held_until = None
    participant.save()
    participant.ledger.update(created_at=None)
    kind_of(study).forget_times(participant)
