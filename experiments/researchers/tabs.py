"""A study's pages, grouped by the work that they are for."""

from typing import Any

from django.urls import reverse

from experiments.blocks.registry import installed_tasks
from experiments.blocks.task import Tab
from experiments.models import Study
from experiments.researchers.access import SEE_IDS

Link = tuple[str, str]  # a title and an address


def tabs_of(study: Study, user: Any) -> list[tuple[str, list[Link]]]:
    """Each group's name and links, in the order of the work."""

    def page(app: str, title: str) -> Link:
        return title, reverse(f"{app}:{title.lower()}", args=[study.slug])

    groups = {
        "study": [page("study", "Overview")],
        "design": [
            page("study", "Design"),
            ("Settings", study.settings_url),
            page("study", "Texts"),
            page("study", "Plan"),
        ],
        "recruit": [page("analysis", "Power"), page("study", "Recruit"), page("study", "Pay")],
        "run": [page("analysis", "Monitor")],
        "analyse": [
            page("analysis", name) for name in ("Results", "Exclusions", "Reports", "Data")
        ],
    }
    if study.recruiter == Study.Recruiter.PROLIFIC and user.has_perm(SEE_IDS):
        groups["recruit"].insert(-1, page("study", "Prolific"))
    if study.citation:  # nobody takes part in an imported study
        groups["recruit"] = []
        groups["run"] = []
    if user.has_perm("experiments.view_participant"):
        people = reverse("admin:experiments_participant_changelist", query={"study": study.slug})
        groups["analyse" if study.citation else "run"].append(("Participants", people))
    for tab in _tabs_of_tasks(study):
        is_allowed = not tab.permission or user.has_perm(tab.permission)
        if is_allowed and not (study.citation and tab.group == "run"):
            groups[tab.group].append((tab.title, tab.url(study)))
    return [(name, links) for name, links in groups.items() if links]


def _tabs_of_tasks(study: Study) -> list[Tab]:
    """Each comes once, however many blocks run its task."""
    names = set(study.blocks.filter(skip=False).values_list("task", flat=True))
    return [tab for name, task in installed_tasks().items() if name in names for tab in task.tabs]
