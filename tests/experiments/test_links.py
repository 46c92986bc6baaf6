"""Links as mail, chat and trackers mangle them, and coming back by them."""

import pytest

from experiments.models import Event, Identity, Participant
from experiments.participation.returning import MAX_RETURNS
from experiments.recruiting.recruiters import SONA, use_recruiter
from tests.support.fieldwork import ids, on_prolific
from tests.support.people import Person

PID = ids(1)["PROLIFIC_PID"]
CLEAN = f"?PROLIFIC_PID={PID}&STUDY_ID=s1&SESSION_ID=bb01"


def by_link(study, query):
    person = Person(study)
    person.query = query
    return person


@pytest.fixture
def prolific(study):
    return on_prolific(study)


@pytest.fixture
def sona(study):
    use_recruiter(study, SONA)
    return study


@pytest.mark.parametrize(
    "query",
    [
        f"{CLEAN}?campaign=x",
        f"{CLEAN}.",
        f"{CLEAN}),",
        f"{CLEAN}%E2%80%8B",
        f"{CLEAN}%23top",
        f"{CLEAN}%26utm_source%3Dmail",
        CLEAN + CLEAN,
        CLEAN.replace("&", "&amp;"),
        CLEAN.replace("&", "&amp;amp;"),
        f"?campaign=x{CLEAN}",
        f"?PROLIFIC_PID={{{{%PROLIFIC_PID%}}}}{CLEAN}",
        f"?STUDY_ID=s1&SESSION_ID=bb01&PROLIFIC_PID={PID}%20Thanks",
    ],
)
def test_junk_never_becomes_part_of_an_id(prolific, query):
    by_link(prolific, query).join()
    stored = Identity.objects.values_list("person_id", "recruiter_study_id", "submission_id")
    assert list(stored) == [(PID, "s1", "bb01")]
    assert "path" in by_link(prolific, CLEAN).enter("return").json()


@pytest.mark.parametrize("junk", ["?survey_code=12345", "%20Thanks", "*", ".Thanks", ";utm=1"])
def test_a_survey_code_with_junk_is_one_person(sona, junk):
    by_link(sona, f"?survey_code=12345{junk}").join()
    assert Person(sona, survey_code="12345").greeting()["returning"]


def test_a_new_submission_goes_on_in_the_same_browser(prolific):
    first = Person(prolific, **ids(1)).join().go_to("quiz")
    again = Person(prolific, **ids(1) | {"SESSION_ID": "new"})
    again.enter("return", tokens=[first.token])
    assert again.step["name"] == "quiz"
    assert Identity.objects.get().submission_id == "new"
    assert again.finish().state["exit"]["code"] == prolific.exits.get(reason="completed").code


@pytest.mark.parametrize("finished", [False, True])
def test_otherwise_it_gets_a_way_out_and_no_second_completion(prolific, finished):
    first = Person(prolific, **ids(1)).join()
    tokens = [first.finish().token] if finished else []
    again = Person(prolific, **ids(1) | {"SESSION_ID": "new"})
    way_out = again.enter("return", tokens=tokens).json()["exit"]
    assert way_out["code"] == prolific.exits.get(reason="barred").code
    assert "return your submission" in way_out["html"]
    assert first.row.identity.submission_id == "sub1"


def test_a_short_id_alone_takes_over_nobody(sona):
    owner = Person(sona, survey_code="12345").join()
    stranger = Person(sona, survey_code="12346").join()
    for _ in range(MAX_RETURNS):
        reply = Person(sona, survey_code="12345").enter("return", tokens=[stranger.token]).json()
        assert "personal link" in reply["exit"]["html"]
    assert Person(sona, survey_code="12345").consent().status_code == 429
    assert Event.objects.filter(kind="return_refused").count() == MAX_RETURNS
    assert owner.step["name"] == "instructions"
    back = Person(sona, survey_code="12345")
    assert back.enter("return", tokens=[owner.token]).json() == back.enter("return").json()
    assert back.step["name"] == "instructions"


def test_a_browser_that_lost_the_reply_to_its_consent_can_come_back(sona):
    lost = Person(sona, survey_code="12345").join()
    assert Person(sona, survey_code="12345").enter("return", tokens=[lost.key]).json()["path"]


def test_a_researcher_can_look_up_the_personal_link(sona, paymaster, exported):
    person = Person(sona, survey_code="12345").join().row
    url = "/admin/studies/pilot/recruit/personal-link/"
    assert person.path in paymaster.post(url, {"participant": "12345"}).text
    assert exported(sona, "history").change.tolist() == [
        f"Looked up the personal link of {person}."
    ]


def test_an_open_link_can_resume_whoever_started_last_in_that_browser(make_study):
    study = make_study(codes=[], games_per_person=0, target=2)
    first, second = Person(study).join(), Person(study).join()
    again = Person(study)
    assert (again.greeting()["open_link"], again.greeting()["exit"]["reason"]) == (True, "full")
    assert again.enter("return", tokens=["unknown"]).status_code == 404
    again.enter("return", tokens=[first.token, second.token])
    assert again.token == second.token
    assert Participant.objects.count() == 2
