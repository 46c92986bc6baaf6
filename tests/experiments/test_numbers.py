from decimal import Decimal

import pytest
from django import forms

from experiments.models import Study
from experiments.researchers.amounts import QueriesAmounts
from groundwork import numbers


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("0,50", "0.5"), (" 0.50 ", "0.5"), (",5", "0.5"), ("-1,25", "-1.25"), ("12", "12")],
)
def test_a_decimal_comma_is_a_decimal_point(typed, meant):
    assert numbers.DecimalField(decimal_places=2).clean(typed) == Decimal(meant)
    assert numbers.FloatField().clean(typed) == float(meant)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1,000", "could mean 1000 or 1.000"),
        ("1.000", "no more than 2 decimal places"),
        ("1.000,50", "plain number"),
        ("1,000.50", "plain number"),
        ("$5", "plain number"),
    ],
)
def test_what_is_ambiguous_is_refused(typed, cause):
    with pytest.raises(forms.ValidationError, match=cause):
        numbers.DecimalField(decimal_places=2).clean(typed)


class PayForm(QueriesAmounts, forms.ModelForm):
    class Meta:
        model = Study
        fields = ["reward"]


def test_a_studys_decimals_are_typed_into_text_boxes():
    assert 'type="number"' not in PayForm().as_div()
    field = PayForm().fields["reward"]
    assert field.clean("0,25") == Decimal("0.25")


class BonusForm(QueriesAmounts, forms.Form):
    bonus = numbers.DecimalField(decimal_places=2)


def test_an_unusual_amount_needs_a_tick_for_that_very_amount():
    typed = {"bonus": "50"}
    assert 'name="bonus-confirmed" value="50.00"' in BonusForm(typed).as_div()
    assert not BonusForm(typed | {"bonus-confirmed": "40.00"}).is_valid()
    assert BonusForm(typed | {"bonus-confirmed": "50.00"}).is_valid()
    assert BonusForm(typed, initial={"bonus": Decimal(50)}).is_valid()
