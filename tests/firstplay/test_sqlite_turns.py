from concurrent.futures import ThreadPoolExecutor

from groundwork.sqlite.turns import Turns, always_go_first


def test_turns_come_in_order_and_pass_over_whoever_gave_up():
    turns = Turns()
    first, second, third, fourth = tickets = [turns.join() for _ in range(4)]
    assert [ticket.is_set() for ticket in tickets] == [True, False, False, False]
    turns.leave(second)
    assert not third.is_set()
    turns.leave(first)
    latecomer = turns.join()
    assert [third.is_set(), fourth.is_set(), latecomer.is_set()] == [True, False, False]


def test_live_play_goes_before_others_who_wait_but_not_before_the_holder():
    turns = Turns()
    holder, waiting = turns.join(), turns.join()
    with ThreadPoolExecutor(1, initializer=always_go_first) as thread:
        move = thread.submit(turns.join).result()
    assert not move.is_set()
    turns.leave(holder)
    assert (move.is_set(), waiting.is_set()) == (True, False)
    turns.leave(move)
    assert waiting.is_set()


def test_live_play_cannot_keep_others_waiting_for_ever():
    turns = Turns()
    holder, waiting = turns.join(), turns.join()
    with ThreadPoolExecutor(1, initializer=always_go_first) as thread:
        moves = [thread.submit(turns.join).result() for _ in range(20)]
    for ticket in (holder, *moves[:8]):
        assert ticket.is_set()
        turns.leave(ticket)
    assert (waiting.is_set(), moves[8].is_set()) == (True, False)
