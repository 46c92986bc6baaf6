from urllib.parse import parse_qsl, urlsplit

import pytest
from django.test import Client

from experiments.design import lifecycle
from experiments.design.launch import missing_for_launch
from experiments.models import Exit, Participant, Study
from experiments.participation.web.limits import EntryThrottle
from experiments.recruiting.monitor import turnaways
from experiments.recruiting.recruiters import RECRUITERS, link_to_paste, use_recruiter
from groundwork.errors import Refused
from tests.support.fieldwork import ids, on_prolific
from tests.support.people import Person

SITE = "https://games.example.org"


@pytest.mark.parametrize(
    ("name", "query"),
    [
        ("open", ""),
        ("connect", ""),
        ("sona", "?survey_code=%SURVEY_CODE%"),
        (
            "prolific",
            "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}",
        ),
    ],
)
def test_the_link_to_paste_admits_nobody_until_it_is_filled_in(study, name, query):
    use_recruiter(study, RECRUITERS[name])
    link = link_to_paste(study, SITE)
    assert link == f"{SITE}/s/pilot/{query}"
    unfilled = Person(study, **dict(parse_qsl(urlsplit(link).query)))
    assert unfilled.open_link().status_code == (200 if name == "open" else 400)
    filled = dict.fromkeys(filter(None, RECRUITERS[name].params), "7")
    assert Person(study, **filled).join().step["name"] == "instructions"


def test_prolific_gets_a_code_for_each_exit_and_a_clone_gets_others(study, researcher):
    clone = lifecycle.clone_study(on_prolific(study), owner=researcher)
    codes = [one.code for one in Exit.objects.all()]
    assert len(set(codes) - {""}) == len(codes) == 2 * clone.exits.count()
    way_out = Person(study, **ids(1)).join().finish().state["exit"]
    code = study.exits.get(reason="completed").code
    assert way_out["url"] == f"https://app.prolific.com/submissions/complete?cc={code}"
    with pytest.raises(Refused, match="frozen"):
        use_recruiter(study, RECRUITERS["sona"])


def test_choosing_the_same_recruiter_again_keeps_the_codes(study, paymaster):
    def choose():
        paymaster.post("/admin/studies/pilot/recruit/preset/", {"recruiter": "prolific"})
        return [one.code for one in study.exits.all()]

    assert choose() == choose() != [""] * study.exits.count()


def test_sona_gets_the_persons_survey_code_back(study):
    use_recruiter(study, RECRUITERS["sona"])
    assert any("SONA grants no credit" in gap for gap in missing_for_launch(study))
    url = "https://lab.example.org/credit?survey_code={person}"
    study.exits.filter(reason="completed").update(return_url=url)
    assert not any("SONA" in gap or "code" in gap for gap in missing_for_launch(study))
    assert Person(study, survey_code="4711").join().finish().state["exit"]["url"].endswith("=4711")


def test_the_check_before_launch_lists_what_is_missing(make_study, make_watch, run_jobs, settings):
    study = make_study(opened=False)
    use_recruiter(study, RECRUITERS["connect"])
    words = ["no contact", "the sample", "reward is 0", "HTTPS", "prediction: 5", "no code"]
    for word, gap in zip(words, missing_for_launch(study), strict=True):
        assert word in gap

    settings.HTTPS, study.contact, study.reward = True, "the lab", 5
    study.texts["consent"] = "Our own."
    study.save()
    study.exits.update(code="SAME")
    lifecycle.open_study(study)
    run_jobs()
    assert ["pass for a completion" in gap for gap in missing_for_launch(study)] == [True]
    assert missing_for_launch(on_prolific(study)) == []
    assert (
        "no eligible match of: 3x3, 2"
        in missing_for_launch(make_watch(sets=[["3x3, 2"]], opened=False))[0]
    )


def test_earlier_participants_are_barred_however_they_type_their_id(make_study):
    earlier, later = (on_prolific(make_study(slug=slug)) for slug in ("earlier", "later"))
    Person(earlier, **ids(1)).join()
    again = Person(later, **ids(1) | {"PROLIFIC_PID": " ".join(ids(1)["PROLIFIC_PID"].upper())})
    assert "consent" in again.greeting()
    later.bars.add(earlier)
    assert again.greeting()["exit"]["code"] == later.exits.get(reason="barred").code
    assert again.consent().json()["exit"]["reason"] == "barred"
    assert not later.participants.exists()
    assert Person(later, **ids(2)).join().step


def test_a_pause_holds_newcomers_and_disturbs_nobody_who_has_started(study):
    inside, reading = Person(on_prolific(study), **ids(1)).join(), Person(study, **ids(2))
    digest = reading.greeting()["digest"]
    lifecycle.pause_study(study)
    assert reading.greeting()["paused"]["code"] == study.exits.get(reason="full").code
    assert reading.consent(digest=digest).json().keys() == {"paused"}
    reading.enter("turned-away")
    assert turnaways(study) == {"Study paused": 1}
    back = Person(study, **ids(1))
    back.enter("return")
    assert back.finish().state["exit"]["reason"] == "completed"
    assert inside.key != back.key
    lifecycle.open_study(study)
    assert reading.join().step
    assert turnaways(study) == {}


def test_a_draft_cannot_be_paused(make_study):
    with pytest.raises(Refused, match="not been opened"):
        lifecycle.pause_study(make_study(opened=False))
    assert Study.objects.get().status == "draft"


def test_visits_that_end_before_consent_are_counted_once_and_anonymously(study):
    declining, late = Person(on_prolific(study), **ids(1)), Person(study, **ids(2))
    late.enter("turned-away")  # which is not true yet
    declining.enter("decline"), declining.enter("decline")
    lifecycle.close_study(study)
    late.open_link(), late.enter("turned-away"), late.consent()
    assert sorted(study.turnaways.values_list("reason", flat=True)) == ["full", "no_consent"]
    assert not study.identities.exists()


def test_a_classroom_gets_in_and_a_flood_shuts_out_only_its_own_address(study, monkeypatch):
    assert EntryThrottle().num_requests >= 3 * 300, "A page, a consent and a reload for a hall"
    monkeypatch.setattr(EntryThrottle, "rate", "6/min")
    for _ in range(3):
        Person(study).join()
    assert Person(study).open_link().status_code == 429
    assert "your network" in Person(study).consent(digest="any").json()["detail"]
    elsewhere = Person(study)
    elsewhere.client = Client(REMOTE_ADDR="192.0.2.1")
    elsewhere.join()
    assert Participant.objects.count() == 4
