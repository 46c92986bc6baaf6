import json
from random import Random

import pytest
from django.utils import timezone

from experiments.design.lifecycle import obstacles_to_deleting
from experiments.models import Listing, Study, Submission
from experiments.prolific import checks
from experiments.recruiting.erasure import erase
from groundwork.jobs.models import Job
from tests.support.fieldwork import TEXT, ids, on_prolific
from tests.support.lab import said
from tests.support.people import Person
from tests.support.players import Rival, tick
from tests.support.prolific import A_WEB_PAGE, THROTTLED, after_acting, answers, hangs_up

LIST = "GET submissions/"


def findings(lab):
    return {
        case.submission.prolific_id if case.submission else case.person.pseudonym: finding
        for finding, cases in lab.groups().items()
        for case in cases
    }


@pytest.mark.parametrize(
    ("here", "there", "finding"),
    [
        ("completed", "AWAITING REVIEW", "to_approve"),
        ("completed", "APPROVED", "agreed"),
        ("completed", "ACTIVE", "not_submitted"),
        ("completed", "TIMED-OUT", "unpaid"),
        ("completed", "RETURNED", "unpaid"),
        ("withdrew", "AWAITING REVIEW", "to_return"),
        ("withdrew", "APPROVED", "unearned"),
        ("withdrew", "RETURNED", "agreed"),
        ("started", "ACTIVE", "agreed"),
        ("started", "AWAITING REVIEW", "still_here"),
        ("started", "A NEW STATUS", "agreed"),
        ("nothing", "AWAITING REVIEW", "to_return"),
        ("nothing", "APPROVED", "unearned"),
        ("nothing", "RETURNED", None),
        ("nothing", "ACTIVE", None),
    ],
)
def test_each_disagreement_is_found(running, here, there, finding):
    link = running.prolific.accept()
    if here != "nothing":
        person = Person(running.study, **link).join()
    if here == "completed":
        person.finish()
    if here == "withdrew":
        person.post("withdraw/")
    running.prolific.set_status(link, there)
    assert findings(running) == ({link["SESSION_ID"]: finding} if finding else {})
    assert running.listing.counts == {there: 1}


def test_a_preview_and_a_second_submission_are_told_apart(running):
    preview = Person(running.study, **ids(1) | {"STUDY_ID": running.listing.prolific_id}).join()
    person = running.complete()
    second = running.prolific.accept(person.ids["PROLIFIC_PID"])
    running.submit(second, "completed")
    assert findings(running) == {
        preview.row.pseudonym: "not_there",
        person.ids["SESSION_ID"]: "to_approve",
        second["SESSION_ID"]: "to_return",
    }
    running.prolific.set_status(person.ids, "TIMED-OUT")
    running.prolific.set_status(second, "APPROVED")
    assert findings(running) == {preview.row.pseudonym: "not_there", second["SESSION_ID"]: "agreed"}


@pytest.mark.parametrize("status", ["RETURNED", "TIMED-OUT"])
def test_a_returned_place_is_given_out_again_at_once(running, status):
    finisher = running.complete()
    leaver, stayer = running.arrive(), running.arrive()
    newcomer = Person(running.study, **running.prolific.accept())
    assert newcomer.greeting()["exit"]["reason"] == "full"
    for person in (leaver, finisher):
        running.prolific.set_status(person.ids, status)
    running.check()
    if status == "RETURNED":
        assert leaver.step  # a reload, which holds their place again
        running.check()
    newcomer.join()
    assert Person(running.study, **running.prolific.accept()).greeting()["exit"]["reason"] == "full"
    assert stayer.step


def test_somebody_who_works_on_after_timing_out_holds_their_place_again(running):
    person = running.arrive()
    running.prolific.set_status(person.ids, "TIMED-OUT")
    running.check()
    assert person.step
    running.check()
    assert person.row.held_until > timezone.now()


@pytest.fixture
def playing(running, make_play):
    """The listing's study is one of live play, for two people."""
    running.study = on_prolific(make_play(sets=[["3x3, 3"]], people=2))
    Listing.objects.update(study=running.study)
    return running


def enter_lobby(lab):
    return lab.arrive(Rival).go_to("lobby")


def test_a_live_pair_keeps_its_places(playing):
    rivals = [enter_lobby(playing), enter_lobby(playing)]
    tick(*rivals)
    playing.prolific.set_status(rivals[0].ids, "TIMED-OUT")
    playing.check()
    assert playing.listing.counts["TIMED-OUT"] == 1
    assert rivals[0].row.held_until > timezone.now()


def test_somebody_who_returns_from_the_lobby_is_replaced_and_not_paired(playing):
    leaver, stayer = enter_lobby(playing), enter_lobby(playing)
    playing.prolific.set_status(leaver.ids, "RETURNED")
    playing.check()
    assert leaver.row.held_until <= timezone.now()
    tick(leaver, stayer)
    assert stayer.player.pair is None
    newcomer = enter_lobby(playing)
    tick(leaver, stayer, newcomer)
    assert leaver.player.pair is None
    assert stayer.player.pair
    assert stayer.player.pair == newcomer.player.pair


def test_approving_and_asking_for_returns(running, clock):
    finisher = running.complete()
    guesser, decliner = running.prolific.accept(), running.prolific.accept()
    running.prolific.submit(guesser, TEXT + "\0")
    running.submit(decliner, "no_consent")  # whose code has asked already
    clock.advance(19.5 * 86400)
    running.client.force_login(running.study.owner)
    assert [case.days_left for case in running.groups()["to_return"]] == [1]
    page = running.get("prolific/").text
    assert "&lt;img src=x" in page
    assert "<img src=x" not in page
    ticked = [case.submission.pk for case in running.groups()["to_return"]]
    form = {"finding": "to_return", "remedy": "return", "submissions": ticked}
    assert "Asked for returns: 1." in said(running.post("prolific/submissions/", **form))
    assert "Nothing was done" in said(running.post("prolific/submissions/", **form))
    assert sorted(running.prolific.messages) == sorted(
        [
            (guesser["SESSION_ID"], "The study was not completed."),
            (decliner["SESSION_ID"], "By code"),
        ]
    )
    stale = {"finding": "to_approve", "remedy": "approve", "submissions": ticked}
    assert "Nothing was done" in said(running.post("prolific/submissions/", **stale))
    running.remedy("to_approve", "approve")
    assert [running.prolific.status_of(each) for each in (finisher.ids, guesser, decliner)] == [
        *("APPROVED", "AWAITING REVIEW", "AWAITING REVIEW")
    ]
    assert ("first", f"Chose to approve {finisher.row}.") in running.history
    assert set(running.groups()) == {"agreed", "return_asked"}


@pytest.mark.parametrize("fault", [answers(400, {}), answers(503, {}), after_acting(hangs_up)])
def test_after_a_failed_request_for_a_return_one_message_is_sent_in_the_end(running, fault):
    running.prolific.submit(running.prolific.accept(), "NOCODE")
    running.prolific.fail("POST submissions/*/request-return/", fault)
    assert "Asked for returns: 0. Then it stopped" in said(running.remedy("to_return", "return"))
    ticked = Submission.objects.get().pk
    running.post("prolific/submissions/", finding="to_return", remedy="return", submissions=ticked)
    assert len(running.prolific.messages) == 1
    assert set(running.groups()) == {"return_asked"}


@pytest.fixture
def timed_out(running):
    """Somebody who finished too late."""
    person = running.complete()
    running.prolific.set_status(person.ids, "TIMED-OUT")
    return person


def test_a_reward_that_prolific_will_not_pay_is_owed_by_batch_until_it_does(running, timed_out):
    Study.objects.update(reward=9, bonus_cap=1)
    running.remedy("unpaid", "owe")
    assert set(running.groups()) == {"agreed"}
    assert running.get("pay/").context["due"] == {"people": 1, "total": 300}
    running.prolific.set_status(timed_out.ids, "APPROVED")
    assert set(running.groups()) == {"agreed"}
    assert running.get("pay/").context["due"]["total"] == 0


def test_a_reward_that_was_approved_since_the_last_check_is_not_owed(running, timed_out):
    ticked = running.groups()["unpaid"][0].submission.pk
    running.prolific.set_status(timed_out.ids, "APPROVED")
    running.post("prolific/submissions/", finding="unpaid", remedy="owe", submissions=ticked)
    assert running.get("pay/").context["due"]["total"] == 0


def test_a_batch_with_a_reward_that_was_approved_after_all_is_not_sent(running, timed_out):
    running.remedy("unpaid", "owe")
    running.post("pay/batches/")
    running.prolific.set_status(timed_out.ids, "APPROVED")
    assert "holds more than is now owed" in said(running.post("pay/batches/1/prolific/"))
    assert "holds more than is now owed" in said(running.get("pay/batches/1/bonuses.txt"))
    assert set(running.groups()) == {"overpaid"}
    running.post("pay/batches/1/void/")
    assert set(running.groups()) == {"agreed"}


def test_an_approval_just_before_the_confirmation_stops_the_payment(running, timed_out):
    running.remedy("unpaid", "owe")
    running.post("pay/batches/")
    sealed = running.post("pay/batches/1/prolific/").context["sealed"]
    running.prolific.set_status(timed_out.ids, "APPROVED")
    assert "cannot be paid" in said(running.post("pay/batches/1/prolific/", offer=sealed))
    assert running.prolific.bonuses == {}


def test_a_reward_that_a_batch_has_paid_is_not_offered_for_approval(running, timed_out):
    running.remedy("unpaid", "owe")
    running.post("pay/batches/")
    running.post("pay/batches/1/paid/")
    running.prolific.set_status(timed_out.ids, "AWAITING REVIEW")
    assert set(running.groups()) == {"overpaid"}


def test_a_missing_page_in_the_middle_fails_the_check(running):
    for _ in range(5):
        running.prolific.accept()
    running.prolific.fail(LIST, lambda act: act(), answers(404, {}))
    running.check()
    assert running.listing.problem


def test_a_study_is_kept_while_a_submission_awaits_review(running):
    running.prolific.submit(running.prolific.accept(), "NOCODE")
    running.post("close/")
    running.check()
    assert "await review" in obstacles_to_deleting(running.study)[0]


def test_a_list_whose_pages_have_no_links_is_read_to_its_end(running):
    for _ in range(5):
        running.prolific.accept()
    running.prolific.fail(LIST, *[lambda act: (200, {"results": act()[1]["results"]})] * 3)
    running.check()
    assert (running.listing.counts, running.listing.problem) == ({"ACTIVE": 5}, "")


def test_erasure_leaves_no_submission_and_no_check_brings_it_back(running):
    person = running.complete()
    running.check()
    erase(person.row)
    assert not Submission.objects.exists()
    assert running.groups() == {}


@pytest.mark.parametrize(
    "faults",
    [
        [THROTTLED] * 4,
        [answers(503, A_WEB_PAGE)],
        [answers(200, A_WEB_PAGE)],
        [answers(200, {"results": [{"id": "../../studies"}]})],
        [hangs_up],
    ],
)
def test_a_failed_check_is_shown_harms_nobody_and_comes_round_again(running, clock, faults):
    running.prolific.fail(LIST, *faults)
    running.check()
    assert "The last check failed" in running.get("prolific/").text
    requests = len(running.prolific.requests)
    running.complete()
    checks.queue_due_checks()
    running.run_jobs()
    assert len(running.prolific.requests) == requests
    clock.advance(checks.AFTER_A_FAILURE.seconds)
    checks.queue_due_checks()
    running.run_jobs()
    assert (running.listing.problem, running.listing.counts) == ("", {"AWAITING REVIEW": 1})
    assert Job.objects.filter(kind=checks.JOB_KIND).count() == 1


def test_the_checks_page_through_a_throttled_list_and_end_with_the_study(running, clock):
    for _ in range(5):
        running.prolific.set_status(running.prolific.accept(), "RETURNED")
    running.prolific.fail(LIST, THROTTLED, THROTTLED)
    running.check()
    assert running.listing.counts == {"RETURNED": 5}
    assert running.listing.next_check_at == clock.now() + checks.WHILE_RUNNING
    running.prolific.study["status"] = "COMPLETED"
    running.check()
    assert running.listing.next_check_at is None


def spoilt(value, rng):
    """With one part replaced."""
    if isinstance(value, dict | list) and value and rng.random() < 0.9:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = spoilt(value[key], rng)
        return value
    odd = [None, "", "\0", "x" * 300, -1, 1e300, float("nan"), [], {}, [[]], True, "\ud800", TEXT]
    return rng.choice([*odd, "9999-12-31T23:59:59Z", "0001-01-01T00:00:00+05:00"])


def test_no_odd_answer_breaks_a_check_or_the_tab(running):
    running.complete()
    rng = Random(0)

    def spoil(act):
        status, body = act()
        return status, spoilt(json.loads(json.dumps(body)), rng)

    failures = 0
    for route in [LIST, LIST, "GET studies/*/"] * 30:
        running.prolific.fail(route, spoil)
        checks.check(running.listing.pk)
        failures += bool(running.listing.problem)
        assert "<img src=x" not in running.get("prolific/").text
    assert 0 < failures < 90


def test_demographics_are_fetched_into_the_preview(running):
    person = running.complete()
    page = running.post("demographics/", fetch="yes")
    assert not person.row.demographics.exists()
    running.post("demographics/", previewed=page.context["sealed"], columns=["0"])
    assert list(person.row.demographics.values_list("name", "value")) == [("Age", "31")]
    running.prolific.fail("POST studies/*/demographic-export/", answers(200, A_WEB_PAGE))
    assert "A web page came back" in said(running.post("demographics/", fetch="yes"))
