from typing import Any

from django import forms

from games.codes import format_code, parse_code
from games.errors import BadRules
from games.models import Game
from games.rules import (
    INFINITE_SIMULATED_SIDE,
    MAX_K,
    MAX_SIDE,
    MIN_K,
    Directions,
    Player,
    Rules,
)

_DIRECTIONS = [
    (Directions.ALL.value, "Any direction"),
    (Directions.HV.value, "Horizontal and vertical only"),
    (Directions.D.value, "Diagonal only"),
]


def _k_field(label: str, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, min_value=MIN_K, max_value=MAX_K, required=False, **options
    )


class RulesForm(forms.Form):
    """Takes a code or, if that is empty, the separate controls."""

    code = forms.CharField(
        required=False, help_text="Such as 4x9, 4 or 5x5, 4 L (P2 K3). Or set the rules below."
    )
    rows = forms.IntegerField(min_value=1, max_value=MAX_SIDE, required=False)
    cols = forms.IntegerField(label="Columns", min_value=1, max_value=MAX_SIDE, required=False)
    infinite = forms.BooleanField(label="Infinite board", required=False)
    misere = forms.BooleanField(label="Misère: making a line loses", required=False)
    k1 = _k_field("Pieces in a row")
    directions1 = forms.ChoiceField(label="Directions", choices=_DIRECTIONS, required=False)
    two1 = forms.BooleanField(label="Opens with two pieces", required=False)
    k2 = _k_field(
        "Pieces in a row",
        help_text="Empty: the same as player 1.",
        widget=forms.NumberInput({"placeholder": "same"}),
    )
    directions2 = forms.ChoiceField(label="Directions", choices=_DIRECTIONS, required=False)
    two2 = forms.BooleanField(label="Opens with two pieces", required=False)

    rules: Rules | None = None

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.errors:
            try:
                self.rules = parse_code(data["code"]) if data["code"] else self._from_controls()
            except BadRules as error:
                raise forms.ValidationError({"code": str(error)}) from None
            data["code"] = format_code(self.rules)
        return data

    @property
    def problems(self) -> list[str]:
        return [str(problem) for problems in self.errors.values() for problem in problems]

    def _from_controls(self) -> Rules:
        data = self.cleaned_data
        sides = [INFINITE_SIMULATED_SIDE] * 2 if data["infinite"] else [data["rows"], data["cols"]]
        if not all([*sides, data["k1"]]):
            raise BadRules("Give a code, or rows, columns and player 1's pieces in a row.")
        first, second = (
            Player(
                data[f"k{seat}"] or data["k1"],
                Directions(data[f"directions{seat}"] or Directions.ALL),
                data[f"two{seat}"],
            )
            for seat in (1, 2)
        )
        return Rules(sides[0], sides[1], first, second, data["misere"], data["infinite"])


class NewGameForm(RulesForm, forms.ModelForm):
    category = forms.CharField(max_length=100, required=False, empty_value="custom")

    class Meta:
        model = Game
        fields = ["code", "category"]

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if self.rules and Game.objects.filter(code=data["code"]).exists():
            self.add_error("code", f"The game {data['code']} is already in the list.")
        return data


def controls_for(rules: Rules) -> dict[str, Any]:
    """The form's values for these rules."""
    values: dict[str, Any] = {
        "code": format_code(rules),
        "rows": "" if rules.infinite else rules.rows,
        "cols": "" if rules.infinite else rules.cols,
        "infinite": rules.infinite,
        "misere": rules.misere,
        "k1": rules.first.k,
        "k2": "" if rules.second.k == rules.first.k else rules.second.k,
    }
    for seat in (1, 2):
        player = rules.player(seat)
        values |= {f"directions{seat}": player.directions, f"two{seat}": player.opens_with_two}
    return values
