"""Paying a batch through Prolific, and settling one whose outcome is unknown."""

from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from experiments.models import Listing
from experiments.models.money import money
from experiments.prolific import bonuses
from experiments.prolific.client import ProlificError
from experiments.prolific.pages.base import listing_page
from experiments.recruiting.payments import listed_in
from experiments.researchers.pages import done, render_page

_PAY = "study:pay"
_PEOPLE_A_PAGE = 20  # each takes a request


@listing_page(_PAY, posts_only=False)
def pay(request: HttpRequest, listing: Listing, number: int) -> HttpResponse:
    study = listing.study
    batch = get_object_or_404(study.batches, number=number)
    if "offer" in request.POST:
        paid = bonuses.pay(request.user, batch, request.POST["offer"])
        amount = money(paid.amount, study.currency)
        return done(request, study, f"Prolific is paying batch {number}: {amount}.", _PAY)
    if request.method == "POST":
        offer = bonuses.get_offer(request.user, listing, batch)
        return redirect(f"{request.path}?{urlencode({'offer': offer.sealed(request.user, batch)})}")
    if batch.paid_at or batch.sent_at or "offer" not in request.GET:  # as after Back
        return redirect(_PAY, study.slug)
    sealed = request.GET["offer"]
    return render_page(
        request,
        study,
        "prolific_pay",
        tab="pay",
        batch=batch,
        people=listed_in(batch).count(),
        offer=bonuses.unseal(request.user, batch, sealed),
        sealed=sealed,
    )


@listing_page(_PAY, posts_only=False)
def outcome(request: HttpRequest, listing: Listing, number: int) -> HttpResponse:
    study = listing.study
    batch = get_object_or_404(study.batches, number=number)
    if request.method == "POST":
        bonuses.declare_unpaid(batch, times_sent=request.POST.get("times_sent", ""))
        return done(request, study, f"Declared that Prolific did not pay batch {number}.", _PAY)
    if batch.paid_at or not batch.sent_at:
        return redirect(_PAY, study.slug)
    listed = listed_in(batch).select_related("participant")
    page = Paginator(listed.order_by("pk"), _PEOPLE_A_PAGE).get_page(request.GET.get("page"))
    evidence = []
    problem = ""
    try:
        evidence = bonuses.evidence_on(request.user, listing, list(page))
    except ProlificError as error:
        problem = str(error)
    shows_by = batch.sent_at + bonuses.SHOWS_WITHIN
    return render_page(
        request,
        study,
        "prolific_outcome",
        tab="pay",
        batch=batch,
        page=page,
        evidence=evidence,
        problem=problem,
        wait_until=shows_by if timezone.now() < shows_by else None,
    )
