from typing import Any

from django import template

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


register.filter("money", major_units)
register.filter("tabs", tabs_of)
