from typing import Any

from django import template
from django.template.defaultfilters import pluralize

from experiments.models.money import major_units
from experiments.researchers.access import RESEARCHERS
from experiments.researchers.tabs import tabs_of

register = template.Library()


@register.filter
def is_researcher(user: Any) -> bool:
    return bool(user.is_superuser or user.groups.filter(name=RESEARCHERS).exists())


@register.filter
def words(name: str) -> str:
    return name.replace("_", " ")


@register.filter
def about_minutes(minutes: float) -> str:
    if minutes < 1:
        return "under a minute"
    return f"about {round(minutes)} minute{pluralize(round(minutes))}"


register.filter("money", major_units)
register.filter("tabs", tabs_of)
