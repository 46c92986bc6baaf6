from functools import partial

import pytest
from django.db import IntegrityError

from experiments.participation import uptime
from experiments.tasks.play.models import DrawOffer, Match, Move
from experiments.tasks.play.pairs import review_pair
from tests.support.people import at_once
from tests.support.players import begin, pair_up, play, wait

pytestmark = pytest.mark.usefixtures("transactional_db")


@pytest.fixture
def start(make_play):
    def start(code="3x3, 3 HV", **fields):
        return begin(pair_up(make_play(sets=[[code]], anchored=False, **fields)))

    return start


def stored():
    return [list(model.objects.order_by("pk").values()) for model in (Match, Move, DrawOffer)]


@pytest.mark.parametrize(
    ("code", "cells", "ending", "winner", "line"),
    [
        ("3x3, 3 HV", [0, 3, 1, 4, 2], "line", 1, [0, 1, 2]),
        ("3x3, 3 L", [0, 3, 1, 4, 2], "line", 2, [0, 1, 2]),
        ("3x3, 3 (P2 2p)", [0, 3, 4, 1, 5], "line", 2, [3, 4, 5]),
        ("1x3, 3", [0, 1, 2], "full_board", None, []),
    ],
)
def test_the_rules_end_a_match_and_the_winner_is_paid(start, code, cells, ending, winner, line):
    match, *people = start(code)
    play(match, people, cells)
    for seat, person in enumerate(people, 1):
        assert person.live["match"]["result"] == {"ending": ending, "winner": winner, "line": line}
        assert person.bonuses == ([50] if seat == winner else [])


def test_a_bad_message_is_named_and_changes_nothing(start):
    match, first, second = start()
    stranger = pair_up(match.pair.study)[0]
    play(match, [first, second], [4])
    before, move = stored(), {"type": "move", "match": match.pk, "number": 2, "cell": 0}
    for person, message, status, named in [
        (second, move | {"cell": 4}, 400, "already taken"),
        (second, move | {"cell": 9}, 400, "off the board"),
        (second, move | {"cell": -1}, 400, "cell must be"),
        (second, move | {"cell": True}, 400, "cell must be"),
        (second, move | {"cell": "0"}, 400, "cell must be"),
        (second, move | {"match": 10**30}, 400, "match must be"),
        (second, move | {"response_ms": 1.5}, 400, "response_ms must be"),
        (second, move | {"number": 3}, 409, "next move is number 2"),
        (second, move | {"padding": "x" * 1000}, 400, "limit of 1,000 bytes"),
        (second, {"type": ["move"]}, 400, "type is one of"),
        (second, [move], 400, "type is one of"),
        (second, "{", 400, "not JSON"),
        (second, move | {"type": "accept", "number": 1}, 409, "not open"),
        (second, {"type": "stop_waiting"}, 409, "long enough"),
        (second, {"type": "meet_model"}, 409, "Only a preview"),
        (first, move, 409, "not your turn"),
        (first, move | {"number": 1, "cell": 4}, 409, "already been played"),
        (stranger, move, 403, "not a player"),
        (stranger, move | {"type": "surrender"}, 403, "not a player"),
    ]:
        response = person.post("live/", message)
        assert (response.status_code, named in response.json()["detail"]) == (status, True), message
    assert first.submit().json()["detail"] == "The match is not over."
    assert stranger.live["match"] is None
    assert stored() == before


def test_a_match_needs_both_to_be_ready_and_is_then_final(make_play):
    people = pair_up(make_play())
    match = people[0].go_to("play").step["match"]["id"]
    assert "not begun" in people[0].send("surrender", match=match).json()["detail"]
    _, first, second = begin(people)
    second.act("surrender", match=match)
    before = stored()
    for kind in ("move", "surrender", "offer", "accept"):
        assert "is over" in first.send(kind, match=match, number=1, cell=0).json()["detail"]
    assert stored() == before
    with pytest.raises(IntegrityError):
        Match.objects.filter(pk=match).update(ending="abandonment")  # which has no winner


def test_each_fate_of_an_offer(start, clock):
    match, first, second = start(offer_cooldown_seconds=10)
    people, key = [first, second], {"match": match.pk}
    first.act("offer", **key, number=1)
    assert "still open" in second.send("offer", **key, number=2).json()["detail"]
    assert "Only your opponent" in first.send("accept", **key, number=1).json()["detail"]
    play(match, people, [0, 1])  # the sender's move leaves it open, the receiver's does not
    assert "not open" in second.send("accept", **key, number=1).json()["detail"]
    assert "again in 10 s" in first.send("offer", **key, number=2).json()["detail"]
    second.act("offer", **key, number=2)
    first.act("decline", **key, number=2)
    wait(clock, 10, *people)
    first.act("offer", **key, number=3)
    assert "not open" in second.send("accept", **key, number=1).json()["detail"]
    second.act("surrender", **key)
    assert list(match.offers.values_list("seat", "fate", "pieces_when_offered", "pieces")) == [
        (1, "lapsed", 0, 1),
        (2, "declined", 2, 2),
        (1, "overtaken", 2, 2),
    ]


@pytest.mark.parametrize("rival", ["surrender", "accept", "move", "deadline"])
def test_a_winning_move_races_to_one_result(make_play, clock, rival):
    study = make_play(sets=[["1x3, 2"]], anchored=False, grace_seconds=3)
    for _ in range(5):
        match, first, second = begin(pair_up(study))
        play(match, [first, second], [0, 2])
        first.act("offer", match=match.pk, number=1)
        move = {"match": match.pk, "number": 3, "cell": 1}
        clock.advance(4)
        uptime.beat()
        assert second.live
        other = {
            "surrender": (first.send, "surrender", move),
            "accept": (second.send, "accept", move | {"number": 1}),
            "move": (first.send, "move", move),
            "deadline": (review_pair, match.pair_id, {}),
        }[rival]
        won, lost = at_once(
            [partial(first.send, "move", **move), partial(other[0], other[1], **other[2])]
        )
        match.refresh_from_db()
        if lost:
            assert sorted([won.status_code, lost.status_code]) == [200, 409]
        if won.status_code == 200 or rival == "move":
            expected = ("line", 1, 3, [50], [])
        else:
            expected = {
                "surrender": ("surrender", 2, 2, [], [50]),
                "accept": ("agreement", None, 2, [], []),
                "deadline": ("abandonment", None, 2, [], [50]),
            }[rival]
        found = match.ending, match.winner, match.moves.count(), first.bonuses, second.bonuses
        assert found == expected
