import logging
import zipfile

import pytest

from analysis.export.folder import write_export
from experiments.design.files import write_design
from experiments.models import ProlificToken
from firstplay.backup import write_backup
from tests.support.lab import said
from tests.support.prolific import TOKEN, answers

PAGE = "/admin/prolific-token/"


def test_a_token_is_checked_stored_and_removed(prolific, paymaster):
    page = paymaster.post(PAGE, {"token": f" {TOKEN}\n"}, follow=True)
    assert "lab@example.org" in page.text
    assert TOKEN not in page.text
    assert "has not been tried against the live Prolific" in page.text
    paymaster.post(PAGE, {"remove": "yes"})
    assert not ProlificToken.objects.exists()


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("wrong-token", "not valid"), ("Token abc", "Paste only"), ("tökén", "Paste only")],
)
def test_a_bad_token_is_neither_stored_nor_shown(prolific, paymaster, typed, cause):
    page = paymaster.post(PAGE, {"token": typed})
    assert cause in page.text
    assert typed not in page.text
    assert not ProlificToken.objects.exists()


def test_the_token_is_nowhere_to_be_read(running, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    running.complete()
    running.prolific.fail("GET studies/*/", answers(400, {"detail": f"Bad: {TOKEN}"}))
    running.check()
    assert "Bad: [token]" in running.listing.problem
    write_export(running.study, tmp_path / "export")
    write_backup(tmp_path / "backup.zip")
    encrypted = ProlificToken.objects.get().encrypted
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        stored = [backup.read(name).decode() for name in backup.namelist()]
    assert not any(encrypted in text for text in stored)
    exported = [path.read_text() for path in (tmp_path / "export").glob("*.*")]
    shown = [running.get("prolific/").text, running.client.get("/api/v1/studies/pilot/").text]
    everything = [encrypted, caplog.text, write_design(running.study), *stored, *exported, *shown]
    assert not any(TOKEN in text for text in everything)


def test_another_secret_key_asks_for_the_token_again(running, settings, researcher):
    settings.SECRET_KEY = "another"
    running.client.force_login(researcher)
    assert "add their Prolific token again" in said(running.post("prolific/places/", total=9))


def test_a_colleague_can_stop_the_study_but_spends_only_with_their_own_token(running, colleague):
    running.study.members.add(colleague)
    running.client.force_login(colleague)
    assert "“second” has no Prolific token" in said(running.post("prolific/places/", total=9))
    running.post("pause/")
    assert running.prolific.study["status"] == "PAUSED"
    assert running.history[-1] == ("second", "Asked Prolific to pause the study.")
    assert "Prolific has not confirmed" in said(running.post("open/"))
    assert running.prolific.study["status"] == "PAUSED"


def test_a_colleague_pauses_with_their_own_token_if_the_studys_is_revoked(running, colleague):
    running.study.members.add(colleague)
    running.prolific.tokens = {"another"}
    running.client.force_login(colleague)
    running.client.post(PAGE, {"token": "another"})
    running.post("pause/")
    assert running.prolific.study["status"] == "PAUSED"


def test_the_checks_stop_using_the_token_of_somebody_who_has_left(running, colleague, researcher):
    running.study.members.add(colleague)
    researcher.is_active = False
    researcher.save()
    running.check()
    assert "no longer has this study" in running.listing.problem
    running.client.force_login(colleague)
    running.client.post(PAGE, {"token": TOKEN})
    running.post("prolific/check/")
    running.check()
    assert (running.listing.problem, running.listing.user) == ("", colleague)


def test_its_pages_need_the_right_to_see_ids(running, researcher):
    researcher.groups.remove(researcher.groups.get(name="Recruiter ids"))
    assert running.get("prolific/").status_code == 403
    assert running.post("prolific/places/", total=9).status_code == 403
