"""Home and New study."""

import pytest
from django.contrib.auth.models import User

from experiments.models import Study
from groundwork.jobs.models import Job
from tests.support.design_pages import DESIGN, keep_only_rights, keys_in
from tests.support.forms import form_at


@pytest.mark.parametrize(
    ("preset", "keys"),
    [("play", ["quiz", "play", "survey"]), ("watch", ["quiz", "watch", "survey"]), ("empty", [])],
)
def test_a_preset_makes_one_study_however_often_it_is_sent(client, preset, keys):
    url = f"/admin/new-study/{preset}/"
    form = form_at(client, url) | {"title": "Pilot", "recruiter": "prolific"}
    assert client.post(url, form, follow=True).redirect_chain == [(DESIGN, 302)]
    assert "already exists" in client.post(url, form).text
    study = Study.objects.get()
    assert (keys_in(study), study.recruiter) == (keys, "prolific")
    for page in ("", "texts/", "recruit/", "pay/"):
        assert client.get(study.get_absolute_url() + page).status_code == 200


def test_home_shows_tools_and_only_a_superuser_sees_accounts(client):
    page = client.get("/admin/").text
    for path in ("new-study", "games/gameset", "modeling/job", "modeling/run", "analysis/search"):
        assert f'href="/admin/{path}/"' in page
    assert "/admin/auth/" not in page
    User.objects.update(is_superuser=True)
    page = client.get("/admin/").text
    assert 'href="/admin/auth/user/"' in page
    assert 'href="/admin/auth/group/"' in page
    assert ">knox<" not in page.lower()


def test_home_offers_a_preset_only_to_those_who_may_use_one(client, researcher):
    assert "A preset" in client.get("/admin/").text
    keep_only_rights(researcher, "view_study")
    assert "A preset" not in client.get("/admin/").text


def test_home_says_while_a_studys_jobs_are_running(client, study):
    study.jobs.create(kind="export", title="An export")
    assert "Its jobs are still running" in client.get("/admin/").text
    Job.objects.update(status=Job.Status.DONE)
    assert "Its jobs are still running" not in client.get("/admin/").text
