"""What each exit tells a person, and what it earns them."""

import io
from decimal import Decimal

import pytest

from experiments.design.files import import_design, write_design
from experiments.design.launch import missing_for_launch
from experiments.design.lifecycle import clone_study
from experiments.recruiting.ledger import owe
from experiments.recruiting.recruiters import CONNECT, SONA, use_recruiter
from games import InputError
from tests.support.fieldwork import ids, on_prolific
from tests.support.forms import form_at
from tests.support.people import Person
from tests.support.players import Rival, begin, tick

RECRUIT = "/admin/studies/pilot/recruit/"
CREDIT = "https://lab.example.org/credit?survey_code={person}"


def field_of(study, reason, name):
    reasons = list(study.exits.values_list("reason", flat=True))
    return f"form-{reasons.index(reason)}-{name}"


def test_on_prolific_each_exit_says_what_to_do(make_study, paymaster):
    study = on_prolific(make_study(reward=5))
    completed = Person(study, **ids(1)).join().finish().state["exit"]["html"]
    assert "the reward of 5.00 USD" in completed
    assert "To complete your submission" in completed
    declined = Person(study, **ids(2)).enter("decline").json()["exit"]
    withdrew = Person(study, **ids(3)).join().post("withdraw/").json()["exit"]
    for way_out in (declined, withdrew):
        assert "return your submission" in way_out["html"]
        assert "earned" not in way_out["html"]
    recruit = paymaster.get(RECRUIT).text
    assert (recruit.count("Approve and pay"), recruit.count("Request a return")) == (1, 6)
    pay = paymaster.get("/admin/studies/pilot/pay/").text
    assert "After 21 days" in pay
    assert "1 person consented and left without the reward" in pay


def test_a_person_is_told_what_they_keep(make_study, clock):
    study = on_prolific(make_study(codes=[], games_per_person=0, target=1))
    away = Person(study, **ids(1)).join()
    owe(away.row, "bonus:1", Decimal("2.50"))
    clock.advance(31 * 60)
    Person(study, **ids(2)).join()
    way_out = away.state["exit"]
    assert (way_out["reason"], "a bonus of 2.50 USD" in way_out["html"]) == ("inactive", True)


def test_on_sona_each_exit_says_whether_it_earns_credit(make_play, paymaster):
    study = make_play()
    use_recruiter(study, SONA)
    assert any("Completed, Partner left, Technical" in gap for gap in missing_for_launch(study))
    study.exits.filter(earns_reward=True).update(return_url=CREDIT)
    assert not any("exit" in gap.lower() for gap in missing_for_launch(study))
    people = [Rival(study, survey_code=code).join().go_to("lobby") for code in ("1", "2")]
    tick(*people)
    begin(people)
    left = people[0].post("withdraw/").json()["exit"]
    assert ("does not earn the study's credit" in left["html"], left["url"]) == (True, "")
    stayed = people[1].finish().state["exit"]
    assert ("To get your credit" in stayed["html"], stayed["url"][-2:]) == (True, "=2")
    assert "5.25" not in stayed["html"]
    assert "Prolific" not in paymaster.get("/admin/studies/live/pay/").text


def test_exits_follow_the_recruiter(study, researcher, paymaster):
    clone = clone_study(on_prolific(study), owner=researcher)
    url = f"/admin/studies/{clone}/recruit/"
    assert "person_param" not in form_at(paymaster, url)
    paymaster.post(f"{url}preset/", {"recruiter": "other"})
    paymaster.post(url, form_at(paymaster, url) | {"person_param": "worker"})
    clone.refresh_from_db()
    assert (clone.recruiter, clone.person_param) == ("other", "worker")
    assert set(clone.exits.values_list("code", "return_url")) == {("", "")}


def test_a_design_names_its_recruiter(study, researcher):
    written = write_design(on_prolific(study))
    edited = written.replace("person_param: PROLIFIC_PID", "person_param: worker")
    with pytest.raises(InputError, match="set recruiter to other"):
        import_design(io.BytesIO(edited.encode()), "a.yaml", owner=researcher)
    unnamed = written.replace("recruiter: prolific\n", "").encode()
    assert import_design(io.BytesIO(unnamed), "a.yaml", owner=researcher).recruiter == "prolific"


def test_the_launch_check_knows_prolifics_rules(make_play, make_study):
    fields = {"reward": Decimal("0.50"), "quiz_attempts": 1, "opponents": "model", "bonus_cap": 1}
    study = on_prolific(make_play(currency="EUR", **fields))
    study.bars.add(make_study())
    study.exits.filter(reason="partner_left").update(earns_reward=True)
    gaps = " ".join(missing_for_launch(study))
    for words in ("only in GBP or USD", "two attempts", "deception", "blocklist", "over the cap"):
        assert words in gaps
    assert "as much again by batch: Partner left" in gaps
    study.currency = "GBP"
    assert "1.20 GBP an hour, and Prolific asks for at least 6" in str(missing_for_launch(study))
    study.reward = Decimal("2.50")
    assert "an hour" not in str(missing_for_launch(study))


def test_a_stale_recruit_tab_undoes_nothing(study, paymaster):
    on_prolific(study)
    first, second = form_at(paymaster, RECRUIT), form_at(paymaster, RECRUIT)
    code, amount = (field_of(study, "withdrew", name) for name in ("code", "amount"))
    paymaster.post(RECRUIT, first | {amount: "0,50"})
    paymaster.post(RECRUIT, second | {code: "MINE"})
    assert "Somebody changed this" in paymaster.post(RECRUIT, second | {amount: "2"}).text
    assert study.exits.values_list("code", "amount").get(reason="withdrew") == ("MINE", 0.5)
    assert study.exits.get(reason="completed").earns_reward
    use_recruiter(study, CONNECT)
    stale = {"recruiter": "sona", "shown": "prolific"}
    assert "somebody chose" in paymaster.post(f"{RECRUIT}preset/", stale, follow=True).text


def test_those_who_left_before_a_raise_can_be_paid_the_difference_once(study, paymaster):
    def raise_to(amount):
        changed = {field_of(study, "withdrew", "amount"): amount}
        return paymaster.post(RECRUIT, form_at(paymaster, RECRUIT) | changed, follow=True).text

    def leave(number):
        person = Person(study, **ids(number)).join()
        person.post("withdraw/")
        return person

    on_prolific(study)
    people = [leave(1)]
    assert "1 person left by “Withdrew” with less" in raise_to("1")
    people.append(leave(2))
    assert "2 people left by “Withdrew” with less" in raise_to("1,50")
    for shown in (100, 200, 200):
        paymaster.post("/admin/studies/pilot/pay/exits/withdrew/", {"shown": shown})
    assert all("a bonus of 1.50 USD" in person.state["exit"]["html"] for person in people)
    assert "with less" not in paymaster.get(RECRUIT).text


def test_an_exits_reward_is_fixed_once_somebody_has_left_by_it(study, paymaster):
    def tick(reason):
        changed = {field_of(study, reason, "earns_reward"): "on"}
        return paymaster.post(RECRUIT, form_at(paymaster, RECRUIT) | changed, follow=True).text

    Person(on_prolific(study), **ids(1)).join().post("withdraw/")
    assert "people have left on these terms: 1" in tick("withdrew")
    tick("inactive")
    rewarded = study.exits.filter(earns_reward=True).values_list("reason", flat=True)
    assert list(rewarded) == ["completed", "inactive"]


def test_pay_lists_whoever_earned_credit_and_never_claimed_it(make_play, paymaster, clock):
    study = make_play()
    use_recruiter(study, SONA)
    people = [Rival(study, survey_code=code).join().go_to("lobby") for code in ("1", "2")]
    tick(*people)
    _, left, stayed = begin(people)
    left.post("withdraw/")
    tick()
    clock.advance(31 * 60)
    assert list(paymaster.get("/admin/studies/live/pay/").context["unclaimed"]) == [stayed.row]
    stayed.finish()
    assert "Grant it there by hand" not in paymaster.get("/admin/studies/live/pay/").text
