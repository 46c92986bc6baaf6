from contextlib import suppress
from decimal import Decimal
from functools import partial
from itertools import count

import pytest
import requests
from django.db import connection

from experiments.models import PaymentBatch
from experiments.prolific import bonuses
from experiments.prolific import client as prolific_client
from experiments.recruiting.erasure import erase
from experiments.recruiting.ledger import owe
from experiments.recruiting.payments import make_batches
from groundwork.errors import Refused
from tests.support.fieldwork import ids
from tests.support.installation import Installation
from tests.support.lab import said
from tests.support.people import Person, at_once
from tests.support.prolific import A_WEB_PAGE, PAY, THROTTLED, after_acting, answers, hangs_up

BATCH = "pay/batches/1/"


@pytest.fixture
def people(running):
    """Two, in the first batch."""
    arrived = [running.arrive(), running.arrive()]
    for person, amount in zip(arrived, ("0.50", "12.07"), strict=True):
        owe(person.row, "bonus:1", Decimal(amount))
    make_batches(running.study)
    running.check()
    return arrived


def once(people):
    return {
        person.ids["PROLIFIC_PID"]: cents for person, cents in zip(people, (50, 1207), strict=True)
    }


def offer(lab, number=1):
    return lab.post(f"pay/batches/{number}/prolific/").context["sealed"]


def confirm(lab, sealed, number=1):
    return lab.post(f"pay/batches/{number}/prolific/", offer=sealed)


def test_a_batch_is_paid_once_after_prolifics_total_is_shown(running, people, exported):
    page = running.post(f"{BATCH}prolific/")
    assert "<strong>16.76 USD</strong>" in page.text
    other_tab = offer(running)
    assert running.prolific.bonuses == {}
    for sealed in (page.context["sealed"], page.context["sealed"], other_tab):
        confirm(running, sealed)
    assert running.prolific.bonuses == once(people)
    assert exported(running.study, "payments").dropna().minor_units.sum() == 1257
    asked = [line for who, line in running.history if who == "first" and "pay batch 1" in line]
    assert len(asked) == 1
    assert "cost: 16.76 USD" in asked[0]


@pytest.mark.parametrize(("cents_a_unit", "read_as"), [(1, "0.13"), (10_000, "1257.00")])
def test_a_list_that_is_read_in_another_unit_is_not_paid(running, people, cents_a_unit, read_as):
    running.prolific.cents_a_unit = cents_a_unit
    assert f"as {read_as} USD, but it comes to 12.57" in said(running.post(f"{BATCH}prolific/"))
    assert PAY not in running.prolific.requests


def test_a_list_with_a_stranger_names_them(running):
    stranger = Person(running.study, **ids(1)).join().row
    owe(stranger, "bonus:1", Decimal(1))
    make_batches(running.study)
    assert f"No submission is known of {stranger}" in said(running.post(f"{BATCH}prolific/"))


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda lab, people: lab.post(f"{BATCH}void/"),
        lambda lab, people: lab.post(f"{BATCH}paid/"),
        lambda lab, people: erase(people[0].row),
        lambda lab, people: owe(people[0].row, "adjustment:a", Decimal("-0.10")),
    ],
)
def test_an_offer_is_good_only_for_the_batch_as_it_was(running, people, meanwhile):
    sealed = offer(running)
    meanwhile(running, people)
    confirm(running, sealed)
    assert PAY not in running.prolific.requests


@pytest.mark.parametrize("fault", [THROTTLED, answers(400, {"detail": "Insufficient funds."})])
def test_a_refused_payment_is_not_repeated_but_can_be_started_again(running, people, fault):
    running.prolific.fail(PAY, fault)
    sealed = offer(running)
    assert "Prolific refuses" in said(confirm(running, sealed))
    confirm(running, sealed)
    assert running.prolific.requests.count(PAY) == 1
    confirm(running, offer(running))
    assert running.prolific.bonuses == once(people)


@pytest.mark.parametrize("has_acted", [True, False])
@pytest.mark.parametrize(
    "fault",
    ["stalls", hangs_up, answers(500, {}), answers(504, A_WEB_PAGE), answers(200, A_WEB_PAGE)],
)
def test_an_unknown_outcome_waits_for_the_researcher(
    running, people, clock, monkeypatch, fault, has_acted
):
    sealed, other_tab = offer(running), offer(running)
    with monkeypatch.context() as patch:
        if fault == "stalls":
            fault = running.prolific.stalls
            patch.setattr(prolific_client, "TIME_OUT_SECONDS", 1)
        running.prolific.fail(PAY, after_acting(fault) if has_acted else fault)
        page = confirm(running, sealed)
    assert "It is unknown whether it was paid" in page.text
    assert "too early to tell" in said(running.post(f"{BATCH}outcome/", times_sent=1))
    clock.advance(bonuses.SHOWS_WITHIN.seconds)
    running.check()
    refusals = [confirm(running, sealed), confirm(running, other_tab)]
    refusals += [running.post(f"{BATCH}{page}/") for page in ("void", "prolific")]
    refusals.append(running.get(f"{BATCH}bonuses.txt"))
    assert all("may have paid it" in said(refusal) for refusal in refusals)
    assert running.prolific.requests.count(PAY) == 1

    evidence = running.get(f"{BATCH}outcome/").context["evidence"]
    assert [row.on_prolific for row in evidence] == ([[50], [1207]] if has_acted else [[], []])
    if has_acted:
        running.post(f"{BATCH}paid/")
    else:
        running.post(f"{BATCH}outcome/", times_sent=1)
        confirm(running, other_tab)
        assert running.prolific.bonuses == {}
        confirm(running, offer(running))
    assert running.prolific.bonuses == once(people)
    assert PaymentBatch.objects.get().paid_at


def test_somebody_erased_after_the_sending_was_in_the_list(running, people):
    running.prolific.fail(PAY, after_acting(hangs_up))
    confirm(running, offer(running))
    erase(people[1].row)
    running.post(f"{BATCH}paid/")
    assert running.get("pay/").context["batches"][0].total == 1257


def test_payments_do_not_overlap(running, people, clock):
    owe(people[0].row, "bonus:2", Decimal(1))
    make_batches(running.study)
    running.prolific.fail(PAY, hangs_up)
    confirm(running, offer(running))
    sealed = offer(running, 2)
    assert "one payment at a time" in said(confirm(running, sealed, 2))
    clock.advance(bonuses.IN_FLIGHT.seconds)
    assert "Prolific is paying batch 2" in said(confirm(running, sealed, 2))


def test_two_tabs_at_the_same_moment_pay_once(transactional_db, running, people, researcher):
    def pay(sealed):
        with suppress(Refused):
            return bonuses.pay(researcher, PaymentBatch.objects.get(), sealed)

    offers = [offer(running), offer(running)] * 2
    assert sum(map(bool, at_once([partial(pay, sealed) for sealed in offers]))) == 1
    assert running.prolific.bonuses == once(people)


class Killed(BaseException):
    pass


def dying_at(last_query):
    queries = count()

    def run(execute, *arguments):
        if next(queries) >= last_query:
            raise Killed
        return execute(*arguments)

    return run


def test_a_crash_at_any_query_of_a_payment_never_pays_twice(
    transactional_db, running, researcher, clock
):
    person = running.arrive()
    outcomes = set()
    for last_query in range(100):
        owe(person.row, f"bonus:{last_query}", Decimal("0.01"))
        (batch,) = make_batches(running.study)
        sealed = offer(running, batch.number)
        before = running.prolific.requests.count(PAY)
        try:
            with connection.execute_wrapper(dying_at(last_query)):
                bonuses.pay(researcher, batch, sealed)
            break
        except Killed:
            clock.advance(bonuses.IN_FLIGHT.seconds)
        confirm(running, sealed, batch.number)
        batch.refresh_from_db()
        outcomes.add((running.prolific.requests.count(PAY) - before, bool(batch.paid_at)))
    # Paid and known, or unknown whether it was paid or not. Never twice, or marked and not paid.
    assert outcomes == {(1, True), (1, False), (0, False)}


@pytest.mark.slow
def test_a_server_that_is_killed_as_prolific_pays_does_not_pay_again(
    transactional_db, running, people
):
    sealed = offer(running)
    cookies = {name: cookie.value for name, cookie in running.client.cookies.items()}
    form = {"offer": sealed, "csrfmiddlewaretoken": cookies["csrftoken"]}
    page = f"/admin/studies/pilot/{BATCH}prolific/"
    with Installation.on_the_test_database(FIRSTPLAY_PROLIFIC_URL=running.prolific.url) as server:
        running.prolific.fail(PAY, after_acting(lambda act: server.kill(server.processes[0])))
        with pytest.raises(requests.ConnectionError):
            requests.post(server.serve() + page, form, cookies=cookies, timeout=60)
        again = requests.post(server.serve() + page, form, cookies=cookies, timeout=60)
    assert "It is unknown whether it was paid" in again.text
    assert running.prolific.bonuses == once(people)
