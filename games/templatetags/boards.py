from collections.abc import Sequence

from django import template
from django.utils.safestring import SafeString, mark_safe

from games.drawing import Marks, draw_svg
from games.rules import Rules

register = template.Library()


@register.simple_tag
def board(
    rules: Rules, size: int = 44, pieces: Sequence[int] = (), marks: Marks | None = None
) -> SafeString:
    return mark_safe(draw_svg(rules, pieces, size=size, marks=marks))  # which escapes its texts
