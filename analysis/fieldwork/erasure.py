"""Finding somebody who has asked to be erased, and confirming it."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse

from experiments.models import Participant, Study
from experiments.models.recruiter_ids import simplified
from experiments.recruiting import erasure
from experiments.recruiting.payments import unpaid_to
from experiments.researchers.access import SEE_IDS
from experiments.researchers.pages import done, render_page, study_page


@study_page
def erase(request: HttpRequest, study: Study) -> HttpResponse:
    """Asked by POST, so that no address holds a recruiter id."""
    typed = "".join(filter(str.isprintable, request.POST.get("who", ""))).strip()
    person = _find(request, study, typed)
    unpaid = unpaid_to(person) if person else 0
    if person and request.POST.get("confirmed") == str(person.pk):
        unpaid_as_shown = request.POST.get("unpaid", str(unpaid))
        if unpaid_as_shown == str(unpaid):
            erasure.erase(person)
            return done(request, study, f"Erased {person}.", "analysis:data")
        messages.warning(request, "Nobody was erased: what they are owed has changed. Look again.")
    return render_page(request, study, "erase", typed=typed, person=person, unpaid=unpaid)


def _find(request: HttpRequest, study: Study, typed: str) -> Participant | None:
    """By pseudonym, or by recruiter id if the researcher may see those."""
    if not typed:
        return None
    named = Q(pseudonym__iexact=typed)
    if request.user.has_perm(SEE_IDS):
        named |= Q(identity__person_key=simplified(typed))
    return study.participants.filter(named, erased_at=None).first()
