"""A slip of the finger must not pay a hundredfold, so an unusual amount needs a tick."""

from decimal import Decimal
from typing import Any

from django import forms
from django.utils.html import format_html

# By a field's name, the most that is saved without asking.
_USUAL = {"reward": 30, "bonus_cap": 100, "lobby_pay": 40, "amount": 10}
_USUAL_BONUS = 5  # for every other amount, such as those in the settings of a task
_QUERY = (
    "{amount} is unusually large. Amounts are in whole dollars, pounds or euros, not in cents. "
    '<label class="query"><input type="checkbox" name="{name}" value="{amount}"> '
    "Yes, {amount} is right</label>"
)


class QueriesAmounts(forms.BaseForm):
    """Put it before `Form` or `ModelForm` among a form's bases."""

    def clean(self) -> dict[str, Any] | None:
        for name in self.changed_data:
            amount = self.cleaned_data.get(name)
            if not isinstance(amount, Decimal) or abs(amount) <= _USUAL.get(name, _USUAL_BONUS):
                continue
            shown = f"{amount:.2f}"
            tick = self.add_prefix(f"{name}-confirmed")
            if self.data.get(tick) != shown:
                self.add_error(name, format_html(_QUERY, amount=shown, name=tick))
        return super().clean()
