from datetime import timedelta
from decimal import Decimal
from functools import partial

import pytest
from django.db.models import F

from experiments.models import Event, Judgement, LedgerEntry, Step
from experiments.participation.web.limits import PerLinkThrottle
from experiments.participation.web.parsers import MAX_BODY_BYTES
from experiments.tasks.quiz.models import QuizAnswer
from tests.support.designs import rating, watching
from tests.support.people import Person, at_once, good_answer


@pytest.fixture
def person(study):
    return Person(study).join()


def wrong_answer(person):
    item = person.step["items"][0]
    return {item["key"]: 3 - good_answer(person.step)[item["key"]]}


def test_the_steps_come_in_order(person):
    person.finish()
    assert [step.name for step in person.row.steps.all()] == [
        *("instructions", "quiz", *("think", "rate") * 3),
        *("create", "rate_own", "survey", "debrief"),
    ]
    assert all(s.started_at <= s.finished_at and s.response_ms == 1234 for s in Step.objects.all())


def test_the_servers_clock_enforces_the_wait_across_reloads(make_study):
    person = Person(make_study(think_seconds=60)).join().go_to("think")
    first = person.step
    assert 55_000 < first["wait_ms"] <= 60_000
    Step.objects.update(started_at=F("started_at") - timedelta(seconds=40))
    assert 15_000 < person.step["wait_ms"] <= 20_000
    assert person.step["rules"] == first["rules"]
    assert "more seconds" in person.submit().json()["detail"]
    Step.objects.update(started_at=F("started_at") - timedelta(seconds=20))
    assert person.submit().json()["step"]["name"] == "rate"


def test_a_step_cannot_be_skipped(person):
    assert person.submit(number=4).status_code == 409
    assert person.step["number"] == 1


@pytest.mark.parametrize("win", [None, -1, 101, 50.5, "half", True, [], ""])
def test_a_slider_needs_a_whole_number_from_0_to_100(person, win):
    response = person.go_to("rate").submit(win=win)
    assert response.status_code == 400
    assert response.json()["detail"].startswith("“Suppose both players play reasonably, and")
    assert not Judgement.objects.exists()


def test_the_first_answer_stands(person):
    number = person.go_to("rate").step["number"]
    person.submit(win=0)
    assert person.submit(number, win=99, draw=1).json()["step"]["number"] == number + 1
    assert Judgement.objects.get().win == 0


def test_a_double_click_is_one_answer_one_completion_and_one_payment(transactional_db, make_study):
    person = Person(make_study(reward=Decimal("5.21"))).join()
    for name in ("quiz", "rate", "survey", "debrief"):
        step = person.go_to(name).step
        send = partial(person.post, f"steps/{step['number']}/", {"answer": good_answer(step)})
        assert {reply.status_code for reply in at_once([send] * 4)} == {200}
    assert (Judgement.objects.count(), QuizAnswer.objects.count()) == (3, 3)
    assert list(LedgerEntry.objects.values_list("amount", "currency")) == [(521, "USD")]


def test_a_double_click_at_a_blocks_border_enters_the_next_once(transactional_db, make_blocks):
    person = Person(make_blocks(rating(), watching(games_from="rating"))).join()
    step = person.go_to("rate").step
    send = partial(person.post, f"steps/{step['number']}/", {"answer": good_answer(step)})
    assert {reply.json()["step"]["name"] for reply in at_once([send] * 4)} == {"instructions"}
    assert person.row.trials.count() == 2
    assert person.row.steps.filter(name="read").count() == 1


def test_the_code_arrives_only_with_the_last_write(study):
    study.exits.filter(reason="completed").update(code="S3CRET")
    person = Person(study)
    assert "S3CRET" not in person.open_link().text
    assert "S3CRET" not in str(person.join().go_to("debrief").state)
    assert "S3CRET" not in person.client.get(person.row.path).text
    assert person.submit().json()["exit"]["code"] == "S3CRET"


def test_withdrawing_is_final_and_keeps_the_answers(study, person):
    study.exits.filter(reason="withdrew").update(amount=Decimal("0.29"))
    person.go_to("create").post("withdraw/")
    person.post("withdraw/")
    assert person.submit(number=9).json()["exit"]["reason"] == "withdrew"
    assert Judgement.objects.count() == 3
    assert LedgerEntry.objects.get().amount == 29


def test_a_completed_person_cannot_withdraw_their_completion(person):
    assert person.finish().post("withdraw/").json()["exit"]["reason"] == "completed"


def test_the_quiz_keeps_its_answers_and_explains_only_a_wrong_one(study, person):
    shown = person.go_to("quiz").step
    assert {key for item in shown["items"] for key in item} == {
        *("key", "prompt", "options", "chosen", "explanation")
    }
    assert not any(item["chosen"] or item["explanation"] for item in shown["items"])
    again = person.submit(**wrong_answer(person)).json()["step"]
    assert [bool(item["explanation"]) for item in again["items"]] == [True, False, False]
    assert again["attempt"] == 2


def test_a_retried_attempt_counts_once_and_the_last_failure_exits(person):
    wrong = wrong_answer(person.go_to("quiz"))
    assert person.submit(pledge=False).status_code == 400
    for attempt in (1, 1, 1, 2, 2):
        assert person.submit(**wrong, attempt=attempt).json()["step"]["attempt"] == attempt + 1
    assert person.submit(**wrong).json()["exit"]["reason"] == "failed_quiz"
    assert QuizAnswer.objects.filter(correct=False).count() == 3


def test_events_are_stored_once_even_when_late(person):
    events = [
        {"step": 1, "key": "a", "kind": "hidden", "elapsed_ms": 5},
        {"step": 1, "key": "b", "kind": "paste", "field": "rules", "characters": 40},
    ]
    person.go_to("rate")
    for batch in (events[:1], events, events):
        assert person.post("events/", {"events": batch}).status_code == 200
    assert list(Event.objects.values_list("kind", "characters")) == [
        ("hidden", None),
        ("paste", 40),
    ]


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("{", "not JSON"),
        ("[" * 100_000, "nested too deeply"),
        ("[]", "Expected a dictionary"),
        ("null", "No data"),
        ('{"answer": 3}', "answer: "),
        ('{"response_ms": 1e99}', "response_ms: "),
        ('{"response_ms": NaN}', "response_ms: "),
        (" " * (MAX_BODY_BYTES + 1), "over the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_request_gets_a_clear_refusal(person, body, named):
    response = person.client.post(f"{person.api}steps/1/", body, "application/json")
    assert (response.status_code, person.step["number"]) == (400, 1)
    assert named in response.json()["detail"]


@pytest.mark.parametrize("text", ["x" * 5001, {"a": 1}], ids=range(2))
def test_text_that_cannot_be_stored_is_refused_not_cut(person, text):
    assert (
        person.go_to("survey")
        .submit(strategy=text)
        .json()["detail"]
        .startswith("“How did you arrive at your answers?”: ")
    )


def test_one_participants_flood_does_not_stop_another(study, person, monkeypatch):
    monkeypatch.setattr(PerLinkThrottle, "rate", "3/min")
    assert [person.client.get(person.api).status_code for _ in range(4)] == [200, 200, 200, 429]
    assert Person(study).join().step["number"] == 1


def test_markdown_is_rendered_and_markup_is_not(make_study):
    study = make_study()
    study.texts["debrief"] = "**Hi** <script>x()</script> [a](javascript:x()) {other} {games}"
    study.save()
    html = Person(study).join().go_to("debrief").step["html"]
    assert html.strip() == (
        "<p><strong>Hi</strong> &lt;script&gt;x()&lt;/script&gt; [a](javascript:x()) {other} 3</p>"
    )
