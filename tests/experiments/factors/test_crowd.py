"""200 people arrive at once, a third of them drop out, and others take their places."""

from collections import Counter
from functools import partial
from random import Random

import pytest

from experiments.blocks.factors import arm_name, factors_of, levels_by_person
from experiments.participation.places import has_room
from tests.support.designs import page, playing
from tests.support.people import at_once
from tests.support.players import Rival, tick

pytestmark = [pytest.mark.slow, pytest.mark.alone]
CROWD = 200
THREADS = 20  # as many as the pool of connections to PostgreSQL allows


def each_at_once(action, people):
    def in_turn(share):
        for person in share:
            action(person)

    shares = [people[start::THREADS] for start in range(min(THREADS, len(people)))]
    at_once([partial(in_turn, share) for share in shares])


def arrive_at_once(study, count):
    """Those who get a place."""
    people = [Rival(study) for _ in range(count)]
    digest = people[0].greeting()["digest"]
    each_at_once(lambda person: person.consent(digest=digest), people)
    return [person for person in people if person.api]


def finish_step(number, person):
    assert person.post(f"steps/{number}/").status_code == 200


def arms_among(study, people):
    factors = factors_of(study)
    return Counter(arm_name(factors, levels) for levels in levels_by_person(study, people).values())


def test_the_completed_arms_are_equal(transactional_db, make_blocks, clock):
    factors = {
        "early": {"a": {}, "b": {"page": {"title": "B"}}},
        "late": {"c": {}, "d": {"late": {"title": "D"}}},
    }
    study = make_blocks(page(), page("late"), factors=factors, people=21)
    people = arrive_at_once(study, CROWD)
    assert len(people) == 84
    Random(1).shuffle(people)
    each_at_once(partial(finish_step, 1), people[14:])
    for number in (2, 3):  # 14 fall silent at the first page, and 14 at the second
        each_at_once(partial(finish_step, number), people[28:])
    clock.advance(31 * 60)
    replacements = arrive_at_once(study, 35)
    for number in (1, 2, 3):
        each_at_once(partial(finish_step, number), replacements)
    completed = study.participants.filter(exit="completed")
    assert arms_among(study, completed) == {"a/c": 21, "a/d": 21, "b/c": 21, "b/d": 21}
    assert not has_room(study)


def test_the_arms_of_pairs_are_equal(transactional_db, make_blocks, clock):
    factors = {"read": {level: {"play": {"read_seconds": level}} for level in (1, 2, 3)}}
    study = make_blocks(playing(instructions=False), factors=factors, people=12)
    people = arrive_at_once(study, CROWD)
    assert len(people) == 36

    def meet(people):
        each_at_once(lambda person: person.live, people)
        tick(*people)

    meet(people)
    leaving = Random(1).sample(list(study.pairs.all()), 6)
    leavers = [person for person in people if person.player.pair in leaving]
    each_at_once(lambda person: person.post("withdraw/"), leavers)
    meet(arrive_at_once(study, 20))
    playing_now = study.participants.filter(exit="", players__pair__ending="")
    assert arms_among(study, playing_now) == {"1": 12, "2": 12, "3": 12}
