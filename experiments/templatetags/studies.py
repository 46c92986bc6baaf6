from typing import Any

from django import template
from django.template.defaultfilters import pluralize

from experiments.models.money import major_units
from experiments.researchers.access import RESEARCHERS
from experiments.researchers.tabs import tabs_of

register = template.Library()

# By the first part of a text's key.
_TEXT_GROUPS = {
    "consent": "The consent page",
    "return": "For somebody who comes back",
    "pause": "While intake is paused",
    "win": "The slider for who wins",
    "draw": "The slider for a draw",
    "fun": "The slider for fun",
    "slider": "Any slider",
    "survey": "Questionnaires",
    "debrief": "The debrief",
    "board": "Boards, for screen readers",
    "exit": "The last page",
    "withdraw": "Withdrawing",
    "page": "Any page",
}


@register.filter
def is_researcher(user: Any) -> bool:
    return bool(user.is_superuser or user.groups.filter(name=RESEARCHERS).exists())


@register.filter
def words(name: str) -> str:
    return name.replace("_", " ")


@register.filter
def text_group(key: str) -> str:
    """Where participants meet the text."""
    prefix = key.partition(".")[0]
    return _TEXT_GROUPS.get(prefix, words(prefix).capitalize())


@register.filter
def about_minutes(minutes: float) -> str:
    if minutes < 1:
        return "under a minute"
    return f"about {round(minutes)} minute{pluralize(round(minutes))}"


register.filter("money", major_units)
register.filter("tabs", tabs_of)
