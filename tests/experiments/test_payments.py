from decimal import Decimal
from functools import partial

import pytest

from experiments.models import Identity, LedgerEntry, Participant, Payment, PaymentBatch
from experiments.recruiting import ledger, payments
from experiments.recruiting.erasure import erase
from experiments.recruiting.ledger import owe
from groundwork.errors import Refused
from groundwork.portions import portions
from tests.support.fieldwork import ids, on_prolific
from tests.support.people import Person, at_once

PAY = "/admin/studies/pilot/pay/"


@pytest.fixture
def paid_study(make_study):
    return on_prolific(make_study(reward=5, bonus_cap=60))


def owed(study, number, amount, **params):
    person = Person(study, **ids(number) | params).join().row
    owe(person, "bonus:1", Decimal(amount))
    return person


def make_batch(study):
    (batch,) = payments.make_batches(study)
    return batch


def line(number, amount):
    return f"{ids(number)['PROLIFIC_PID']},{amount}\n"


def test_the_list_has_major_units_and_no_header_mark_reward_or_zero(paid_study, paymaster):
    owed(paid_study, 1, "0.50")
    owed(paid_study, 2, "50", PROLIFIC_PID=" ".join(ids(2)["PROLIFIC_PID"].upper()))
    owed(paid_study, 3, "0.07")
    Person(paid_study, **ids(4)).join().finish()
    paymaster.post(f"{PAY}batches/")
    expected = line(1, "0.50") + line(2, "50.00") + line(3, "0.07")
    assert paymaster.get(f"{PAY}batches/1/bonuses.txt").content == expected.encode()
    assert paymaster.get(PAY).context["rewards"] == {"people": 1, "total": 500}


def test_a_batch_never_changes_and_the_next_holds_only_what_is_new(paid_study):
    first = owed(paid_study, 1, "1")
    batch = make_batch(paid_study)
    with pytest.raises(Refused, match="Nothing is due"):
        make_batch(paid_study)
    owe(first, "bonus:2", Decimal("0.25"))
    owed(paid_study, 2, "2")
    assert payments.bonus_list(make_batch(paid_study)) == line(1, "0.25") + line(2, "2.00")
    assert payments.bonus_list(batch) == line(1, "1.00")


def test_a_paid_list_cannot_be_had_again(paid_study, paymaster, exported):
    owed(paid_study, 1, "1")
    paymaster.post(f"{PAY}batches/")
    paymaster.post(f"{PAY}batches/1/paid/")
    paid_at = PaymentBatch.objects.get().paid_at
    paymaster.post(f"{PAY}batches/1/paid/")
    assert PaymentBatch.objects.get().paid_at == paid_at
    assert "pay twice" in paymaster.get(f"{PAY}batches/1/bonuses.txt", follow=True).text
    assert exported(paid_study, "payments").dropna().minor_units.tolist() == [100]


def test_the_cap_holds_across_batches_and_loses_nothing(paid_study, paymaster):
    person = owed(paid_study, 1, "40")
    make_batch(paid_study)
    owe(person, "bonus:2", Decimal(40))
    assert payments.bonus_list(make_batch(paid_study)) == line(1, "20.00")
    assert "Over the cap of 60.00" in paymaster.get(PAY).text
    paid_study.bonus_cap = 100
    paid_study.save()
    assert payments.bonus_list(make_batch(paid_study)) == line(1, "20.00")


@pytest.mark.parametrize("typed", ["abc,100", "=1+1", 'a"b', "abc;9", "test123"])
def test_an_id_that_would_spoil_the_list_is_held_back_and_shown(paid_study, paymaster, typed):
    odd = owed(paid_study, 1, "1", PROLIFIC_PID=typed)
    owed(paid_study, 2, "1")
    assert payments.bonus_list(make_batch(paid_study)) == line(2, "1.00")
    assert [row.pseudonym for row in paymaster.get(PAY).context["rows"]] == [odd.pseudonym]


def test_an_adjustment_counts_once_and_can_be_taken_back(paid_study, paymaster):
    person = owed(paid_study, 1, "1")
    form = {
        "participant": f" {person.pseudonym.upper()} ",
        "note": "A slow page.",
        "amount": "0.75",
    }
    for key, changes in (("a", {}), ("a", {}), ("b", {"amount": "-0.25"})):
        assert paymaster.post(PAY, form | changes | {"key": key}).status_code == 302
    assert (
        "nobody of that name" in paymaster.post(PAY, form | {"participant": "p-0", "key": "c"}).text
    )
    assert payments.bonus_list(make_batch(paid_study)) == line(1, "1.50")


def test_two_clicks_at_once_make_one_batch(transactional_db, paid_study):
    owed(paid_study, 1, "1")

    def make(study):
        try:
            return make_batch(study).number
        except Refused:
            return 0

    copies = [type(paid_study).objects.get() for _ in range(4)]
    assert sorted(at_once([partial(make, study) for study in copies])) == [0, 0, 0, 1]
    assert Payment.objects.get().amount == 100


@pytest.mark.parametrize(
    ("meanwhile", "amounts"),
    [("batch", []), ("erasure", []), ("deduction", [75]), ("bonus", [100])],
)
def test_a_batch_follows_what_happens_while_it_is_added_up(
    paid_study, monkeypatch, meanwhile, amounts
):
    person = owed(paid_study, 1, "1")
    events = {
        "batch": partial(make_batch, person.study),
        "erasure": partial(erase, person),
        "deduction": partial(owe, person, "adjustment:a", Decimal("-0.25")),
        "bonus": partial(owe, person, "bonus:2", Decimal(1)),
    }
    balances_of = payments.balances_of

    def overtaken(study):
        monkeypatch.setattr(payments, "balances_of", balances_of)
        balances = balances_of(study)
        events[meanwhile]()
        return balances

    monkeypatch.setattr(payments, "balances_of", overtaken)
    if amounts:
        assert [payment.amount for payment in make_batch(paid_study).payments.all()] == amounts
    else:
        with pytest.raises(Refused, match="Nothing is due"):
            make_batch(paid_study)


def test_two_tabs_that_raise_pay_in_portions_enter_each_cent_once(paid_study, monkeypatch):
    for number in range(3):
        Person(paid_study, **ids(number)).join()
    paid_study.participants.update(exit="completed")
    exits = paid_study.exits.filter(reason="completed")
    exits.update(amount=1)

    def overtaken(people, size):
        monkeypatch.setattr(ledger, "portions_to_write", lambda people, size: portions(people, 1))
        first, *others = people
        yield [first]
        exits.update(amount=2)
        assert ledger.make_up_shortfall(exits.get(), shown=500).total == 500
        yield others

    monkeypatch.setattr(ledger, "portions_to_write", overtaken)
    assert ledger.make_up_shortfall(exits.get(), shown=300).total == 100
    assert [balance.owed for balance in payments.balances_of(paid_study)] == [200] * 3


def test_a_typed_adjustment_is_what_was_meant_or_is_queried(paid_study, paymaster):
    owed(paid_study, 1, "1")
    form = {"participant": ids(1)["PROLIFIC_PID"], "note": "A slow page."}
    assert 'type="number"' not in paymaster.get(PAY).text
    paymaster.post(PAY, form | {"amount": "0,50", "key": "a"})
    assert "unusually large" in paymaster.post(PAY, form | {"amount": "50", "key": "b"}).text
    paymaster.post(PAY, form | {"amount": "20", "amount-confirmed": "20.00", "key": "b"})
    assert payments.bonus_list(make_batch(paid_study)) == line(1, "21.50")


def test_an_unpaid_batch_can_be_voided_on_the_record(paid_study, paymaster, exported):
    person = owed(paid_study, 1, "5")
    make_batch(paid_study)
    owe(person, "adjustment:a", Decimal(-4))
    for _ in range(2):
        paymaster.post(f"{PAY}batches/1/void/")
    assert "is void" in paymaster.get(f"{PAY}batches/1/bonuses.txt", follow=True).text
    assert "is void" in paymaster.post(f"{PAY}batches/1/paid/", follow=True).text
    batch = make_batch(paid_study)
    assert payments.bonus_list(batch) == line(1, "1.00")
    payments.mark_paid(batch)
    assert "cannot be voided" in paymaster.post(f"{PAY}batches/2/void/", follow=True).text
    assert exported(paid_study, "payments").minor_units.tolist() == [100]
    assert exported(paid_study, "history").change.tolist() == ["Voided batch 1."]


def test_a_list_is_for_one_recruiter_study_and_at_most_200_people(paid_study, paymaster):
    people = Participant.objects.bulk_create(
        Participant(study=paid_study, kind="human", pseudonym=f"p-{number}")
        for number in range(203)
    )
    Identity.objects.bulk_create(
        Identity(
            participant=person,
            study=paid_study,
            person_key=number,
            person_id=ids(number)["PROLIFIC_PID"],
            recruiter_study_id="second" if number == 7 else "first",
        )
        for number, person in enumerate(people)
    )
    LedgerEntry.objects.bulk_create(LedgerEntry(participant=person, amount=5) for person in people)
    page = paymaster.post(f"{PAY}batches/", follow=True)
    batches = [(batch.people, batch.recruiter_studies) for batch in page.context["batches"]]
    assert batches == [(200, ["first"]), (2, ["first"]), (1, ["second"])]
    assert payments.bonus_list(page.context["batches"][2]) == line(7, "0.05")


def test_paying_by_hand_is_recorded_once(paid_study, paymaster, exported):
    person = owed(paid_study, 1, "2.50", PROLIFIC_PID="test123")
    assert "I have paid 2.50 by hand" in paymaster.get(PAY).text
    for shown in (100, 250, 250):
        paymaster.post(f"{PAY}by-hand/{person.pk}/", {"shown": shown})
    rows = exported(paid_study, "payments").dropna()
    assert (rows.minor_units.tolist(), rows.by_hand.tolist()) == ([250], [True])
    assert (paymaster.get(PAY).context["rows"], payments.unpaid_to(person)) == ([], 0)


def test_a_batchs_total_is_its_lists_after_an_erasure(paid_study, paymaster):
    erased = owed(paid_study, 1, "1")
    owed(paid_study, 2, "2")
    batch = make_batch(paid_study)
    erase(erased)
    assert payments.bonus_list(batch) == line(2, "2.00")
    assert "2.00 USD for 1 participant," in paymaster.get(PAY).text


def test_with_an_open_link_the_reward_is_paid_by_hand(make_study, paymaster):
    person = Person(make_study(reward=5)).join().finish().row
    assert "I have paid 5.00 by hand" in paymaster.get(PAY).text
    paymaster.post(f"{PAY}by-hand/{person.pk}/", {"shown": 500})
    assert (Payment.objects.get().amount, payments.unpaid_to(person)) == (500, 0)
