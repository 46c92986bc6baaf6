from urllib.parse import quote

from django.utils import timezone

from experiments.kinds import Json
from experiments.models import ExitReason, Identity, LedgerEntry, Participant, Study
from experiments.texts import fill, to_html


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
    owed = {f"exit:{reason}": study.exits.get(reason=reason).amount}
    if reason == ExitReason.COMPLETED:
        owed["reward"] = study.reward
    LedgerEntry.objects.bulk_create(
        LedgerEntry(
            participant=participant, reason=why, amount=int(amount * 100), currency=study.currency
        )
        for why, amount in owed.items()
        if amount
    )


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
