from decimal import Decimal

import pytest
from django import forms

from experiments.researchers.amounts import QueriesAmounts
from experiments.tasks.play.models import PlayStudy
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
        model = PlayStudy
        fields = ["win_bonus", "model_move_seconds"]


def test_a_studys_decimals_are_typed_into_text_boxes():
    assert 'type="number"' not in PayForm().as_div()
    form = PayForm({"win_bonus": "0,25", "model_move_seconds": "4,5"})
    assert form.is_valid()
    assert form.cleaned_data == {"win_bonus": Decimal("0.25"), "model_move_seconds": 4.5}


def test_an_unusual_amount_needs_a_tick_for_that_very_amount():
    typed = {"win_bonus": "50", "model_move_seconds": "1"}
    assert 'name="win_bonus-confirmed" value="50.00"' in PayForm(typed).as_div()
    assert not PayForm(typed | {"win_bonus-confirmed": "40.00"}).is_valid()
    assert PayForm(typed | {"win_bonus-confirmed": "50.00"}).is_valid()
    assert PayForm(typed, instance=PlayStudy(win_bonus=Decimal(50))).is_valid()
