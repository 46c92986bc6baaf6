"""What researchers have done to a study. It is kept in admin's own log."""

import re
from collections.abc import Iterable
from typing import Any

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import QuerySet

from experiments.models import Study
from experiments.models.recruiter_ids import hashed, simplified
from experiments.researchers.access import SEE_IDS

HIDDEN_ID = "[recruiter id]"
_SHORTEST_ID = 4  # anything shorter cannot be told from a count or an amount
_UNMISTAKABLE = 12  # an id this long is replaced even inside a word, as in a pasted link


def record(user: Any, study: Study, message: str) -> None:
    LogEntry.objects.log_actions(user.pk, [study], CHANGE, without_ids(user, study, message))


def record_each(user: Any, study: Study, messages: Iterable[str]) -> None:
    """Messages that hold nothing that anybody has typed."""
    about = {"content_type": ContentType.objects.get_for_model(Study), "object_id": str(study.pk)}
    LogEntry.objects.bulk_create(
        LogEntry(
            user=user, object_repr=str(study), action_flag=CHANGE, change_message=message, **about
        )
        for message in messages
    )


def without_ids(user: Any, study: Study, note: str) -> str:
    """Notes are exported, so each recruiter id in one becomes its person's pseudonym.

    It becomes `HIDDEN_ID` where the pseudonym would tell the writer something that they may not
    know: if they may not see ids, or the person is erased.
    """
    sees_ids = user.has_perm(SEE_IDS)
    people = study.identities.values_list("participant__pseudonym", "person_id", "submission_id")
    lowered = note.lower()
    for pseudonym, *ids in people:
        for recruiter_id in ids:
            if recruiter_id.lower() in lowered:
                note = _replace(note, recruiter_id, pseudonym if sees_ids else HIDDEN_ID)
    erased = study.identities.exclude(participant__erased_at=None)
    erased_keys = set(erased.values_list("person_key", flat=True))
    for word in set(re.findall(r"\w+", note)):
        if erased_keys and hashed(simplified(word)) in erased_keys:
            note = _replace(note, word, HIDDEN_ID)
    return note


def _replace(note: str, recruiter_id: str, name: str) -> str:
    if len(recruiter_id) < _SHORTEST_ID:
        return note
    pattern = re.escape(recruiter_id)
    if len(recruiter_id) < _UNMISTAKABLE:
        pattern = rf"(?<![0-9a-z]){pattern}(?![0-9a-z])"
    return re.sub(pattern, lambda _: name, note, flags=re.IGNORECASE)


def history_of(study: Study) -> QuerySet[LogEntry]:
    of_studies = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(Study))
    return of_studies.filter(object_id=str(study.pk)).order_by("pk")
