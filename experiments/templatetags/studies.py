from typing import Any

from django import template
from django.urls import reverse

from experiments.models import Study
from experiments.models.money import major_units
from experiments.researchers.access import RESEARCHERS

register = template.Library()

# By kind of study, the admin lists that it has as tabs: each title, app and model.
_LISTS = {
    "play": [("Matches", "play", "match")],
    "rating": [("Inventions", "rating", "createdgame")],
}
_PARTICIPANTS = ("Participants", "experiments", "participant")


@register.filter
def tabs(study: Study, user: Any) -> list[tuple[str, str]]:
    """Each title and address, in the order of the work."""

    def pages(app: str, *titles: str) -> list[tuple[str, str]]:
        return [(title, reverse(f"{app}:{title.lower()}", args=[study.slug])) for title in titles]

    lists = [
        (title, f"{reverse(f'admin:{app}_{model}_changelist')}?study={study}")
        for title, app, model in [*_LISTS.get(study.kind, []), _PARTICIPANTS]
        if user.has_perm(f"{app}.view_{model}")
    ]
    running = [*pages("study", "Recruit"), *pages("analysis", "Monitor"), *pages("study", "Pay")]
    return [
        *pages("study", "Overview"),
        ("Settings", study.settings_url),
        *pages("study", "Texts"),
        *([] if study.citation else running),
        *lists,
        *pages("analysis", "Results", "Exclusions", "Reports", "Data"),
    ]


@register.filter
def is_researcher(user: Any) -> bool:
    return bool(user.is_superuser or user.groups.filter(name=RESEARCHERS).exists())


@register.filter
def words(name: str) -> str:
    return name.replace("_", " ")


register.filter("money", major_units)
