from django import template

from experiments.kinds import kind_of
from experiments.models import Study

register = template.Library()


@register.filter
def own_tabs(study: Study) -> tuple[tuple[str, str], ...]:
    return kind_of(study).tabs


@register.filter
def words(name: str) -> str:
    return name.replace("_", " ")
