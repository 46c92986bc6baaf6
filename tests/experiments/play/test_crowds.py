"""What keeps live play quick when many people, or a slow opponent, are there."""

import asyncio
from threading import Event

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from experiments.design.launch import missing_for_launch, notes_for_launch
from experiments.models import Decision
from experiments.participation import uptime
from experiments.tasks.play import capacity, opponent, presence
from experiments.tasks.play.actions import perform
from experiments.tasks.play.lobby import run_lobby
from experiments.tasks.play.models import Match, Pair, Player
from experiments.tasks.play.sockets.attendance import Attendance
from experiments.tasks.play.sockets.hub import Hub
from experiments.tasks.play.sockets.thinkers import Thinkers
from experiments.tasks.play.sweep import sweep
from games.models import Game
from modeling import Agent, RandomGamer
from tests.support.designs import playing
from tests.support.players import Rival, arrive, begin, pair_up, surrender_all, tick

SLOW = "mcts:iterations=100000"  # 0.6 s a move on the largest board
LARGEST = "25x25, 25"


def statements_of(action):
    with CaptureQueriesContext(connection) as queries:
        action()
    return [query["sql"] for query in queries]


def test_a_sweep_or_a_snapshot_with_nothing_due_only_reads(make_blocks, clock):
    study = make_blocks(playing(instructions=False, move_limit_seconds=10))
    _, *people = begin(pair_up(study))
    tick(*people, *arrive(study, 1))
    for action in (sweep, lambda: people[0].state, lambda: people[0].live):
        assert {statement.split()[0] for statement in statements_of(action)} == {"SELECT"}

    player = people[0].player
    assert len(statements_of(lambda: perform(player.pk, {"type": "here"}))) == 1
    assert people[0].player.answered_at == clock.now()


def test_a_crowd_is_paired_in_order_with_a_lock_for_several_pairs(make_blocks, clock):
    study = make_blocks(playing(instructions=False))
    arrive(study, 11)
    uptime.beat()
    statements = statements_of(lambda: run_lobby(study.blocks.get()))
    assert sum(statement.startswith("SAVEPOINT") for statement in statements) == 2
    pairs = list(Pair.objects.order_by("pk").values_list("pk", flat=True))
    in_line = list(Player.objects.order_by("pk").values_list("pair", flat=True))
    assert in_line == [*sorted(pairs * 2), None]


def test_a_pair_that_has_left_counts_until_one_of_it_is_excluded(transactional_db, make_blocks):
    study = make_blocks(playing(instructions=False, ask="nothing", target=2))
    winner, loser = arrive(study)
    surrender_all(winner, loser)
    winner.finish()
    loser.finish()
    study.participants.update(batch=1)  # as the next newcomer does, so that they are remembered
    for _ in range(2):
        assert Rival(study).greeting()["exit"]["reason"] == "full"
    Decision.objects.create(participant=loser.row, verdict="exclude")
    arrive(study)
    assert Rival(study).consent().json()["exit"]["reason"] == "full"


def test_arrivals_share_a_write_and_a_late_departure_undoes_no_return(monkeypatch):
    writes = []
    may_write = Event()
    monkeypatch.setattr(presence, "mark_seen", lambda ids: writes.append(sorted(ids)))
    monkeypatch.setattr(presence, "mark_gone", lambda pk: (may_write.wait(30), writes.append(pk)))

    async def once_all_are_queued():
        may_write.set()

    async def come_and_go():
        attendance = Attendance({1, 2, 3})
        notes = [attendance.note_departure(9), attendance.note_departure(1)]
        notes += [attendance.note_arrival(player) for player in (1, 2, 3)]
        await asyncio.gather(*notes, once_all_are_queued())

    asyncio.run(come_and_go())
    assert writes == [9, [1, 2, 3]]


@pytest.fixture
def facing_the_model(make_blocks, clock):
    """Matches in which the model is to move, the last of which has waited longest."""

    def start(count):
        settings = {"opponents": "model", "opponent_agent": "random", "instructions": False}
        people = arrive(make_blocks(playing(**settings)), count)
        tick(*people)
        matches = []
        for person in reversed(people):
            match, _ = begin([person])
            person.send("move", match=match.pk, number=1, cell=0)  # refused if the model begins
            match.refresh_from_db()
            matches.insert(0, match)
            clock.advance(1)
        uptime.beat()
        return matches

    return start


def test_whoever_has_waited_longest_is_answered_first(facing_the_model):
    matches = facing_the_model(3)
    assert opponent.due_matches() == matches[::-1]


@pytest.mark.parametrize("release", [uptime.first_beat, None], ids=["a restart", "time"])
def test_one_process_thinks_about_a_move_unless_it_has_died(facing_the_model, clock, release):
    [match] = facing_the_model(1)
    pieces = len(match.cells)
    Match.objects.update(thinking_since=clock.now())  # as another process does
    for _ in range(1 if release else 8):
        opponent.take_turn_alone(match.pk)
        assert match.moves.count() == pieces
        clock.advance(4)
        (release or uptime.beat)()
    opponent.take_turn_alone(match.pk)
    assert match.moves.count() == pieces + 1
    assert Match.objects.get().thinking_since is None


def test_slow_opponents_take_turns_and_hold_up_no_quick_one(monkeypatch):
    slow = [Match(pk=pk, model_agent=SLOW, game=Game(code=LARGEST)) for pk in (7, 3, 5, 1)]
    quick = Match(pk=9, model_agent="intuitive", game=Game(code=LARGEST))
    answered = []
    quick_has_moved = Event()

    def think_long(match):
        assert quick_has_moved.wait(30)
        answered.append(match)

    def think_briefly(match):
        answered.append(match)
        quick_has_moved.set()

    monkeypatch.setattr("experiments.tasks.play.sockets.thinkers.THINKERS", 1)
    monkeypatch.setattr(opponent, "due_matches", lambda: [*slow, quick])
    monkeypatch.setattr(opponent, "take_turn_alone", think_long)
    monkeypatch.setattr(opponent, "take_turn", think_briefly)

    async def wake():
        await Thinkers(Hub()).wake()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

    asyncio.run(wake())
    assert answered == [9, 7, 3, 5, 1]


@pytest.fixture
def said_of(make_blocks, monkeypatch):
    """What the launch check warns of, and what it notes, about the opponent."""
    monkeypatch.setattr(capacity, "THINKERS", 2)

    def said(factors=None, people=100, **settings):
        slow = {"opponents": "model", "opponent_agent": SLOW, "games": ["3x3, 3", LARGEST]}
        block = playing(**slow | settings)
        study = make_blocks(block, opened=False, people=people, factors=factors or {})
        warnings = [line for line in missing_for_launch(study) if "at once" in line]
        return "".join(warnings), "".join(notes_for_launch(study))

    return said


@pytest.mark.parametrize(
    ("design", "people"),
    [
        ({}, 14),
        ({"opponent_agent": ["random", SLOW]}, 14),
        ({"opponent_agent": f"1*random + 1*{SLOW}"}, 27),
        ({"opponents": "both"}, 28),
        ({"disclose_opponent": False}, 22),
        ({"move_limit_seconds": 4}, 8),
        ({"factors": {"foe": {"slow": {}, "quick": {"play": {"opponent_agent": "random"}}}}}, 28),
    ],
)
def test_the_launch_check_warns_of_more_places_than_the_opponent_serves(said_of, design, people):
    warning, note = said_of(**design)
    assert warning.startswith(f"Block “play”: The model opponent can serve about {people} people")
    assert f"send at most {people} at a time" in warning
    assert not note


@pytest.mark.parametrize(
    ("design", "words"),
    [
        ({"people": 14}, "about 14 people at once"),
        ({"opponents": "fallback"}, "about 14 people at once"),
        ({"opponent_agent": "intuitive"}, "over 500 people at once"),
        ({"opponents": "people"}, ""),
    ],
)
def test_it_notes_how_many_an_opponent_serves_that_can_keep_up(said_of, design, words):
    assert said_of(**design) == (
        "",
        words and f"Block “play”: The model opponent can serve {words}.",
    )


def test_it_gives_no_figure_for_an_agent_that_states_no_effort(said_of, monkeypatch):
    monkeypatch.setattr(RandomGamer, "effort", Agent.effort)
    warning, note = said_of(opponent_agent="random")
    assert not warning
    assert "not known, because random does not state its effort" in note
