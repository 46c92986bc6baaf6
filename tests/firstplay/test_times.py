from datetime import UTC, datetime

from django.contrib.auth.models import User

from experiments.models import Participant
from experiments.researchers import history
from groundwork.jobs.models import Job
from tests.support.people import Person

MOMENT = datetime(2030, 1, 2, 15, 4, 5, tzinfo=UTC)


def test_admin_names_the_zone_of_a_time(study, client):
    person = Person(study).join().row
    history.record(study.owner, study, "Opened.")
    Participant.objects.update(started_at=MOMENT)
    Job.objects.update(created_at=MOMENT)
    history.history_of(study).update(action_time=MOMENT)
    client.force_login(User.objects.create_superuser("root"))
    for path in (
        "/admin/modeling/job/",
        f"/admin/experiments/participant/{person.pk}/change/",
        f"/admin/experiments/study/{study.pk}/history/",
    ):
        assert "2030-01-02 15:04:05 UTC" in client.get(path).text, path
