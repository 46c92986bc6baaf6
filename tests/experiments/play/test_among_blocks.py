"""A play block with other blocks before and after it."""

from contextlib import suppress
from functools import partial

import pytest

from experiments.design.launch import missing_for_launch
from experiments.models import Judgement
from experiments.tasks.play.models import Pair
from experiments.tasks.play.pairs import stop_pair
from groundwork.errors import Refused
from tests.support.designs import GAME, OTHER_GAME, page, playing, questionnaire, rating
from tests.support.people import at_once
from tests.support.players import Rival, arrive, begin, pair_up, surrender_all, tick, wait

pytestmark = pytest.mark.usefixtures("transactional_db", "clock")


def blocks_met(person):
    keys = person.row.steps.exclude(block=None).values_list("block__key", flat=True)
    return list(dict.fromkeys(keys))


def test_two_play_blocks_have_their_own_pairs_and_bonuses(make_blocks):
    second = playing("second", ask="nothing", instructions=False, win_bonus="0.70")
    study = make_blocks(playing("first"), second)
    winner, loser = arrive(study)
    surrender_all(winner, loser)
    assert (winner.step["name"], winner.live["match"]) == ("lobby", None)
    assert not winner.live["status"]["over"]
    surrender_all(winner, loser)
    assert "a bonus of 1.20 USD" in winner.finish().state["exit"]["html"]
    assert sorted(winner.bonuses) == [50, 70]
    tick()
    assert [pair.ending for pair in study.pairs.all()] == ["completed"] * 2
    assert Judgement.objects.count() == 2


def test_a_block_that_asks_nothing_does_not_announce_a_judgement(make_blocks):
    instructions = Rival(make_blocks(playing(ask="nothing"))).join().step["html"]
    assert "surrender" in instructions
    assert "judge" not in instructions


def test_partners_share_their_games_and_their_condition(make_blocks):
    before = rating(games=[GAME, OTHER_GAME], games_per_person=1, ask="both")
    study = make_blocks(before, playing(games_from="rating", ask="both"))
    people = arrive(study, 4)
    tick(*people)
    assert not Pair.objects.exists()
    people += arrive(study, 4)
    at_once([lambda: tick(*people)] * 2)
    assert Pair.objects.count() == 4
    for pair in Pair.objects.all():
        for player in pair.players.all():
            rated = player.participant.trials.get(block__key="rating")
            assert (rated.game, rated.condition) == (pair.matches.get().game, pair.condition)


def test_the_condition_that_a_pair_draws_holds_afterwards(make_blocks):
    study = make_blocks(playing(ask="both"), rating(games_from="play", ask="both"))
    people = arrive(study)
    surrender_all(*people)
    for person in people:
        conditions = set(person.finish().row.trials.values_list("condition", flat=True))
        assert conditions == {Pair.objects.get().condition}


@pytest.mark.parametrize(("ask", "keeps_it"), [("both", True), ("fun", False)])
def test_after_a_no_show_only_a_condition_that_was_used_stays(make_blocks, ask, keeps_it):
    study = make_blocks(rating(ask=ask), playing(ask="both"))
    people = arrive(study, 3)
    tick(*people)
    stays, absent = (person for person in people if person.player.pair_id)
    absent.post("withdraw/")
    assert stays.step["name"] == "lobby"
    assert bool(stays.row.condition) == keeps_it
    assert stays.row.trials.get().judgement


def nobody_comes(stays, other, clock):
    other.post("withdraw/")
    wait(clock, 24, stays)


def the_partner_does_not_show_up(stays, other, clock):
    tick(stays, other)
    stays.go_to("play")
    wait(clock, 16, stays)
    assert "did not show up" in stays.step["note"]
    wait(clock, 24, stays)


def reach_the_second_match(stays, other):
    tick(stays, other)
    match, *_ = begin([stays, other])
    other.act("surrender", match=match.pk)
    for person in (stays, other):
        person.go_to("read")
    return begin([stays, other])[0]


def the_partner_leaves(stays, other, clock):
    reach_the_second_match(stays, other)
    wait(clock, 20, stays)


def a_researcher_stops_the_pair(stays, other, clock):
    stop_pair(reach_the_second_match(stays, other).pair_id)


@pytest.mark.parametrize("if_cut_short", ["exit", "next_block"])
@pytest.mark.parametrize(
    ("mishap", "reason", "bonuses", "games_seen"),
    [
        (nobody_comes, "no_partner", [70], 0),
        (the_partner_does_not_show_up, "no_partner", [70], 0),
        (the_partner_leaves, "partner_left", [50, 50, 70], 2),
        (a_researcher_stops_the_pair, "technical_fault", [50, 70], 2),
    ],
)
def test_an_early_end_keeps_what_came_before(
    make_blocks, clock, mishap, reason, bonuses, games_seen, if_cut_short
):
    deadlines = {"lobby_seconds": 20, "grace_seconds": 15}
    games = [GAME, OTHER_GAME, "4x4, 3"]
    study = make_blocks(
        playing("first", win_bonus="0.70", instructions=False),
        playing("second", games=games, if_cut_short=if_cut_short, lobby_pay=18, **deadlines),
        rating("same", games_from="second"),
        page(),
        questionnaire(after_early_end=True),
    )
    stays, other = arrive(study)
    surrender_all(stays, other)
    mishap(stays.go_to("lobby"), other.go_to("lobby"), clock)
    way_out = stays.finish().state["exit"]

    goes_on = if_cut_short == "next_block"
    assert way_out["reason"] == ("completed" if goes_on else reason)
    if goes_on:
        later = ["same", "page", "survey"] if games_seen else ["page", "survey"]
    else:
        later = ["survey"] if games_seen else []
    assert blocks_met(stays) == ["first", "second", *later]
    judged = Judgement.objects.filter(trial__participant=stays.row)
    assert judged.filter(trial__block__key="first").count() == 1
    assert judged.filter(trial__block__key="second").count() == games_seen // 2
    assert judged.filter(trial__block__key="same").count() == games_seen * goes_on

    ledger = stays.ledger
    assert sorted(stays.bonuses) == bonuses
    assert ledger.pop("reward", None) == (400 if goes_on else None)
    assert ledger.get(f"exit:{reason}") == (400 if games_seen and not goes_on else None)
    assert any(entry.startswith("lobby") for entry in ledger) == (reason == "no_partner")
    assert f"a bonus of {sum(ledger.values()) / 100:.2f} USD" in way_out["html"]
    assert ("the reward of 4.00 USD" in way_out["html"]) == goes_on


@pytest.mark.parametrize("if_cut_short", ["exit", "next_block"])
def test_leaving_an_abandoned_last_match_does_not_skip_its_consequences(make_blocks, if_cut_short):
    study = make_blocks(playing(ask="nothing", if_cut_short=if_cut_short), rating())
    _, stays, leaves = begin(pair_up(study))
    step = stays.step
    leaves.post("withdraw/")
    assert stays.advance(step)["name"] == "cut_short"
    tick()
    stays.finish()
    assert Judgement.objects.count() == (if_cut_short == "next_block")
    assert stays.row.exit == ("partner_left" if if_cut_short == "exit" else "completed")


def test_going_on_races_a_stop_and_one_of_them_wins(make_blocks):
    study = make_blocks(playing(ask="nothing", instructions=False), rating(instructions=False))
    for _ in range(3):
        match, stays, other = begin(pair_up(study))

        def stop(match=match):
            with suppress(Refused):
                stop_pair(match.pair_id)

        surrender = partial(other.send, "surrender", match=match.pk)
        go_on = partial(stays.post, f"steps/{stays.step['number']}/")
        at_once([stop, surrender, go_on, go_on, tick])
        tick()
        match.refresh_from_db()
        was_stopped = match.ending == "abandonment"
        names = list(stays.finish().row.steps.values_list("name", flat=True))
        told = ["cut_short"] if was_stopped else []
        assert names == ["lobby", "read", "play", *told, "think", "rate", "debrief"]
        assert stays.bonuses == ([] if was_stopped else [50])


def test_whoever_was_cut_short_may_take_a_break_although_the_study_has_filled(make_blocks, clock):
    study = make_blocks(playing(target=1), rating(games_from="play"))
    _, stays, leaves = begin(pair_up(study))
    leaves.post("withdraw/")
    stays.go_to("think")
    clock.advance(31 * 60)
    pair_up(study)
    assert Rival(study).greeting()["exit"]["reason"] == "full"
    assert stays.finish().row.exit == "completed"


def test_a_full_study_lets_in_no_partner_who_would_come_too_late(make_blocks, clock):
    study = make_blocks(rating(target=2), playing(target=2))
    Rival(study).join()
    (waiting,) = arrive(study, 1)
    wait(clock, 4, waiting)
    assert Rival(study).greeting()["exit"]["reason"] == "full"


def test_the_launch_check_names_an_unpaid_exit_after_earlier_work(make_blocks):
    study = make_blocks(rating(), playing(if_cut_short="exit"))
    assert any("“No partner" in warning for warning in missing_for_launch(study))
