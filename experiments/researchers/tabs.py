"""A study's pages, grouped by the work that they are for."""

from typing import Any

from django.urls import reverse

from experiments.blocks.registry import tasks_of
from experiments.models import Study

Link = tuple[str, str]  # a title and an address


def tabs_of(study: Study, user: Any) -> list[tuple[str, list[Link]]]:
    """Each group's name and links, in the order of the work."""

    def page(app: str, title: str) -> Link:
        return title, reverse(f"{app}:{title.lower()}", args=[study.slug])

    groups = {
        "design": [
            page("study", "Overview"),
            ("Settings", study.settings_url),
            page("study", "Texts"),
        ],
        "recruit": [page("study", "Recruit"), page("study", "Pay")],
        "run": [page("analysis", "Monitor")],
        "analyse": [
            page("analysis", name) for name in ("Results", "Exclusions", "Reports", "Data")
        ],
    }
    if study.citation:  # nobody takes part in an imported study
        groups["recruit"] = []
        groups["run"] = []
    if user.has_perm("experiments.view_participant"):
        people = reverse("admin:experiments_participant_changelist", query={"study": study.slug})
        groups["analyse" if study.citation else "run"].append(("Participants", people))
    task_tabs = {tab.title: tab for task in tasks_of(study) for tab in task.tabs}
    for tab in task_tabs.values():
        is_allowed = not tab.permission or user.has_perm(tab.permission)
        if is_allowed and not (study.citation and tab.group == "run"):
            groups[tab.group].append((tab.title, tab.url(study)))
    return [(name, links) for name, links in groups.items() if links]
