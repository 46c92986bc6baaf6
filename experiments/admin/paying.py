"""The Pay tab: what is owed, the batches, and corrections."""

from decimal import Decimal

from django import forms
from django.contrib import messages
from django.db.models import Count, Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST

from experiments import payments
from experiments.access import require_ids
from experiments.admin.access import done, render_page, study_page
from experiments.admin.downloads import attachment
from experiments.admin.forms import ParticipantField, offer
from experiments.models import LedgerEntry, Participant, Study
from experiments.models.money import REWARD
from experiments.models.participant import new_token

MOST_SHOWN = 200
_LARGEST = Decimal(1000)


class AdjustmentForm(forms.Form):
    participant = ParticipantField()
    amount = forms.DecimalField(
        min_value=-_LARGEST,
        max_value=_LARGEST,
        decimal_places=2,
        help_text="Such as 0.50, or -0.50 to take it back.",
    )
    note = forms.CharField(max_length=500, help_text="Why. It goes into the study's history.")
    # So that a double click adds the amount once.
    key = forms.SlugField(max_length=40, initial=new_token, widget=forms.HiddenInput)


@study_page
def pay(request: HttpRequest, study: Study) -> HttpResponse:
    form = AdjustmentForm(request.POST or None)
    offer(form, "participant", study.participants.filter(kind=Participant.Kind.HUMAN))
    if form.is_valid():
        person, amount, note, key = (form.cleaned_data[name] for name in form.fields)
        if not payments.owe(person, f"adjustment:{key}", amount):
            messages.warning(
                request, "Nothing more was entered: it is 0, or this form was sent before."
            )
            return redirect(request.path)
        return done(
            request, study, f"Adjusted the pay of {person} by {amount}: {note}", "study:pay"
        )
    balances = payments.balances_of(study)
    due, held = [one for one in balances if one.due], [one for one in balances if one.held_back]
    rewards = LedgerEntry.objects.filter(participant__study=study, reason=REWARD)
    erased = Count("payments", filter=Q(payments__in=payments.erased_first()))
    batches = study.batches.annotate(
        people=Count("payments"), total=Sum("payments__amount"), erased=erased
    )
    return render_page(
        request,
        study,
        "pay",
        form=form,
        rewards=rewards.aggregate(people=Count("pk"), total=Sum("amount", default=0)),
        due={"people": len(due), "total": sum(one.due for one in due)},
        held=len(held),
        rows=[*held, *(one for one in due if not one.held_back)][:MOST_SHOWN],
        most=MOST_SHOWN,
        batches=batches.order_by("number"),
    )


@study_page
@require_POST
def new_batch(request: HttpRequest, study: Study) -> HttpResponse:
    return done(request, study, f"Made batch {payments.make_batch(study).number}.", "study:pay")


@study_page
def bonuses(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    require_ids(request.user)
    lines = payments.bonus_list(get_object_or_404(study.batches, number=number))
    return attachment(lines, f"{study.slug}-batch-{number}.txt", "text/plain")


@study_page
@require_POST
def paid(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    require_ids(request.user)  # or it could be marked by somebody who cannot have paid it
    if payments.mark_paid(get_object_or_404(study.batches, number=number)):
        return done(request, study, f"Marked batch {number} as paid.", "study:pay")
    return redirect("study:pay", study.slug)


urlpatterns = [
    path("pay/", pay, name="pay"),
    path("pay/batches/", new_batch, name="new_batch"),
    path("pay/batches/<int:number>/bonuses.txt", bonuses, name="bonuses"),
    path("pay/batches/<int:number>/paid/", paid, name="paid"),
]
