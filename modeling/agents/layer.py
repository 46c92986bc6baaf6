"""The flexible agent's hidden layer, and its form as named numbers."""

from collections.abc import Mapping
from typing import NamedTuple

from modeling.kernels.features import CONTEXT, FEATURES, MAX_UNITS

INPUTS = (*FEATURES, *CONTEXT)
_PENALTY = "penalty"


class Unit(NamedTuple):
    """It adds output * tanh(bias + its weighted inputs) to a cell's value."""

    weights: tuple[float, ...]  # in the order of INPUTS
    bias: float
    output: float


class Layer(NamedTuple):
    units: tuple[Unit, ...]  # there are none if the moves were predicted better without
    penalty: float  # the ridge penalty under which it was fitted

    def as_json(self) -> dict[str, float]:
        numbers = {_PENALTY: self.penalty}
        for index, unit in enumerate(self.units):
            values = (*unit.weights, unit.bias, unit.output)
            numbers.update(zip(_names_in_unit(index), values, strict=True))
        return numbers


def read_layer(numbers: Mapping[str, float]) -> Layer | None:
    """None for a policy of the fitted agent."""
    if _PENALTY not in numbers:
        return None
    units = []
    for index in range(MAX_UNITS):
        names = _names_in_unit(index)
        if all(name in numbers for name in names):
            *weights, bias, output = (numbers[name] for name in names)
            units.append(Unit(tuple(weights), bias, output))
    return Layer(tuple(units), numbers[_PENALTY])


def _names_in_unit(index: int) -> list[str]:
    return [f"unit{index + 1}_{name}" for name in (*INPUTS, "bias", "output")]
