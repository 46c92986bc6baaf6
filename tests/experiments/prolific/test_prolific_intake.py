from decimal import Decimal
from unittest import mock

import pytest

from experiments.models import Listing, Study
from experiments.participation.places import places_in
from experiments.prolific import drafts
from experiments.prolific.client import Prolific
from experiments.recruiting.ledger import owe
from tests.support.fieldwork import ids, on_prolific
from tests.support.lab import DRAFT, said
from tests.support.people import Person
from tests.support.prolific import A_WEB_PAGE, THROTTLED, after_acting, answers, hangs_up

TRANSITION = "POST studies/*/transition/"


def test_the_draft_has_the_link_the_codes_and_the_blocklist(lab, make_study):
    earlier = on_prolific(make_study(slug="earlier"))
    Person(earlier, **ids(1) | {"STUDY_ID": "a" * 24}).join()
    Person(earlier, **ids(2) | {"STUDY_ID": "junk"}).join()
    lab.study.bars.add(earlier)
    assert "Lab 3: &lt;b&gt;Games" in lab.get("prolific/draft/").text
    for _ in range(2):  # a second press
        lab.make_draft()
    draft = lab.prolific.study
    assert draft["external_study_url"] == (
        "http://testserver/s/pilot/?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}"
        "&SESSION_ID={{%SESSION_ID%}}"
    )
    names = ("status", "project", "reward", "total_available_places", "device_compatibility")
    assert [draft[name] for name in names] == ["UNPUBLISHED", "p-w3", 300, 3, ["desktop", "mobile"]]
    assert draft["filters"] == [
        {"filter_id": "previous_studies_blocklist", "selected_values": ["a" * 24]}
    ]
    actions = {code["code"]: code["actions"][0]["action"] for code in draft["completion_codes"]}
    assert actions == {
        way_out.code: "MANUALLY_REVIEW" if way_out.reason == "completed" else "REQUEST_RETURN"
        for way_out in lab.study.exits.all()
    }


def test_two_presses_at_once_leave_one_draft(lab, researcher):
    chosen = DRAFT | {"project": "w1 p-w1", "approves_by_itself": False}
    for _ in range(2):
        drafts.make_draft(researcher, lab.study, "http://testserver/", **chosen)
    assert lab.prolific.study["id"] == lab.listing.prolific_id


def test_a_refused_draft_keeps_what_was_typed(lab):
    lab.prolific.currency = "GBP"
    page = lab.make_draft(description="Long thought.").text
    assert "pays in USD, but the workspace on Prolific in GBP" in page
    assert "Long thought." in page
    lab.prolific.currency = "USD"
    lab.study.exits.filter(reason="full").update(code="")
    assert "a different code for each exit" in lab.make_draft().text
    assert not lab.prolific.studies


def test_only_a_confirmation_publishes(lab):
    lab.make_draft()
    page = lab.post("prolific/publish/")
    assert "<strong>12.00 USD</strong>" in page.text
    assert "1000.00 USD to spend" in page.text
    lab.prolific.study["total_available_places"] = 2
    assert "have changed" in said(lab.post("prolific/publish/", terms="3 1200"))
    assert lab.prolific.study["status"] == "UNPUBLISHED"
    lab.publish()
    assert "published already" in said(lab.post("prolific/publish/", terms="2 800"))
    assert (lab.listing.status, lab.prolific.balance) == ("ACTIVE", 100_000 - 800)
    assert lab.history[-1] == (
        "first",
        "Asked Prolific to publish the study (places: 2, cost: 8.00 USD).",
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda study: Study.objects.update(reward=4), "3.00 USD on Prolific, but 4.00"),
        (lambda study: study.exits.filter(reason="full").update(code="X"), "lacks the code"),
        (lambda study: study.exits.update(earns_reward=True), "on only one side"),
        (lambda study: Study.objects.update(person_param="pid"), "but the link here"),
        (lambda study: Study.objects.update(expected_minutes=55), "The minutes differ"),
        (lambda study: Study.objects.update(title="New"), "The title differs"),
    ],
)
def test_a_draft_that_differs_is_updated_first_and_keeps_its_prescreeners(lab, change, cause):
    lab.make_draft()
    prescreener = {"filter_id": "age", "selected_range": {"lower": 20}}
    lab.prolific.study["filters"] = [prescreener]
    change(lab.study)
    assert cause in said(lab.post("prolific/publish/"))
    assert lab.get("prolific/draft/").context["form"].initial["description"] == "Rate games."
    lab.post("prolific/draft/", **DRAFT)
    lab.publish()
    assert lab.prolific.study["status"] == "ACTIVE"
    assert lab.prolific.study["filters"] == [prescreener]


def test_nobody_is_recruited_whom_the_study_would_turn_away(lab):
    lab.make_draft(places=4)
    assert "has room for 3" in said(lab.post("prolific/publish/"))
    lab.post("pause/")
    assert "Open the study" in said(lab.post("prolific/publish/"))


def test_people_who_came_by_hand_keep_their_places_and_are_paid_by_hand(lab):
    owe(Person(lab.study, **ids(1)).join().row, "bonus:1", Decimal(1))
    lab.make_draft()
    assert "has room for 2" in said(lab.get("prolific/publish/"))
    lab.post("prolific/draft/", **DRAFT | {"places": 2})
    lab.publish()
    assert set(lab.groups()) == {"elsewhere"}
    assert "and pay</button>" not in lab.post("pay/batches/").text
    assert lab.get("prolific/places/?total=3").context["takes"] == 4


def test_refused_places_are_not_added_here_either(running):
    running.prolific.balance = 0
    assert "Insufficient funds" in said(running.post("prolific/places/", total=9, terms="6 2400"))
    assert Study.objects.get().people == 3


def test_a_refusal_undoes_no_rise_that_another_press_has_made(running):
    running.prolific.fail("PATCH studies/*/", after_acting(answers(400, {})))
    running.post("prolific/places/", total=6, terms="3 1200")
    assert Study.objects.get().people == 6


def test_a_check_just_before_more_places_does_not_end_the_checks(running):
    running.prolific.study["status"] = "COMPLETED"

    def check_first(self, *arguments):
        running.check()
        return patch(self, *arguments)

    patch = Prolific.patch
    with mock.patch.object(Prolific, "patch", check_first):
        running.post("prolific/places/", total=4, terms="1 400")
    assert running.listing.status == "ACTIVE"
    assert running.listing.next_check_at


def test_pause_resume_close_and_more_places_act_on_both_sides(running):
    for page, status in [("pause/", "PAUSED"), ("open/", "ACTIVE"), ("close/", "COMPLETED")]:
        running.post(page)
        assert running.prolific.study["status"] == running.listing.status == status
    assert "Open the study" in said(running.post("prolific/places/", total=5))
    assert "More places would start it again" in said(running.post("open/"))
    terms = running.post("prolific/places/", total=5).context["quote"].terms
    assert running.prolific.study["total_available_places"] == 3
    for _ in range(2):
        running.post("prolific/places/", total=5, terms=terms)
    running.study.refresh_from_db()
    assert (running.listing.status, running.listing.places) == ("ACTIVE", 5)
    assert (places_in(running.study), running.prolific.balance) == (5, 100_000 - 5 * 400)


@pytest.mark.parametrize(
    "fault", [hangs_up, answers(502, A_WEB_PAGE), answers(200, A_WEB_PAGE), answers(302, {})]
)
def test_a_pause_stands_here_when_prolific_fails_and_the_tab_offers_it_again(running, fault):
    running.prolific.fail(TRANSITION, fault)
    assert "paused here, but Prolific has not confirmed" in said(running.post("pause/"))
    assert running.history[-1][1] == "The outcome of the request to pause the study is unknown."
    assert "Pause it on Prolific" in running.get("prolific/").text
    running.post("prolific/follow/")
    assert running.prolific.study["status"] == "PAUSED"


def test_a_publication_whose_answer_is_lost_is_found_by_the_next_check(lab):
    lab.make_draft()
    lab.prolific.fail(TRANSITION, THROTTLED, after_acting(hangs_up))
    assert "is unknown" in said(lab.publish())
    assert "stays linked" in said(lab.post("prolific/draft/unlink/"))
    lab.check()
    assert lab.listing.status == "ACTIVE"


def test_a_published_study_keeps_its_recruiter_and_its_link_and_is_not_deleted(running):
    assert "linked to one on Prolific" in said(running.post("recruit/preset/", recruiter="sona"))
    assert "stays linked" in said(running.post("prolific/draft/unlink/"))
    running.client.post(f"/admin/experiments/study/{running.study.pk}/delete/", {"post": "yes"})
    assert running.listing.study == running.study
    running.post("clone/")
    assert (Study.objects.count(), Listing.objects.count()) == (2, 1)


def test_a_draft_that_was_deleted_on_prolific_can_be_made_again(lab):
    lab.make_draft()
    lab.prolific.studies.clear()
    lab.check()
    assert "no such study" in lab.get("prolific/").text
    Listing.objects.update(user=None)  # its maker has left
    lab.post("prolific/draft/unlink/")
    lab.make_draft()
    assert lab.listing.prolific_id == lab.prolific.study["id"]
