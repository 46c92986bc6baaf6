from datetime import timedelta
from functools import partial
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.utils import timezone

from experiments.design.lifecycle import close_study
from experiments.models import Event, Identity, Participant, Study
from experiments.participation.returning import MAX_RETURNS
from experiments.recruiting.links import preview_path
from tests.support.designs import playing, rating
from tests.support.people import Person, at_once


@pytest.fixture
def recruited(make_study):
    study = make_study(recruiter="other", person_param="PID", submission_param="SESSION", target=1)
    study.exits.update(code="C0DE", return_url="https://example.org/done?cc={code}&id={person}")
    return study


def arrival(study, person="abc123", submission="s1"):
    return Person(study, PID=person, SESSION=submission)


def test_a_link_scanner_takes_no_place(recruited):
    assert arrival(recruited).open_link().status_code == 200
    assert not Participant.objects.exists()
    assert not Study.objects.get().frozen_at


def test_nor_does_it_shut_out_somebody_who_has_started(recruited):
    person = arrival(recruited).join()
    assert arrival(recruited).greeting()["returning"]
    assert person.step["name"] == "instructions"


@pytest.mark.parametrize("box", ["adult", "read", "agree"])
def test_consent_needs_all_three_ticks(study, box):
    assert Person(study).consent(**{box: False}).status_code == 400
    assert not Participant.objects.exists()


def test_the_text_that_was_agreed_to_is_stored(make_study):
    study = make_study(contact="the lab")
    person = Person(study)
    seen = person.greeting()["digest"]
    study.texts["consent"] = "A new form of {minutes} minutes."
    study.save()
    assert "just changed" in person.consent(digest=seen).json()["detail"]
    text = person.join().row.consent_text
    assert text.startswith("A new form of 25 minutes.\n\nI am 18 or older.")
    assert text.endswith("Contact the lab")


def test_declining_in_a_second_tab_does_not_claim_that_nothing_is_stored(recruited):
    arrival(recruited).join()
    assert "already agreed" in arrival(recruited).enter("decline").json()["detail"]


def test_declining_has_its_own_exit_and_stores_nothing(recruited):
    way_out = arrival(recruited, "a&b").enter("decline").json()["exit"]
    assert way_out["reason"] == "no_consent"
    assert way_out["url"] == "https://example.org/done?cc=C0DE&id=a%26b"
    assert not Participant.objects.exists()


@pytest.mark.parametrize(
    "person", ["", "  ", "{{%PROLIFIC_PID%}}", "%SURVEY_CODE%", "x" * 201, "a\0"]
)
def test_a_bad_id_gets_a_helpful_page_and_creates_nobody(recruited, person):
    visitor = arrival(recruited, person)
    assert "its PID" in visitor.open_link().text
    assert visitor.consent(digest="any").status_code == 400
    assert not Participant.objects.exists()


def test_a_draft_admits_nobody(make_study):
    visitor = Person(make_study(opened=False))
    assert "not opened yet" in visitor.open_link().text
    assert visitor.consent(digest="any").status_code == 404


def test_a_repeated_consent_is_one_participant(study):
    person = Person(study)
    assert person.consent().json() == person.consent().json()
    assert Participant.objects.count() == 1


def test_no_cookie_is_involved_so_people_can_share_a_browser(study):
    first, second = Person(study), Person(study)
    second.client = first.client
    first.join().go_to("quiz")
    assert (second.join().step["name"], first.step["name"]) == ("instructions", "quiz")
    assert not first.client.cookies


def test_the_recruiters_link_resumes_on_another_device_and_takes_over(recruited):
    laptop = arrival(recruited).join().go_to("rate")
    step = laptop.step
    phone = arrival(recruited, " ABC 123 ", "S1")
    assert phone.enter("return").json() == phone.enter("return").json()
    assert phone.step == step
    assert laptop.post("withdraw/").status_code == 404
    assert Identity.objects.get().person_id == "abc123"
    assert [event.kind for event in Event.objects.all()] == ["returned"]


def test_another_submission_is_sent_back_logged_and_throttled(recruited):
    person = arrival(recruited).join()
    codes = [arrival(recruited, submission="s2").enter("return").status_code for _ in range(12)]
    assert codes == [200] * MAX_RETURNS + [429] * 2
    assert Event.objects.filter(kind="return_refused").count() == MAX_RETURNS
    assert person.step["name"] == "instructions"
    Event.objects.update(received_at=timezone.now() - timedelta(minutes=11))
    assert arrival(recruited).enter("return").json()["path"]


def test_closing_turns_newcomers_away_but_lets_others_finish(recruited):
    arrival(recruited).join()
    close_study(recruited)
    assert arrival(recruited, "late").greeting()["exit"]["reason"] == "full"
    assert arrival(recruited, "late").consent().json()["exit"]["reason"] == "full"
    back = arrival(recruited)
    back.enter("return")
    assert back.finish().state["exit"]["reason"] == "completed"


def test_a_preview_skips_waits_freezes_nothing_and_gets_no_code(make_study):
    study = make_study("both", opened=False, think_seconds=60, person_param="PID", reward=5)
    study.exits.update(code="C0DE", return_url="https://example.org/{code}")
    params = dict(parse_qsl(urlsplit(preview_path(study, "fun")).query))
    preview = Person(study, **params).join().finish()
    assert (preview.row.kind, preview.row.condition) == ("preview", "fun")
    assert "C0DE" not in str(preview.state)
    assert not preview.row.ledger.exists()
    assert not Study.objects.get().frozen_at
    assert Person(study, preview="fun:forged").open_link().status_code == 403


def test_two_tabs_that_consent_together_are_one_person(transactional_db, recruited):
    digest = arrival(recruited).greeting()["digest"]
    replies = at_once([partial(arrival(recruited).consent, digest=digest) for _ in range(6)])
    assert [reply.status_code for reply in replies] == [200] * 6
    assert Participant.objects.count() == 1


@pytest.mark.alone
@pytest.mark.parametrize("limit", ["one target", "two targets", "people"])
def test_a_crowd_fills_exactly_the_places_that_there_are(
    transactional_db, make_study, make_blocks, limit
):
    if limit == "one target":
        study = make_study("both", target=2)
    else:
        blocks = [rating(ask="both", target=1), playing(ask="both", target=4)]
        study = make_blocks(*blocks, **({"people": 4} if limit == "people" else {}))
    digest = Person(study).greeting()["digest"]
    replies = at_once([partial(Person(study).consent, digest=digest) for _ in range(16)])
    assert sorted(next(iter(reply.json())) for reply in replies) == ["exit"] * 8 + ["path"] * 8
