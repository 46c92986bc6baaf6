from typing import Any

from django import forms

from games.codes import MAX_CODE_LENGTH, format_code, parse_code
from games.errors import BadRules
from games.models import Game
from games.modifiers import MODIFIERS, Cells, Count, Lines, Modifier, Switch, Target, rules_with
from games.rules import INFINITE_SIMULATED_SIDE, MAX_SIDE, Directions, Rules

# Each modifier's control, or one for each player, by its name in the form.
CONTROLS = {
    f"{modifier.name}{seat or ''}": (modifier, seat)
    for modifier in MODIFIERS
    for seat in modifier.seats
}


def controls_of(seat: int) -> list[str]:
    """The names of a player's controls, with K first; for seat 0, those of the whole game."""
    names = [name for name, (_, owner) in CONTROLS.items() if owner == seat]
    return sorted(names, key=lambda name: not isinstance(CONTROLS[name][0], Target))


class _CellsField(forms.CharField):
    def clean(self, value: Any) -> frozenset[int]:
        try:
            return Cells.read_numbers(super().clean(value))
        except BadRules as error:
            raise forms.ValidationError(str(error)) from None


def _field_for(modifier: Modifier, seat: int) -> forms.Field:
    options: dict[str, Any] = {"label": modifier.label, "required": False}
    match modifier:
        case Switch():
            return forms.BooleanField(**options)
        case Target():
            if seat == 2:
                options["help_text"] = "Empty: the same as player 1."
                options["widget"] = forms.NumberInput({"placeholder": "same"})
            return forms.IntegerField(min_value=modifier.least, max_value=modifier.most, **options)
        case Count():
            choices = [(str(n), str(n)) for n in range(modifier.least, modifier.most + 1)]
            if modifier.default is None:
                choices.insert(0, ("", "As in other turns"))
            return forms.TypedChoiceField(choices=choices, coerce=int, **options)
        case Lines():
            return forms.TypedChoiceField(
                choices=list(modifier.choices.items()), coerce=Directions, **options
            )
    help_text = "Click them on the board, or type their numbers."
    return _CellsField(max_length=MAX_CODE_LENGTH, help_text=help_text, **options)


# A form takes its fields from its class, where admin looks for them too.
_ModifierFields: Any = type(
    "ModifierFields", (forms.Form,), {name: _field_for(*of) for name, of in CONTROLS.items()}
)


class RulesForm(_ModifierFields):  # type: ignore[misc]
    """Takes a code or, if that is empty, the separate controls."""

    code = forms.CharField(
        required=False, help_text="Such as 6x7, 4 G or 5x5, 4 L (P2 K3). Or set the rules below."
    )
    rows = forms.IntegerField(min_value=1, max_value=MAX_SIDE, required=False)
    cols = forms.IntegerField(label="Columns", min_value=1, max_value=MAX_SIDE, required=False)
    infinite = forms.BooleanField(label="Infinite board", required=False)

    rules: Rules | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in ("rows", "cols", "infinite", *CONTROLS):
            self.fields[name].widget.attrs["data-control"] = True  # for rules_form.js

    @property
    def switches(self) -> list[forms.BoundField]:
        return [self[name] for name, (of, _) in CONTROLS.items() if isinstance(of, Switch)]

    @property
    def players(self) -> list[list[forms.BoundField]]:
        return [[self[name] for name in controls_of(seat)] for seat in (1, 2)]

    def clean(self) -> dict[str, Any]:
        data: dict[str, Any] = self.cleaned_data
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
        values = {
            (modifier.name, seat): data[name]
            for name, (modifier, seat) in CONTROLS.items()
            if data[name]
        }
        values.setdefault(("k", 2), data["k1"])
        return rules_with(sides[0], sides[1], values, infinite=data["infinite"])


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
    }
    for name, (modifier, seat) in CONTROLS.items():
        value = modifier.value_in(rules, seat)
        if isinstance(modifier, Cells):
            value = modifier.write_numbers(value)
        values[name] = "" if value is None else value
    if rules.second.k == rules.first.k:
        values["k2"] = ""
    return values
