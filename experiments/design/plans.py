"""A study's analysis plan: its fields, its place in a design file, and storing it."""

from collections.abc import Callable, Iterator
from typing import Any

from django import forms
from django.db import transaction

from experiments.blocks.task import Json
from experiments.models import Study
from groundwork.errors import InputError, Refused
from groundwork.numbers import WholeNumberField
from groundwork.text_fields import LinesField
from groundwork.uploads.schemas import Names, Value, list_of, read_value
from modeling.rater_names import check_rater_name
from modeling.statistics.plan import DISTANCES, MAX_SEED, RULES, Plan, plan_in
from modeling.statistics.rivals import MAX_RIVALS, parse_rival

MAX_CONTRASTS = 50
_MAX_NAMES = 10  # of raters, and of other studies
# Functions that find a stored rater by its name. Raters live in an app that this one cannot import.
RATER_FINDERS: list[Callable[[str], object]] = []


class _NamesField(LinesField):
    """One name a line, as a list that has each once. `spell` may correct or refuse a name."""

    widget = forms.Textarea({"rows": 2})

    def __init__(
        self,
        *,
        most: int,
        spell: Callable[[str], str] = str,
        max_length: int = 2000,
        **options: Any,
    ) -> None:
        super().__init__(required=False, max_length=max_length, **options)
        self.most = most
        self.spell = spell

    def clean(self, value: Any) -> list[str]:
        lines = [line for line in super().clean(value).splitlines() if line.strip()]
        if len(lines) > self.most:
            raise forms.ValidationError(f"Give at most {self.most}.")
        try:
            names = [self.spell(" ".join(line.split())) for line in lines]
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        return list(dict.fromkeys(names))


def _rater_name(name: str) -> str:
    """The rater itself may be imported later."""
    check_rater_name(name)
    return name


class _ContrastNames(Value):
    """Without quotation marks, YAML reads `payoff: after vs before` as a name and its value."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, list):
            data = [_as_it_was_typed(item) for item in data]
        return super().to_internal_value(data)


def _as_it_was_typed(item: Any) -> Any:
    if isinstance(item, dict) and len(item) == 1:
        ((measure, label),) = item.items()
        return f"{measure}: {label}"
    return item


def plan_fields() -> dict[str, forms.Field]:
    """Those that the page and a design file have in the same form."""
    return {
        "missed_checks_allowed": WholeNumberField(
            label="Attention checks that a person may miss",
            help_text="It counts only if the rule on attention checks is ticked.",
            min_value=0,
            max_value=100,
        ),
        "outliers": forms.ChoiceField(
            label="Outliers by distance in",
            help_text="The two sliders, as the paper's methods say, or the payoff that they imply.",
            choices=[(name, name) for name in DISTANCES],
        ),
        "agents": _NamesField(
            spell=lambda spec: str(parse_rival(spec)),
            most=MAX_RIVALS,
            label="Agents",
            help_text="One a line, to compare with the Intuitive Gamer and Random. Empty for the "
            "Expert and the paper's variants.",
        ),
        "raters": _NamesField(
            spell=_rater_name,
            most=_MAX_NAMES,
            label="Raters",
            help_text="The names of outside predictions to set beside the agents, one a line.",
        ),
        "together_with": _NamesField(
            most=_MAX_NAMES,
            label="Together with",
            help_text="The short names of other studies to have in the same report, one a line.",
        ),
        "seed": WholeNumberField(
            label="Seed",
            help_text="Of simulations and resampling.",
            min_value=0,
            max_value=MAX_SEED,
        ),
    }


def unknown_in_the_plan(study: Study) -> Iterator[str]:
    """They may come later. But a misspelt name freezes with the plan, and is then a departure."""
    if study.frozen_at:
        return
    plan = plan_in(study.plan)
    others = Study.objects.exclude(pk=study.pk)
    for name in plan.raters:
        if not any(find(name) for find in RATER_FINDERS):
            yield f"The plan names the rater “{name}”, but no rater has that name yet."
    for slug in plan.together_with:
        if not others.filter(slug=slug).exists():
            yield f"The plan names “{slug}”, but no other study has that short name yet."


def describe_plan(study: Study) -> Json | None:
    return plan_in(study.plan).as_json() if study.plan else None


def read_plan(written: Any) -> Plan:
    """From a design file. Its contrasts are checked with the design, before it opens."""
    rule = Value(forms.ChoiceField(choices=[(name, name) for name in RULES]))
    schema = Names(
        {
            "exclude": list_of(rule, most=len(RULES)),
            "contrasts": _ContrastNames(_NamesField(most=MAX_CONTRASTS, max_length=50_000)),
            **{name: Value(field) for name, field in plan_fields().items()},
        }
    )
    return plan_in(read_value(written, schema, "plan"))


@transaction.atomic
def set_plan(study: Study, plan: Plan | None) -> None:
    study.lock()  # the first participant may be arriving right now
    study.require_unfrozen()
    if study.citation:
        raise Refused("An imported study has its data already, so it is too late for a plan.")
    study.plan = plan.as_json() if plan else {}
    study.save(update_fields=["plan"])
