import logging
from urllib.parse import quote

from django.utils import timezone

from experiments.kinds import Json
from experiments.models import ExitReason, Identity, Participant, Study
from experiments.models.money import REWARD
from experiments.payments import owe
from experiments.texts import fill, to_html

logger = logging.getLogger(__name__)


def leave(participant: Participant, reason: str) -> None:
    """End the study for a participant whom the caller has locked. The first exit is final."""
    if participant.exit:
        return
    participant.exit, participant.exited_at = reason, timezone.now()
    participant.version += 1
    participant.save()
    if participant.kind != Participant.Kind.HUMAN:
        return
    study = participant.study
    owe(participant, f"exit:{reason}", study.exits.get(reason=reason).amount)
    if reason == ExitReason.COMPLETED:
        owe(participant, REWARD, study.reward)
    logger.info("%s left %s: %s", participant, study, reason)


def show_exit(study: Study, reason: str, identity: Identity | None, *, real: bool = True) -> Json:
    """A preview gets no real code, because its link can be passed around."""
    way_out = study.exits.get(reason=reason)
    values = {
        "code": way_out.code,
        "person": identity.person_id if identity else "",
        "study": identity.recruiter_study_id if identity else "",
        "submission": identity.submission_id if identity else "",
    }
    url = fill(way_out.return_url, {name: quote(text, safe="") for name, text in values.items()})
    return {
        "reason": reason,
        "html": to_html(fill(way_out.message, study.specific.placeholders())),
        "code": way_out.code if real or not way_out.code else "PREVIEW",
        "url": url if real else "",
    }
