"""A pair that ends early: what the one who stayed is told, asked and paid."""

import pytest

from experiments.models import Participant
from experiments.tasks.play import opponent, rehearsal
from experiments.tasks.play.models import Match
from experiments.tasks.play.pairs import stop_pair
from modeling import RandomGamer
from tests.support.people import Person
from tests.support.players import arrive, begin, pair_up, play, wait

pytestmark = pytest.mark.usefixtures("transactional_db", "clock")


def status_of(person):
    return Participant.objects.with_status().get(pk=person.row.pk).status


def test_closing_the_tab_before_the_survey_costs_nothing(make_play, clock):
    study = make_play(target=1)
    _, stayed, left = begin(pair_up(study))
    left.post("withdraw/")
    wait(clock, 1)
    owed = {"bonus:1": 50, "exit:partner_left": 525}
    assert (stayed.ledger, status_of(stayed)) == (owed, "in_progress")
    clock.advance(31 * 60)
    assert status_of(stayed) == "partner_left"
    pair_up(study)
    assert (stayed.finish().row.exit, stayed.ledger) == ("partner_left", owed)


def test_withdrawing_from_the_survey_keeps_the_earned_exit_and_adds_no_other(make_play):
    study = make_play()
    study.exits.filter(reason="withdrew").update(amount=1)
    study.exits.filter(reason="partner_left").update(code="LEFT")
    _, stayed, left = begin(pair_up(study))
    left.post("withdraw/")
    way_out = stayed.go_to("survey").post("withdraw/").json()["exit"]
    assert (way_out["reason"], way_out["code"]) == ("withdrew", "LEFT")
    assert "a bonus of 5.75 USD" in way_out["html"]


def test_whoever_leaves_after_their_last_judgement_gets_a_final_status(make_study, clock):
    study = make_study(codes=[], games_per_person=0, target=1)
    person = Person(study).join().go_to("survey")
    clock.advance(31 * 60)
    assert status_of(person) == "dropped_out"
    assert Person(study).greeting()["exit"]["reason"] == "full"
    assert person.finish().row.exit == "completed"


@pytest.mark.parametrize("played", [False, True])
def test_nobody_rates_an_opponent_without_a_finished_match(make_play, played):
    match, first, second = begin(pair_up(make_play()))
    if played:
        first.act("surrender", match=match.pk)
    stop_pair(match.pair_id)
    asked = [question["key"] for question in second.go_to("survey").step["questions"]]
    assert ("opponent_skill" in asked, "what_is_fun" in asked) == (played, True)
    assert second.finish().row.exit == "technical_fault"


def test_whoever_stops_waiting_is_given_the_true_reason(make_play, clock):
    _, first, second = begin(pair_up(make_play(patience_seconds=8)))
    wait(clock, 8, first, second)
    second.act("stop_waiting")
    assert "You have stopped waiting" in second.step["html"]
    assert "or kept you waiting" in second.finish().state["exit"]["html"]


def test_a_late_model_ends_in_the_paid_technical_fault(make_play, clock):
    study = make_play(opponents="model", silence_seconds=3600, patience_seconds=3600)
    (person,) = arrive(study, 1)
    wait(clock, 5, person)
    seat = person.go_to("play").step["seat"]
    match = Match.objects.get(pk=person.step["match"]["id"])
    if seat == 1:
        wait(clock, 60, person)
        while match.seat_to_move == 1:
            play(match, [person], [len(match.cells)])
    wait(clock, 116, person)
    assert person.step["name"] == "play"
    wait(clock, 8, person)
    assert "A technical fault on our side" in person.step["html"]
    assert person.finish().row.exit == "technical_fault"
    assert person.ledger == {"exit:technical_fault": 525}


def test_an_open_studys_opponent_is_readied_once(make_play, monkeypatch):
    chosen = []
    monkeypatch.setattr(RandomGamer, "choose", lambda *arguments: chosen.append(arguments))
    monkeypatch.setattr(rehearsal, "_rehearsed", set())
    make_play(opponents="model", opponent_agent="random", opened=False)
    opponent.ready_agents()
    assert not chosen
    make_play(opponents="fallback", opponent_agent="random", slug="opened")
    opponent.ready_agents()
    opponent.ready_agents()
    assert len(chosen) == 1
