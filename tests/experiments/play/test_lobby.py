from collections import Counter

import pytest

from experiments.design.lifecycle import open_study, remove_test_data
from experiments.models import Study
from experiments.participation import uptime
from experiments.recruiting.links import preview_path
from experiments.tasks.play.lobby import run_lobby
from experiments.tasks.play.models import Match, Pair, Player
from games.catalogue import PLAY_SETS
from groundwork.errors import Refused
from tests.support.blocks import main_block
from tests.support.people import at_once
from tests.support.players import Rival, arrive, begin, pair_up, wait

pytestmark = pytest.mark.usefixtures("transactional_db", "clock")


def pair_of(person):
    return person.player.pair_id


def test_only_present_people_are_paired_first_come_first_served(make_play, clock):
    study = make_play()
    reading, (gone,) = Rival(study).join(), arrive(study, 1)
    wait(clock, 12, reading)
    (first,) = arrive(study, 1)
    wait(clock, 4, reading, first)
    assert not Pair.objects.exists()
    second, third = arrive(study)
    wait(clock, 1, reading, first, second, third)
    assert pair_of(first) == pair_of(second) is not None
    assert [one.step["name"] for one in (reading, gone, third)] == ["instructions", *["lobby"] * 2]


def test_waiting_in_vain_is_paid_and_leaving_is_not(make_play, clock):
    study = make_play(lobby_pay=12)
    (left,) = arrive(study, 1)
    wait(clock, 12)
    (waited,) = arrive(study, 1)
    wait(clock, 296, waited)
    assert (waited.step["waited_ms"], waited.step["limit_ms"]) == (296_000, 300_000)
    wait(clock, 4, waited)
    assert dict(waited.row.ledger.values_list("reason", "amount")) == {
        "lobby:3": 100,
        "exit:no_partner": 45,
    }
    assert (left.row.exit, left.row.ledger.count()) == ("inactive", 0)


def test_the_wait_for_a_partner_is_paid_by_the_second(make_play, clock):
    study = make_play(lobby_pay=18)
    (early,) = arrive(study, 1)
    wait(clock, 98, early)
    (late,) = arrive(study, 1)
    wait(clock, 2, early, late)
    wait(clock, 8, early, late)
    assert [[entry.amount for entry in one.row.ledger.all()] for one in (early, late)] == [
        [50],
        [1],
    ]


def test_a_time_out_races_a_pairing_and_both_screens_agree(make_play, clock):
    study = make_play(lobby_seconds=16)
    for _ in range(5):
        late = Rival(study).join().go_to("quiz")
        (early,) = arrive(study, 1)
        wait(clock, 15, early, late)
        clock.advance(1)
        uptime.beat()

        def come(late=late):
            late.submit()
            run_lobby(main_block(study))

        at_once([come, lambda: run_lobby(main_block(study))])
        seen = early.row.exit or early.state["exit"] or early.step["name"], late.step["name"]
        if pair_of(late):
            assert (seen, pair_of(early)) == (("read", "read"), pair_of(late))
        else:
            assert (early.row.exit, seen[1], pair_of(early)) == ("no_partner", "lobby", None)
        for person in (early, late):
            person.post("withdraw/")


def test_after_a_no_show_the_other_is_first_in_line(make_play, clock):
    study = make_play("both")
    stays, absent = pair_up(study)
    stays.go_to("play")
    wait(clock, 92, stays)
    assert (absent.row.exit, stays.step["name"], stays.bonuses) == ("inactive", "lobby", [])
    assert "did not show up" in stays.step["note"]
    newcomer, extra = arrive(study)
    wait(clock, 1, stays, newcomer, extra)
    assert (pair_of(stays), pair_of(extra)) == (pair_of(newcomer), None)
    match, *_ = begin([stays, newcomer])
    assert match.started_at
    assert (stays.row.trials.count(), stays.row.condition) == (2, newcomer.row.condition)


def test_pairs_fill_sets_and_conditions_evenly_until_the_study_is_full(make_play):
    study = make_play("both", sets=PLAY_SETS[:2], target=4)
    for _ in range(8):
        pair_up(study)
    assert set(Counter(Pair.objects.values_list("condition", "game_set")).values()) == {2}
    assert Rival(study).consent().json()["exit"]["reason"] == "full"
    orders = set()
    for pair in Pair.objects.all():
        games = [match.game.code for match in pair.matches.order_by("number")]
        assert set(games) == {"3x3, 3", *(game.code for game in pair.game_set.games.all())}
        orders.add(tuple(games))
    assert len(orders) > 4
    assert set(Match.objects.values_list("first__side", flat=True)) == {1, 2}


def test_places_are_given_out_again_if_the_last_judgement_never_comes(make_play):
    study = make_play(target=2, anchored=False)
    match, first, _ = begin(pair_up(study))
    first.act("surrender", match=match.pk)
    assert Rival(study).consent().json()["exit"]["reason"] == "full"
    first.post("withdraw/")
    assert Rival(study).consent().json()["path"]


def test_a_preview_never_meets_a_person_and_leaves_no_trace(make_play, clock):
    study = make_play()
    (person,) = arrive(study, 1)
    preview = Rival(study)
    preview.query = "?" + preview_path(study, "outcome").partition("?")[2]
    preview.join().go_to("lobby")
    wait(clock, 4, person, preview)
    assert not Pair.objects.exists()
    preview.act("meet_model")
    assert (preview.step["name"], Pair.objects.get().played_by) == ("read", "preview-model")
    assert remove_test_data(study) == 1
    assert (Pair.objects.count(), Match.objects.count(), Player.objects.count()) == (0, 0, 1)


def test_the_model_as_a_condition(make_play, clock, exported):
    people = arrive(make_play(opponents="both", target=2), 4)
    wait(clock, 5, *people)
    assert sorted(pair.played_by for pair in Pair.objects.all()) == [
        "human-human",
        *["human-model"] * 2,
    ]
    told = ["computer program" in one.post("withdraw/").json()["exit"]["html"] for one in people]
    rows = exported(Study.objects.get(), "participants")
    assert told == list(rows.assigned_model) == list(rows.played_by == "human-model")


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"sets": []}, "at least one set"),
        ({"sets": [["4x4, 3"], ["5x5, 3", "5x5, 4"]]}, "same number of games"),
        ({"sets": [["infxinf, 5"]]}, "remove infxinf, 5"),
    ],
)
def test_a_study_that_cannot_run_does_not_open(make_play, fields, named):
    with pytest.raises(Refused, match=named):
        open_study(make_play(opened=False, **fields))


def test_a_wait_that_ends_in_withdrawal_is_paid(make_play, clock):
    (person,) = arrive(make_play(lobby_pay=18), 1)
    wait(clock, 40, person)
    person.post("withdraw/")
    assert [entry.amount for entry in person.row.ledger.all()] == [20]
