import pytest

from experiments.participation import events
from experiments.tasks.rating.models import ScratchpadEvent
from tests.support.people import Person


@pytest.fixture
def person(study):
    return Person(study).join()


def event(key="a", **changes):
    placed = {"action": "place", "cell": 24, "colour": "blue", "rows": 5, "cols": 5}
    return {"step": 1, "key": key, **placed, **changes}


def test_a_retried_batch_is_stored_once_and_replayed_in_order(study, person, exported):
    log = [event("z"), event("y", action="clear", cell=None, colour=""), event("x", cell=3)]
    for batch in (log[:2], log):
        person.post("scratchpad/", {"events": batch})
    assert [entry["cell"] for entry in person.step["scratchpad"]["log"]] == [24, None, 3]
    assert list(exported(study, "scratchpad_events").attempt) == [1, 1, 2]


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        ({"cell": 25}, "off the 5x5 board"),
        ({"cell": None}, "needs a cell"),
        ({"colour": "green"}, "colour: "),
        ({"rows": 6}, "another size"),
        ({"step": 2}, "no scratchpad"),
        ({"step": 3}, "has not begun"),
    ],
)
def test_an_impossible_event_is_refused(person, bad, named):
    response = person.go_to("quiz").post("scratchpad/", {"events": [event(**bad)]})
    assert named in response.json()["detail"]
    assert not ScratchpadEvent.objects.exists()


def test_batches_and_steps_have_limits(person, monkeypatch):
    monkeypatch.setattr(events, "MAX_EVENTS_A_STEP", 2)
    for count, status in ((101, 400), (2, 200), (3, 409)):
        batch = [event(str(key)) for key in range(count)]
        assert person.post("scratchpad/", {"events": batch}).status_code == status
    assert ScratchpadEvent.objects.count() == 2
