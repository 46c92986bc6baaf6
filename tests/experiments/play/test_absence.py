import pytest

from experiments.tasks.play.models import Pair
from tests.support.players import begin, pair_up, play, wait

pytestmark = pytest.mark.usefixtures("transactional_db", "clock")


@pytest.fixture
def table(make_play):
    return begin(pair_up(make_play(sets=[["4x4, 3", "5x5, 4"]])))


def assert_abandoned(match, stayed, left):
    match.refresh_from_db()
    assert (match.ending, match.winner, match.payoff) == ("abandonment", None, None)
    assert (left.row.exit or left.state["exit"]["reason"]) in ("inactive", "withdrew")
    assert stayed.row.ledger.filter(reason=f"bonus:{match.number}").get().amount == 50
    assert not left.row.ledger.filter(reason=f"bonus:{match.number}").exists()
    assert stayed.go_to("survey").step
    assert stayed.finish().row.exit == "partner_left"
    assert stayed.row.ledger.get(reason="exit:partner_left").amount == 525


def test_the_partner_sees_the_grace_period_and_then_goes_on(table, clock):
    match, first, second = table
    wait(clock, 60, second)
    assert second.live["status"]["partner"] == {"connected": False, "grace_ms": 30_000}
    assert first.live["status"]["partner"] == second.live["status"]["partner"]
    wait(clock, 40, first, second)
    play(match, [first, second], [0])
    wait(clock, 88, second)
    assert not second.live["match"]["result"]
    wait(clock, 4, second)
    assert_abandoned(match, second, first)


def test_a_tab_that_calls_once_a_minute_is_no_dropout(table, clock):
    match, first, second = table
    for cell in (0, 1, 3, 2):
        wait(clock, 60, first)
        assert second.live
        play(match, [first, second], [cell])
    assert not Pair.objects.get().ending


def test_silence_is_questioned_and_then_ends_the_pair(table, clock):
    match, first, second = table
    wait(clock, 124, first, second)
    assert [one.live["status"]["answer_ms"] for one in (first, second)] == [56_000, None]
    first.act("here")
    wait(clock, 116, first, second)
    assert first.live["status"]["answer_ms"] is None
    wait(clock, 64, first, second)
    assert_abandoned(match, second, first)


def test_whoever_is_stalled_may_stop_waiting(table, clock):
    match, first, second = table
    for _ in range(3):
        assert not second.live["status"]["may_end"]
        wait(clock, 100, first, second)
        first.act("here")
    assert [one.live["status"]["hurried"] for one in (first, second)] == [True, False]
    assert first.send("stop_waiting").status_code == 409
    assert second.live["status"]["may_end"]
    second.act("stop_waiting")
    assert_abandoned(match, second, first)


def test_silence_between_matches_counts_and_finished_matches_are_kept(table, clock):
    match, first, second = table
    first.act("surrender", match=match.pk)
    second.go_to("read").submit()
    wait(clock, 184, first, second)
    assert_abandoned(match.pair.matches.get(number=2), second, first)
    match.refresh_from_db()
    assert (match.ending, match.winner, second.bonuses) == ("surrender", 2, [50, 50])


def test_a_finished_match_is_still_judged_after_the_partner_withdraws(table):
    match, first, second = table
    first.act("surrender", match=match.pk)
    first.post("withdraw/")
    assert_abandoned(match.pair.matches.get(number=2), second, first)
    assert second.row.trials.get(game=match.game).judgement.p1_skill == 40


def test_an_outage_on_the_way_to_the_server_is_nobodys_absence(table, clock):
    match, first, second = table
    wait(clock, 600)
    wait(clock, 88, second)
    assert second.live["status"]["partner"] == {"connected": False, "grace_ms": 6000}
    wait(clock, 4, first, second)
    play(match, [first, second], [0, 1])


def test_a_withdrawal_ends_the_match_even_while_the_partner_is_away(table, clock):
    match, first, second = table
    wait(clock, 20, first)
    first.post("withdraw/")
    assert first.send("move", match=match.pk, number=1, cell=0).status_code == 409
    assert_abandoned(match, second, first)


def test_when_both_leave_neither_is_paid(make_play, clock):
    _, *people = begin(pair_up(make_play(idle_minutes=5)))
    wait(clock, 304)
    assert [(one.row.exit, one.row.ledger.count()) for one in people] == [("inactive", 0)] * 2


def test_downtime_is_nobodys_absence(table, clock):
    match, first, second = table
    clock.advance(3600)
    wait(clock, 80, second)
    assert first.step["name"] == "play"
    play(match, [first, second], [0, 1])
    assert not Pair.objects.get().ending
