from functools import partial

import pytest

from experiments.blocks.registry import task_of
from experiments.participation import uptime
from experiments.participation.simulated import queue_participants
from experiments.tasks.play import opponent, presence, referee, simulated
from experiments.tasks.play.models import Match, Move, Pair
from experiments.tasks.play.referee import enforce_clock
from experiments.tasks.play.sweep import sweep
from tests.support.blocks import change_settings
from tests.support.designs import GAME, playing
from tests.support.people import at_once
from tests.support.players import arrive, begin, pair_up, play, tick, wait

pytestmark = pytest.mark.usefixtures("transactional_db", "clock")

ENDLESS = "1x25, 25"  # nobody can win it


@pytest.fixture
def timed(make_blocks):
    def make(code=GAME, slug="timed", **settings):
        settings = {"move_limit_seconds": 5, "ask": "nothing", **settings}
        return make_blocks(playing(games=[code], **settings), slug=slug)

    return make


def left_ms(person):
    return person.live["match"]["clock"]["left_ms"]


def against_the_model(study):
    [person] = arrive(study, 1)
    tick(person)
    return person


def test_running_out_loses_the_match_after_the_allowance(timed, clock, exported):
    study = timed(if_out_of_time="lose")
    people = pair_up(study)
    assert "you lose the match" in people[0].step["terms"]
    match, first, second = begin(people)
    wait(clock, 7, *people)
    play(match, [first, second], [4])
    wait(clock, 3, *people)
    assert second.step["match"]["clock"]["left_ms"] == left_ms(second) == 2000  # after a reload
    second.act("offer", match=match.pk, number=1)
    wait(clock, 5, *people)
    assert first.live["match"]["result"] == {"ending": "timeout", "winner": 1, "line": []}
    assert (first.bonuses, second.bonuses) == ([50], [])
    row = exported(study, "matches").iloc[0]
    assert (row.ending, row.payoff, row.move_limit_seconds) == ("timeout", 1, 5)
    assert match.offers.get().fate == "overtaken"


def test_each_piece_has_its_own_time_and_a_random_one_is_seeded(timed, clock, exported):
    played = []
    for slug in ("one", "two"):
        study = timed("5x5, 5 (P1 2p)", slug)
        match, *people = begin(pair_up(study))
        people[1].act("offer", match=match.pk, number=1)
        wait(clock, 8, *people)
        assert left_ms(people[0]) == 5000
        wait(clock, 8, *people)
        snapshot = people[1].live["match"]
        assert snapshot["clock"]["random_moves"] == [1, 2]
        assert snapshot["offer"]["fate"] == "pending"  # nobody has chosen to play on
        play(match, people, [min({*range(25)} - {*snapshot["cells"]})])
        played.append(match.cells)
    assert played[0] == played[1]
    moves = exported(study, "moves")
    assert (list(moves.timed_out), list(moves.seat)) == ([True, True, False], [1, 1, 2])


@pytest.mark.parametrize("kind", ["move", "accept"])
def test_a_late_message_is_refused_even_before_the_sweep(timed, clock, kind):
    match, first, second = begin(pair_up(timed(if_out_of_time="lose")))
    second.act("offer", match=match.pk, number=1)
    wait(clock, 7, first, second)
    clock.advance(0.1)
    response = first.send(kind, match=match.pk, number=1, cell=0)
    assert (response.status_code, "ran out" in response.json()["detail"]) == (409, True)
    match.refresh_from_db()
    assert (match.ending, match.winner, match.cells) == ("timeout", 2, [])


@pytest.mark.parametrize("outcome", ["lose", "random_piece"])
def test_a_move_races_its_clock_to_one_result(timed, clock, outcome):
    people = pair_up(timed("1x4, 2", if_out_of_time=outcome, rounds=3))
    for _ in range(3):
        match, first, second = begin(people)
        play(match, [first, second], [0, 3])
        wait(clock, 7, *people)
        moved, *_ = at_once(
            [
                partial(first.send, "move", match=match.pk, number=3, cell=1),
                lambda pk=match.pk: (clock.advance(0.1), enforce_clock(pk)),
                partial(enforce_clock, match.pk),
            ]
        )
        match.refresh_from_db()
        pieces = list(match.moves.values_list("timed_out", flat=True))
        assert list(match.moves.values_list("cell", flat=True)) == match.cells
        if moved.status_code == 200:
            assert (match.ending, match.winner, pieces) == ("line", 1, [False] * 3)
        elif outcome == "lose":
            assert (match.ending, match.winner, pieces) == ("timeout", 2, [False] * 2)
        else:
            assert pieces == [False, False, True]
        if not match.ending:
            second.act("surrender", match=match.pk)
        assert sum(f"bonus:{match.number}" in person.ledger for person in people) == 1
        for person in people:
            person.advance(person.step)


@pytest.mark.parametrize(("down", "come_back"), [(600, uptime.beat), (3, uptime.first_beat)])
def test_an_outage_or_a_quick_restart_costs_nobody_their_time(timed, clock, down, come_back):
    match, *people = begin(pair_up(timed(if_out_of_time="lose")))
    wait(clock, 4, *people)
    clock.advance(down)
    sweep()
    come_back()
    wait(clock, 5, *people)
    assert left_ms(people[0]) == 5000
    wait(clock, 7, *people)
    play(match, people, [0])


def test_the_clock_waits_for_two_who_are_gone_but_not_for_one(timed, clock):
    _, first, second = begin(pair_up(timed(if_out_of_time="lose")))
    for person in (first, second):
        presence.mark_gone(person.player.pk)
    wait(clock, 20)
    assert left_ms(second) == 5000
    wait(clock, 16, second)
    assert second.live["match"]["result"]["winner"] == 2


def test_closing_the_tab_buys_no_time_against_the_model(timed, clock):
    person = against_the_model(timed(opponents="model", if_out_of_time="lose"))
    match, _ = begin([person])
    opponent.take_turn(match.pk)
    presence.mark_gone(person.player.pk)
    wait(clock, 12)
    assert person.live["match"]["result"]["ending"] == "timeout"


def test_whoever_leaves_their_pieces_to_chance_is_found_absent(timed, clock):
    study = timed(ENDLESS, silence_seconds=20, answer_seconds=10, rounds=3)
    match, gone, stayed = begin(pair_up(study))
    for turn in range(3):
        wait(clock, 8, gone, stayed)
        assert bool(gone.live["status"]["answer_ms"]) == (turn == 2)
        play(match, [gone, stayed], [min({*range(25)} - {*stayed.live["match"]["cells"]})])
    wait(clock, 8, gone, stayed)
    assert (Pair.objects.get().ending, gone.row.exit) == ("abandoned", "inactive")
    assert (gone.ledger, stayed.bonuses) == ({}, [50])


def test_a_win_by_random_pieces_alone_earns_nothing(timed, clock):
    match, first, second = begin(pair_up(timed("2x2, 2 (P1 2p)")))
    wait(clock, 16, first, second)
    match.refresh_from_db()
    assert (match.ending, match.winner, first.bonuses) == ("line", 1, [])


def test_the_model_keeps_to_the_limit_and_never_loses_on_time(timed, clock):
    slow = {"opponents": "model", "disclose_opponent": False, "model_move_seconds": 30}
    [person] = arrive(timed(ENDLESS, if_out_of_time="lose", **slow), 1)
    wait(clock, 4, person)
    match, _ = begin([person])
    opponent.take_turn(match.pk)
    for number in range(1, 4):
        cells = person.live["match"]["cells"]
        person.act("move", match=match.pk, number=len(cells) + 1, cell=min({*range(25)} - {*cells}))
        wait(clock, 3, person)
        person.act("offer", match=match.pk, number=number)  # which must not delay it
        clock.advance(0.5)
        assert opponent.due_matches() == [match]
        referee.answer_offer(None, match=match.pk, number=number, accept=False)
        assert opponent.due_matches() == [match]
        wait(clock, 8, person)
        opponent.take_turn(match.pk)
    assert not person.live["match"]["result"]
    assert not Move.objects.filter(timed_out=True).exists()


def test_simulated_participants_run_out_of_time_now_and_then(timed, run_jobs, monkeypatch):
    monkeypatch.setattr(simulated, "_TIME_OUT", 0.3)
    study = timed(practice_rounds=1, opponent_agent=["random", "intuitive"])
    queue_participants(study, 3)
    run_jobs()
    assert study.participants.filter(exit="completed").count() == 3
    assert Match.objects.exclude(ending="").count() == 4
    assert {*Move.objects.values_list("timed_out", flat=True)} == {True, False}


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"move_limit_seconds": 1}, "under 2 seconds"),
        ({"move_limit_seconds": 300}, "before a waiting player"),
        ({"opponents": "model", "opponent_agent": "mcts:iterations=100000"}, "may think for"),
    ],
)
def test_a_limit_that_cannot_be_met_is_refused(timed, settings, problem):
    block = timed("20x20, 5", move_limit_seconds=2).blocks.get()
    change_settings(block, **settings)
    [found] = task_of(block).problems()
    assert problem in found
