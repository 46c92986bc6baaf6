from datetime import datetime

from django import template
from django.utils import timezone

register = template.Library()


@register.filter
def elapsed(since: datetime | None) -> str:
    """The time since then, such as "2 min 5 s". Django's `timesince` stops at whole minutes."""
    if not since:
        return ""
    total = max(0, int((timezone.now() - since).total_seconds()))
    minutes, seconds = divmod(total, 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return f"{hours} h {minutes} min"
    return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"
