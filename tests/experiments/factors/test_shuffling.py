from collections import Counter
from itertools import pairwise

import pytest

from experiments.blocks.shuffling import MAX_SHUFFLED, balanced_orders
from tests.support.designs import page, playing, quiz, rating
from tests.support.people import Person
from tests.support.players import arrive


def titled(key):
    return page(key, title=key, shuffle="middle")


@pytest.mark.parametrize("count", range(2, MAX_SHUFFLED + 1))
def test_each_block_has_each_place_and_each_predecessor_equally_often(count):
    orders = [order.split() for order in balanced_orders("abcdefghij"[:count])]
    places = Counter(place for order in orders for place in enumerate(order))
    neighbours = Counter(pair for order in orders for pair in pairwise(order))
    assert (len(places), len(set(places.values()))) == (count * count, 1)
    assert (len(neighbours), len(set(neighbours.values()))) == (count * (count - 1), 1)


def test_orders_are_balanced_within_each_arm_and_recorded(make_blocks, exported):
    factors = {"tone": {"calm": {}, "urgent": {"b": {"text": "Hurry."}}}}
    study = make_blocks(page("first"), *map(titled, "abc"), page("last"), factors=factors)
    seen = {}
    for _ in range(12):
        person = Person(study).join()
        step = person.step
        titles = []
        for _ in "abc":
            step = person.advance(step)
            titles.append(step["title"])
        seen[person.row.pseudonym] = " ".join(titles)
    people = exported(study, "participants").set_index("participant")
    assert dict(people.order_middle) == seen
    assert len(people.groupby(["arm", "order_middle"])) == 12
    passages = exported(study, "passages").sort_values("number").groupby("participant").block
    assert dict(passages.agg(" ".join)) == {p: f"first {order} last" for p, order in seen.items()}


def test_a_quiz_is_about_the_block_that_comes_next_for_that_person(make_blocks):
    blocks = [
        rating(key, shuffle="s", texts={"instructions.outcome": f"About {key}"}) for key in "ab"
    ]
    study = make_blocks(quiz(), *blocks)
    for _ in range(2):
        person = Person(study).join()
        first = person.row.levels["order:s"][0]
        assert f"About {first}" in person.go_to("quiz").step["instructions"]
        person.finish()
        assert person.row.steps.filter(name="instructions").count() == 2


def test_two_who_arrive_together_reach_the_lobby_together(make_blocks):
    study = make_blocks(playing(shuffle="s"), rating(shuffle="s"))
    orders = [person.row.levels["order:s"] for person in arrive(study, 4)]
    assert orders[0] == orders[1] != orders[2] == orders[3]
