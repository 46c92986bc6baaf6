"""Handing a study over, and deleting it."""

import pytest
from django.contrib.auth.models import User

from experiments.models import Participant, Study
from experiments.participation.simulated import queue_participants
from experiments.researchers.history import history_of
from groundwork.jobs.models import Job
from tests.support.forms import form_at
from tests.support.people import Person

SURE = {"post": "yes"}


@pytest.fixture(autouse=True)
def signed_in(client, researcher):
    client.force_login(researcher)


def delete_url(study):
    return study.settings_url.replace("/change/", "/delete/")


def test_an_owner_hands_over_and_stays_as_a_member(client, study, researcher, colleague):
    form = form_at(client, study.settings_url)
    assert client.post(study.settings_url, form | {"owner": ""}).status_code == 200
    client.post(study.settings_url, form | {"owner": colleague.pk})
    study.refresh_from_db()
    assert (study.owner, study.members.get()) == (colleague, researcher)
    assert history_of(study).get().change_message == "owner: from “first” to “second”."


def test_a_member_cannot_take_a_study_but_can_leave_it(client, study, researcher, colleague):
    study.members.add(colleague)
    client.force_login(colleague)
    form = form_at(client, study.settings_url)
    assert "owner" not in form
    left = client.post(study.settings_url, form | {"owner": colleague.pk, "members": []})
    assert (left.url, Study.objects.get().owner) == ("/admin/", researcher)


def test_only_an_owner_or_a_superuser_deletes(client, make_study, colleague):
    study = make_study(opened=False)
    study.members.add(colleague)
    client.force_login(colleague)
    assert delete_url(study) not in client.get(study.settings_url).text
    assert "owner, or a superuser" in client.post(delete_url(study), SURE).text
    selected = {"action": "delete_selected", "_selected_action": study.pk}
    client.post("/admin/experiments/study/", selected | SURE)
    assert Study.objects.exists()
    User.objects.filter(pk=colleague.pk).update(is_superuser=True)
    client.post(delete_url(study), SURE)
    assert not Study.objects.exists()


@pytest.mark.parametrize("make", ["make_study", "make_play", "make_watch"])
def test_a_draft_goes_with_its_test_data_and_its_jobs_stop(client, request, run_jobs, make):
    study = request.getfixturevalue(make)(opened=False, pool_size=2)
    queue_participants(study, 2)
    run_jobs()
    assert Participant.objects.update(kind="preview") == 2
    queue_participants(study, 2)
    assert "Are you sure" in client.get(delete_url(study)).text
    client.post(delete_url(study), SURE)
    assert not Study.objects.exists()
    assert not Job.objects.filter(status="active").exists()


def test_a_study_with_people_is_kept_and_says_why(client, study):
    User.objects.update(is_superuser=True)
    Person(study).join()
    assert "People have taken part" in client.post(delete_url(study), SURE).text
    assert Study.objects.exists()


def test_so_is_the_source_of_a_watch_study(client, make_play, make_watch):
    source = make_play(opened=False)
    watch = make_watch(opened=False)
    watch.blocks.filter(key="watch").update(source=source)
    assert "Another study shows data" in client.post(delete_url(source), SURE).text
    assert Study.objects.count() == 2
