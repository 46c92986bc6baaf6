"""A researcher who runs a study on the stand-in for Prolific, by its pages."""

from experiments.models import Listing
from experiments.prolific.checks import queue_due_checks
from experiments.prolific.listings import check_soon
from experiments.researchers.history import history_of
from tests.support.people import Person

DRAFT = {"description": "Rate games.", "places": 3, "devices": ["desktop", "mobile"]}


def said(page):
    return " ".join(map(str, page.context["messages"]))


class Lab:
    def __init__(self, study, prolific, client, run_jobs):
        self.study = study
        self.prolific = prolific
        self.client = client
        self.run_jobs = run_jobs

    @property
    def listing(self):
        return Listing.objects.get(study=self.study)

    @property
    def history(self):
        return [(entry.user.username, entry.change_message) for entry in history_of(self.study)]

    def get(self, page):
        return self.client.get(self.study.get_absolute_url() + page, follow=True)

    def post(self, page, **form):
        return self.client.post(self.study.get_absolute_url() + page, form, follow=True)

    def make_draft(self, **changes):
        return self.post("prolific/draft/", **DRAFT | {"project": "w3 p-w3"} | changes)

    def publish(self):
        terms = self.get("prolific/publish/").context["quote"].terms
        return self.post("prolific/publish/", terms=terms)

    def check(self):
        check_soon(self.study)
        queue_due_checks()
        self.run_jobs()

    def arrive(self, person_class=Person):
        ids = self.prolific.accept()
        person = person_class(self.study, **ids).join()
        person.ids = ids
        return person

    def submit(self, ids, reason):
        self.prolific.submit(ids, self.study.exits.get(reason=reason).code)

    def complete(self):
        person = self.arrive()
        person.finish()
        self.submit(person.ids, "completed")
        return person

    def groups(self):
        """After a check, the cases that the tab lists under each finding."""
        self.check()
        shown = self.get("prolific/").context["groups"]
        return {str(group["finding"]): [case for case, _ in group["rows"]] for group in shown}

    def remedy(self, finding, remedy):
        ticked = [case.submission.pk for case in self.groups()[finding]]
        return self.post(
            "prolific/submissions/", finding=finding, remedy=remedy, submissions=ticked
        )
