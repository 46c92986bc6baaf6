"""The least and the most time to think, and doing without a scratchpad."""

import pytest

from experiments.blocks.registry import task_of
from experiments.blocks.texts import page_html
from experiments.design.lifecycle import open_study
from experiments.participation.simulated import queue_participants
from experiments.tasks.rating.models import ScratchpadEvent
from groundwork.errors import Refused
from tests.support.blocks import change_settings
from tests.support.designs import GAME, OTHER_GAME, rating
from tests.support.people import Person


def test_at_the_limit_the_sliders_come_and_have_no_clock(clock, make_blocks, exported):
    block = rating(games=[GAME, OTHER_GAME], think_seconds=2, think_limit_seconds=10)
    study = make_blocks(block)
    person = Person(study).join().go_to("think")
    for seconds, timed_out in ((10, True), (5, False)):
        step = person.step
        assert step["clock"]["left_ms"] == 10_000
        clock.advance(seconds)
        step = person.post(f"steps/{step['number']}/", {"timed_out": timed_out}).json()["step"]
        assert (step["name"], step["clock"]) == ("rate", None)
        clock.advance(100)
        person.advance(step)
    judgements = exported(study, "judgements")
    assert list(judgements.think_timed_out) == [True, False]
    assert list(judgements.win) == [75, 75]


def test_without_a_scratchpad_there_is_no_board_and_no_event(make_blocks, run_jobs, exported):
    study = make_blocks(rating(scratchpad=False, think_limit_seconds=1))
    person = Person(study).join()
    for name in ("instructions", "think"):
        step = person.go_to(name).step
        assert step["scratchpad"] is None
        side = 5 if name == "instructions" else 3
        event = {"step": step["number"], "key": "a", "action": "swap", "rows": side, "cols": side}
        assert (
            "has no scratchpad" in person.post("scratchpad/", {"events": [event]}).json()["detail"]
        )
    queue_participants(study, 1)
    run_jobs()
    assert list(exported(study, "judgements").think_timed_out) == [False]
    assert not ScratchpadEvent.objects.exists()


def test_instructions_and_minutes_follow_the_settings(make_blocks):
    block = make_blocks(rating(instructions=True), opened=False).blocks.get()
    for least, most, words, seconds in [
        (0, 0, "Take as long as you like", 0),
        (1, 0, "at least <strong>1 second</strong>. You", 1),
        (0, 10, "<p>A clock gives you at most <strong>10 seconds</strong>", 10),
        (5, 600, "5 seconds</strong>. A clock gives you at most <strong>600", 60),
        (90, 90, "exactly <strong>90 seconds", 90),
    ]:
        change_settings(block, think_seconds=least, think_limit_seconds=most, scratchpad=False)
        html = page_html(block, "instructions.outcome")
        assert words in html
        assert "scratchpad" not in html
        assert "{" not in html
        assert task_of(block).minutes() == pytest.approx(2.5 + seconds / 60)
        assert task_of(block).problems() == task_of(block).warnings() == []


def test_a_limit_below_the_least_time_cannot_open(make_blocks):
    study = make_blocks(rating(think_seconds=60, think_limit_seconds=10), opened=False)
    with pytest.raises(Refused, match=r"“rating”.*10 s\) is below the least \(think_seconds, 60"):
        open_study(study)


def test_instructions_in_full_still_show_and_are_queried_when_untrue(make_blocks):
    texts = {"instructions.outcome": "Think for {think_seconds} seconds. Use the scratchpad."}
    block = make_blocks(rating(texts=texts), opened=False).blocks.get()
    assert "Think for 0 seconds." in page_html(block, "instructions.outcome")
    assert task_of(block).warnings() == []
    change_settings(block, think_limit_seconds=10, scratchpad=False)
    about_time, about_board = task_of(block).warnings()
    assert "{time_to_think}" in about_time
    assert "{board_to_use}" in about_board


def test_the_presets_items_about_a_scratchpad_are_queried_without_one(make_study):
    block = make_study(scratchpad=False, opened=False).blocks.get(key="rating")
    assert task_of(block).warnings() == [
        f"It has no scratchpad, but an item of “{key}” asks about one."
        for key in ("quiz", "survey")
    ]
