from django import template
from django.urls import reverse

from experiments.kinds import kind_of
from experiments.models import Study
from experiments.models.money import major_units

register = template.Library()


@register.filter
def tabs(study: Study) -> list[tuple[str, str]]:
    """Each title and address, in the order of the work."""

    def pages(app: str, *titles: str) -> list[tuple[str, str]]:
        return [(title, reverse(f"{app}:{title.lower()}", args=[study.slug])) for title in titles]

    running = [*pages("study", "Recruit"), *pages("analysis", "Monitor"), *pages("study", "Pay")]
    return [
        *pages("study", "Overview"),
        ("Settings", study.settings_url),
        *pages("study", "Texts"),
        *([] if study.citation else running),
        *pages(study.kind, *kind_of(study).tabs),
        ("Participants", f"{reverse('admin:experiments_participant_changelist')}?study={study}"),
        *pages("analysis", "Results", "Exclusions", "Reports", "Data"),
    ]


@register.filter
def words(name: str) -> str:
    return name.replace("_", " ")


register.filter("money", major_units)
