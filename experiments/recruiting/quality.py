"""Signs of inattention or outside help. They are reasons to look, and reject nobody."""

import re
import statistics
from collections.abc import Iterator
from typing import Any

from django.db.models import Count, F, Q, QuerySet

from experiments.models import Event, ExitReason, Judgement, Participant, Study
from experiments.recruiting.recruiters import recruiter_of
from modeling.statistics.exclusions import is_standard

SIGNS = {
    "fast": "completed in under half of the median time",
    "quick_answers": "took under 2 s over the sliders in most of their games",
    "standard_answers": "put 80% or more of at least five sliders near 0, 50 or 100",
    "pasted": "pasted text into an answer",
    "left_the_tab": "hid the tab three times or more, outside the lobby",
    "translated": "had their browser translate a page",
    "quiz_retries": "needed more than one attempt at the quiz",
    "other_submission": "was refused on returning in another browser or under another submission",
    "odd_id": "has an id of another shape than the recruiter's",
    "missed_check": "did not give the right answer to an attention check in a questionnaire",
}
_STANDARD = [value for value in range(101) if is_standard(value)]


def seconds_taken(people: QuerySet[Participant]) -> dict[int, float]:
    """From consent to the exit, by the id of each person who completed."""
    done = people.filter(exit=ExitReason.COMPLETED, started_at__isnull=False)
    times = done.values_list("pk", "started_at", "exited_at").iterator()
    return {pk: (end - start).total_seconds() for pk, start, end in times if start and end}


def signs_in(study: Study) -> Iterator[dict[str, Any]]:
    people = study.participants.filter(kind=Participant.Kind.HUMAN, erased_at=None)
    shown = {sign: set(ids) for sign, ids in _who_shows(study, people).items()}
    for pk, name, kind in people.order_by("pk").values_list("pk", "pseudonym", "kind").iterator():
        for sign in SIGNS:
            if pk in shown[sign]:
                yield {"id": pk, "participant": name, "participant_kind": kind, "sign": sign}


def _who_shows(study: Study, people: QuerySet[Participant]) -> dict[str, Any]:
    """For each sign, the ids of the participants who show it."""
    # Whoever had a block cut short is quick through no fault of theirs.
    seconds = seconds_taken(people.exclude(passages__cut_short__gt=""))
    median = statistics.median(seconds.values()) if seconds else 0
    events = Event.objects.filter(step__participant__study=study).order_by()
    events_by = events.values_list("step__participant", flat=True)
    hidden = events_by.filter(kind=Event.Kind.HIDDEN).exclude(step__name="lobby")
    timed = people.filter(
        steps__name="rate", steps__trial__judgement__isnull=False, steps__response_ms__isnull=False
    ).annotate(rated=Count("steps"), quick=Count("steps", filter=Q(steps__response_ms__lt=2000)))
    retried = people.filter(quiz_answers__attempt__gt=1)
    missed = people.filter(survey_answers__correct=False)
    shape = recruiter_of(study).id_shape
    keys = study.identities.values_list("participant", "person_key").iterator()
    return {
        "fast": (pk for pk, taken in seconds.items() if taken < median / 2),
        "quick_answers": timed.filter(rated__lt=2 * F("quick")).values_list("pk", flat=True),
        "standard_answers": _with_standard_answers(study),
        "pasted": events_by.filter(kind=Event.Kind.PASTE).distinct(),
        "left_the_tab": hidden.annotate(times=Count("pk")).filter(times__gte=3),
        "translated": events_by.filter(kind=Event.Kind.TRANSLATED).distinct(),
        "quiz_retries": retried.values_list("pk", flat=True).distinct(),
        "other_submission": events_by.filter(kind=Event.Kind.RETURN_REFUSED).distinct(),
        "odd_id": (pk for pk, key in keys if not re.search(shape, key)),
        "missed_check": missed.values_list("pk", flat=True).distinct(),
    }


def _with_standard_answers(study: Study) -> Iterator[int]:
    sliders = ("win", "draw", "fun")
    standard = [Count("pk", filter=Q(**{f"{name}__in": _STANDARD})) for name in sliders]
    judged = Judgement.objects.filter(trial__participant__study=study)
    counts = judged.values_list("trial__participant").annotate(
        given=Count("win") + Count("draw") + Count("fun"),
        near=standard[0] + standard[1] + standard[2],
    )
    for pk, given, near in counts.iterator():
        if given >= 5 and 5 * near >= 4 * given:  # 80%, in whole numbers
            yield pk
