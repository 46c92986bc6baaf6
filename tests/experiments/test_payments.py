from decimal import Decimal
from functools import partial

import pytest

from experiments import payments
from experiments.errors import Refused
from experiments.models import Payment, PaymentBatch
from tests.support.fieldwork import ids, on_prolific
from tests.support.people import Person, at_once

PAY = "/admin/studies/pilot/pay/"


@pytest.fixture
def paid_study(make_study):
    return on_prolific(make_study(reward=5, bonus_cap=60))


def owed(study, number, amount, **params):
    person = Person(study, **ids(number) | params).join().row
    payments.owe(person, "bonus:1", Decimal(amount))
    return person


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
    batch = payments.make_batch(paid_study)
    with pytest.raises(Refused, match="Nothing is due"):
        payments.make_batch(paid_study)
    payments.owe(first, "bonus:2", Decimal("0.25"))
    owed(paid_study, 2, "2")
    assert payments.bonus_list(payments.make_batch(paid_study)) == line(1, "0.25") + line(2, "2.00")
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
    payments.make_batch(paid_study)
    payments.owe(person, "bonus:2", Decimal(40))
    assert payments.bonus_list(payments.make_batch(paid_study)) == line(1, "20.00")
    assert "Over the cap of 60.00" in paymaster.get(PAY).text
    paid_study.bonus_cap = 100
    paid_study.save()
    assert payments.bonus_list(payments.make_batch(paid_study)) == line(1, "20.00")


@pytest.mark.parametrize("typed", ["abc,100", "=1+1", 'a"b', "abc;9"])
def test_an_id_that_would_bend_the_list_is_held_back_and_shown(paid_study, paymaster, typed):
    odd = owed(paid_study, 1, "1", PROLIFIC_PID=typed)
    owed(paid_study, 2, "1", PROLIFIC_PID="Other-shape")
    assert payments.bonus_list(payments.make_batch(paid_study)) == "Other-shape,1.00\n"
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
    assert payments.bonus_list(payments.make_batch(paid_study)) == line(1, "1.50")


def test_two_clicks_at_once_make_one_batch(transactional_db, paid_study):
    owed(paid_study, 1, "1")

    def make(study):
        try:
            return payments.make_batch(study).number
        except Refused:
            return 0

    copies = [type(paid_study).objects.get() for _ in range(4)]
    assert sorted(at_once([partial(make, study) for study in copies])) == [0, 0, 0, 1]
    assert Payment.objects.get().amount == 100
