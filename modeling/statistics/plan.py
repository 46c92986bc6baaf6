"""What a study says of its analysis before anybody has taken part."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

DISTANCES = ("sliders", "payoff")  # for outliers among outcome judgements
MAX_SEED = 2**31 - 1
# The exclusion rules that a plan chooses from, in the order in which they are applied.
RULES = {
    "missed_checks": "people who miss too many attention checks",
    "incomplete": "people who do not complete the study",
    "standard_answers": "the judgements of people whose sliders after matches are nearly all "
    "at 0, 50 or 100",
    "cut_short": "judgements that follow a play block that ended early",
    "outlier": "the tenth of each game's judgements that are farthest from the others, "
    "except from contrasts",
}


@dataclass(frozen=True)
class Plan:
    """The defaults are how a study without a plan is analysed."""

    exclude: tuple[str, ...] = ("standard_answers", "cut_short", "outlier")
    missed_checks_allowed: int = 0
    outliers: str = "sliders"
    contrasts: tuple[str, ...] = ()  # by their names in results.csv
    agents: tuple[str, ...] = ()
    raters: tuple[str, ...] = ()
    together_with: tuple[str, ...] = ()  # other studies' short names
    seed: int = 0

    def as_json(self) -> dict[str, Any]:
        values = asdict(self).items()
        return {name: list(value) if isinstance(value, tuple) else value for name, value in values}

    @property
    def in_words(self) -> dict[str, list[str]]:
        """Lines, by their heading. A heading with no lines is left out."""
        rules = [self._rule_in_words(rule) for rule in RULES if rule in self.exclude]
        lines = {
            "Leaves out": rules or ["nobody by rule"],
            "Contrasts": list(self.contrasts),
            "Agents": [agents_in_words(self.agents)],
            "Raters": list(self.raters),
            "Together with": list(self.together_with),
            "Seed": [str(self.seed)],
        }
        return {heading: own_lines for heading, own_lines in lines.items() if own_lines}

    def _rule_in_words(self, rule: str) -> str:
        if rule == "missed_checks":
            return f"people who miss {self.missed_checks_allowed + 1} or more attention checks"
        if rule == "outlier":
            return f"{RULES[rule]} (by the distance in {self.outliers})"
        return RULES[rule]


def plan_in(stored: Mapping[str, Any] | None) -> Plan:
    """From the `plan` of a study or of its study.json, which is empty if it has none."""
    values: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in (stored or {}).items()
    }
    return Plan(**values)


def leading_plan(stored: Iterable[Mapping[str, Any] | None]) -> Plan:
    """Of several studies, the first that has a plan chooses the report's agents and seed."""
    return plan_in(next(filter(None, stored), None))


def agents_in_words(specs: Iterable[str]) -> str:
    return "; ".join(specs) or "the Expert and the paper's variants"
