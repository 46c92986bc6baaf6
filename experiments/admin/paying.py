"""The Pay tab: what is owed, the batches, and corrections."""

from decimal import Decimal
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Min, Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST

from experiments.models import LedgerEntry, Listing, Participant, Study
from experiments.models.money import REWARD, money
from experiments.models.participant import new_token
from experiments.prolific.listings import listing_of
from experiments.recruiting import ledger, payments
from experiments.recruiting.recruiters import PROLIFIC, PROLIFIC_APPROVES_AFTER, recruiter_of
from experiments.researchers.access import require_ids
from experiments.researchers.amounts import QueriesAmounts
from experiments.researchers.downloads import attachment
from experiments.researchers.forms import ParticipantField, offer_people
from experiments.researchers.pages import done, render_page, study_page
from groundwork import numbers
from groundwork.errors import InputError

MOST_SHOWN = 200
_LARGEST = Decimal(1000)


class AdjustmentForm(QueriesAmounts, forms.Form):
    participant = ParticipantField()
    amount = numbers.DecimalField(
        min_value=-_LARGEST,
        max_value=_LARGEST,
        decimal_places=2,
        help_text="Such as 0.50, or -0.50 to take it back.",
    )
    note = forms.CharField(max_length=500, help_text="Why. It goes into the study's history.")
    # So that a double click adds the amount once.
    key = forms.SlugField(max_length=40, initial=new_token, widget=forms.HiddenInput)

    def clean_amount(self) -> Decimal:
        if not self.cleaned_data["amount"]:
            raise forms.ValidationError("Enter an amount other than 0.")
        return Decimal(self.cleaned_data["amount"])


@study_page
def pay(request: HttpRequest, study: Study) -> HttpResponse:
    form = AdjustmentForm(request.POST or None)
    people = study.participants.filter(kind=Participant.Kind.HUMAN)
    offer_people(form, "participant", people, request.user)
    if form.is_valid():
        return _adjust(request, study, **form.cleaned_data)
    balances = payments.balances_of(study)
    due = [balance for balance in balances if balance.due]
    held = [balance for balance in balances if balance.held_back]
    due_in_full = [balance for balance in due if not balance.held_back]
    listing = listing_of(study)
    rewards = LedgerEntry.objects.filter(participant__study=study, reason=REWARD)
    return render_page(
        request,
        study,
        "pay",
        form=form,
        listing=listing,
        recruiter=recruiter_of(study),
        rewards=rewards.aggregate(people=Count("pk"), total=Sum("amount", default=0)),
        unrewarded=_unrewarded(study) if recruiter_of(study) == PROLIFIC else None,
        unclaimed=_unclaimed(study)[:MOST_SHOWN] if study.person_param else [],
        shortfalls=ledger.shortfalls(study),
        due={"people": len(due), "total": sum(balance.due for balance in due)},
        held=len(held),
        rows=(held + due_in_full)[:MOST_SHOWN],
        most=MOST_SHOWN,
        batches=_batches(study, listing),
    )


def _adjust(
    request: HttpRequest,
    study: Study,
    *,
    participant: Participant,
    amount: Decimal,
    note: str,
    key: str,
) -> HttpResponse:
    if not ledger.owe(participant, f"adjustment:{key}", amount):
        messages.warning(request, "Nothing more was entered, since this form was sent before.")
        return redirect(request.path)
    by = money(ledger.minor_units(amount), study.currency)
    return done(request, study, f"Adjusted the pay of {participant} by {by}: {note}", "study:pay")


def _unrewarded(study: Study) -> dict[str, Any]:
    """Those who left without the reward, and when Prolific would first pay it all the same."""
    left = study.participants.filter(kind=Participant.Kind.HUMAN).exclude(exit="")
    without = left.exclude(ledger__reason=REWARD)
    without = without.exclude(exit__in=study.exits.filter(earns_reward=True).values("reason"))
    found = without.aggregate(people=Count("pk"), first=Min("exited_at"))
    approved_at = found["first"] + PROLIFIC_APPROVES_AFTER if found["first"] else None
    return found | {"approved_at": approved_at}


def _unclaimed(study: Study) -> QuerySet[Participant]:
    """Those who earned the reward, and fell silent before the page with its code or its link."""
    rewarded = study.exits.filter(earns_reward=True).values("reason")
    people = study.participants.filter(kind=Participant.Kind.HUMAN, exit="")
    return people.with_status().filter(status__in=rewarded).order_by("pk")


def _batches(study: Study, listing: Listing | None) -> list[Any]:
    """A batch's total is that of its bonus list, which omits people erased before payment."""
    erased = Q(payments__in=payments.erased_first())
    batches: list[Any] = list(
        study.batches.order_by("number").annotate(
            everybody=Count("payments"),
            in_all=Sum("payments__amount"),
            erased=Count("payments", filter=erased),
            erased_total=Sum("payments__amount", filter=erased, default=0),
        )
    )
    recruiter_studies = payments.recruiter_studies_of_open_batches(study)
    for batch in batches:
        batch.people = batch.everybody - batch.erased
        batch.total = batch.in_all - batch.erased_total
        batch.recruiter_studies = sorted(recruiter_studies.get(batch.number, set()) - {""})
        batch.is_for_the_listing = listing and set(batch.recruiter_studies) <= {listing.prolific_id}
    return batches


@study_page
@require_POST
def new_batch(request: HttpRequest, study: Study) -> HttpResponse:
    made = ", ".join(str(batch).lower() for batch in payments.make_batches(study))
    return done(request, study, f"Made {made}.", "study:pay")


@study_page
def bonuses(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    require_ids(request.user)
    batch = get_object_or_404(study.batches, number=number)
    lines = payments.bonus_list(batch)
    if listing_of(study):
        payments.require_still_owed(batch)
    return attachment(lines, f"{study.slug}-batch-{number}.txt", "text/plain")


@study_page
@require_POST
def paid(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    require_ids(request.user)  # or it could be marked by somebody who cannot have paid it
    if payments.mark_paid(get_object_or_404(study.batches, number=number)):
        return done(request, study, f"Marked batch {number} as paid.", "study:pay")
    return redirect("study:pay", study.slug)


@study_page
@require_POST
def void(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    require_ids(request.user)  # nobody else can know that it is unpaid
    if payments.void_batch(get_object_or_404(study.batches, number=number)):
        return done(request, study, f"Voided batch {number}.", "study:pay")
    return redirect("study:pay", study.slug)


@study_page
@require_POST
def paid_by_hand(request: HttpRequest, study: Study, participant: int) -> HttpResponse:
    require_ids(request.user)
    person = get_object_or_404(study.participants, pk=participant)
    shown = _amount_shown(request)
    payments.record_paid_by_hand(person, shown=shown)
    message = f"Recorded {money(shown, study.currency)} as paid by hand to {person}."
    return done(request, study, message, "study:pay")


@study_page
@require_POST
def make_up(request: HttpRequest, study: Study, reason: str) -> HttpResponse:
    way_out = get_object_or_404(study.exits, reason=reason)
    shortfall = ledger.make_up_shortfall(way_out, shown=_amount_shown(request))
    total = money(shortfall.total, study.currency)
    message = f"Entered {total} for those who left by “{way_out}” before its amount was raised."
    return done(request, study, message, "study:pay")


def _amount_shown(request: HttpRequest) -> int:
    try:
        return int(request.POST.get("shown", ""))
    except ValueError:
        raise InputError("The form lacks its amount. Please reload the page.") from None


urlpatterns = [
    path("pay/", pay, name="pay"),
    path("pay/batches/", new_batch, name="new_batch"),
    path("pay/batches/<int:number>/bonuses.txt", bonuses, name="bonuses"),
    path("pay/batches/<int:number>/paid/", paid, name="paid"),
    path("pay/batches/<int:number>/void/", void, name="void"),
    path("pay/by-hand/<int:participant>/", paid_by_hand, name="paid_by_hand"),
    path("pay/exits/<slug:reason>/", make_up, name="make_up"),
]
