from collections.abc import Sequence

from django import template
from django.utils.safestring import SafeString, mark_safe

from games.codes import abridged
from games.drawing import Marks, draw_svg
from games.modifiers import MODIFIERS
from games.rules import Rules

register = template.Library()


@register.filter(name="abridged")
def abridge(code: object) -> str:
    """For a heading or a table, beside a picture or a link that has the whole game."""
    return abridged(str(code))


@register.simple_tag
def board(
    rules: Rules, size: int = 44, pieces: Sequence[int] = (), marks: Marks | None = None
) -> SafeString:
    return mark_safe(draw_svg(rules, pieces, size=size, marks=marks))  # which escapes its texts


@register.inclusion_tag("admin/code_legend.html")
def code_legend() -> dict[str, list[tuple[str, str]]]:
    """Its examples are for the game `5x5, 4`."""
    numbers = {"fewer": 3, "more": 5, "centre": 12, "scattered": "3 17"}
    variants = [variant for modifier in MODIFIERS for variant in modifier.variants.values()]
    return {"examples": [(words.format(**numbers), meaning) for words, meaning in variants]}
