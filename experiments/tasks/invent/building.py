"""Building a game with controls, and trying it. The table of modifiers gives the controls."""

from typing import Any

from django.utils.translation import gettext
from rest_framework import serializers

from experiments.blocks.answers import read
from experiments.blocks.positions import seats_of_moves
from experiments.blocks.task import Json
from experiments.blocks.texts import rule_sentences_in
from experiments.participation.flow import visit
from games import Position, Rules
from games.codes import MAX_CODE_LENGTH
from games.drawing import shape_of
from games.forms import CONTROLS, RulesForm, controls_of
from games.lines import lines_of
from games.modifiers import Count, Lines, Modifier, Switch
from games.rules import MAX_SIDE
from groundwork.errors import InputError, Refused

_FIRST_K = 4


def show_controls(side: int) -> Json:
    """Each has a label `build.NAME`, and so has each of its options that is no number."""
    sides = list(range(1, MAX_SIDE + 1))
    of_a_player = [CONTROLS[name][0] for name in controls_of(1)]
    return {
        "size": [{"name": name, "options": sides, "first": side} for name in ("rows", "cols")],
        "switches": [name for name, (of, _) in CONTROLS.items() if isinstance(of, Switch)],
        "of_a_player": [_control_for(modifier, side) for modifier in of_a_player],
    }


def _control_for(modifier: Modifier, side: int) -> Json:
    options: list[Any] = []
    if isinstance(modifier, Lines):
        options = list(modifier.choices)
    elif isinstance(modifier, Count):
        options = list(range(modifier.least, modifier.most + 1))
    first = modifier.default
    if modifier.name == "k":
        first = max(options[0], min(_FIRST_K, side))
    elif first is None:
        first = ""
        options.insert(0, first)
    return {"name": modifier.name, "options": options, "first": first}


def controls_field() -> serializers.Field:
    return serializers.DictField(
        child=serializers.CharField(allow_blank=True, max_length=MAX_CODE_LENGTH)
    )


def rules_from(controls: dict[str, str]) -> Rules:
    form = RulesForm({name: controls.get(name) for name in ("rows", "cols", *CONTROLS)})
    if not form.is_valid():  # its own words are for researchers, and always English
        raise InputError(gettext("These settings make no game. Is every cell blocked?"))
    assert form.rules
    return form.rules


def try_game(token: str, data: Any) -> Json:
    """The rules that some controls give, and how a match of them stands. Nothing is stored."""
    moves = serializers.ListField(child=serializers.IntegerField(), max_length=MAX_SIDE**2)
    sent = read(data, {"game": controls_field(), "moves": moves})
    with visit(token, may_exit=False) as participant:
        step = participant.current_step
        if not (step and step.name == "build" and step.block and step.block.task == "invent"):
            raise Refused(gettext("No game is being built at this step."))
    rules = rules_from(sent["game"])
    position = _played(rules, sent["moves"])
    outcome = position.outcome
    return {
        "shape": shape_of(rules),
        "sentences": rule_sentences_in(participant.study, rules),
        "has_lines": bool(lines_of(rules, 1) or lines_of(rules, 2)),
        "seats": seats_of_moves(rules, rules.open_cells + 1),
        "pieces": len(position.moves),
        "result": outcome and {"winner": outcome.winner, "line": outcome.line},
    }


def _played(rules: Rules, moves: list[int]) -> Position:
    """Up to the end of the match, since a browser goes on until it hears of that."""
    position = Position.start(rules)
    for cell in moves:
        if position.outcome:
            break
        if cell not in position.legal_moves:
            raise InputError(gettext("No piece can go in that cell."))
        position = position.play(cell)
    return position
