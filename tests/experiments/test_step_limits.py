"""A step with a limit, whose clock the server keeps."""

import pytest

from experiments.models import Outage, Participant
from experiments.participation import uptime
from experiments.participation.clocks import NETWORK_ALLOWANCE_SECONDS
from tests.support.designs import page
from tests.support.people import Person, at_once

LIMIT = 20


@pytest.fixture
def person(clock, make_blocks):
    """At the first of two pages, which has a limit and has not been sent yet."""
    person = Person(make_blocks(page("first"), page("second"), people=5)).join()
    person.row.steps.update(limit_seconds=LIMIT)
    uptime.beat()
    return person


def run_for(clock, seconds):
    for _ in range(seconds):
        clock.advance(1)
        uptime.beat()


def go_down_for(clock, seconds):
    clock.advance(seconds)
    uptime.beat()


def seconds_left(person):
    return person.step["clock"]["left_ms"] / 1000


def has_timed_out(person, **body):
    assert person.post("steps/1/", body).json()["step"]["clock"] is None
    return person.row.steps.get(number=1).timed_out


def test_the_clock_starts_when_the_step_is_first_sent_and_a_reload_does_not_reset_it(person, clock):
    run_for(clock, 3)
    assert person.step["clock"] == {"full_ms": 20_000, "left_ms": 20_000, "allowed_ms": 35_000}
    run_for(clock, 8)
    assert seconds_left(person) == 12
    run_for(clock, 13)
    assert person.step["clock"] == {"full_ms": 20_000, "left_ms": 0, "allowed_ms": 14_000}


def test_the_clock_stops_in_each_outage(person, clock):
    go_down_for(clock, 50)
    assert seconds_left(person) == LIMIT
    run_for(clock, 4)
    go_down_for(clock, 600)
    run_for(clock, 3)
    clock.advance(60)
    assert seconds_left(person) == 13  # asked before the first beat of the restarted server
    uptime.beat()
    run_for(clock, 1)
    assert seconds_left(person) == 12
    assert not has_timed_out(person)


@pytest.mark.parametrize(
    ("seconds", "browser_says_so", "expected"),
    [
        (LIMIT + NETWORK_ALLOWANCE_SECONDS, False, False),
        (LIMIT + NETWORK_ALLOWANCE_SECONDS + 1, False, True),
        (LIMIT, True, True),
        (LIMIT - 2, True, False),
    ],
)
def test_who_has_timed_out(person, clock, exported, seconds, browser_says_so, expected):
    assert seconds_left(person) == LIMIT
    run_for(clock, seconds)
    assert has_timed_out(person, timed_out=browser_says_so) == expected
    steps = exported(person.study, "steps")
    assert list(steps.limit_seconds) == [LIMIT, 0]
    assert list(steps.timed_out) == [expected, False]


def test_a_page_that_stayed_open_in_an_outage_has_had_its_time(person, clock):
    assert seconds_left(person) == LIMIT
    go_down_for(clock, 60)
    assert has_timed_out(person, timed_out=True)


@pytest.mark.parametrize(("kind", "expected"), [("preview", True), ("simulated", False)])
def test_only_simulated_participants_never_time_out(person, clock, kind, expected):
    Participant.objects.update(kind=kind)
    run_for(clock, 40)
    assert has_timed_out(person) == expected


def test_processes_that_start_together_record_one_outage(transactional_db, clock):
    uptime.beat()
    clock.advance(60)
    at_once([uptime.beat] * 4)
    assert Outage.objects.count() == 1
    assert uptime.up_since() == clock.now()
