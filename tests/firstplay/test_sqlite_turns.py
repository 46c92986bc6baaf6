from groundwork.sqlite.turns import Turns


def test_turns_come_in_order_and_pass_over_whoever_gave_up():
    turns = Turns()
    first, second, third, fourth = tickets = [turns.join() for _ in range(4)]
    assert [ticket.is_set() for ticket in tickets] == [True, False, False, False]
    turns.leave(second)
    assert not third.is_set()
    turns.leave(first)
    latecomer = turns.join()
    assert [third.is_set(), fourth.is_set(), latecomer.is_set()] == [True, False, False]
