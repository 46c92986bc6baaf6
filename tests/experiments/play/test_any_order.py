"""Whatever reaches a match, in whatever order, it has at most one result: final, and legal."""

from contextlib import suppress

import pytest
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from experiments.models import Heartbeat, LedgerEntry
from experiments.participation import uptime
from experiments.tasks.play import presence
from experiments.tasks.play.actions import perform
from experiments.tasks.play.models import Match
from experiments.tasks.play.pairs import review_pair, stop_pair
from experiments.tasks.play.referee import enforce_clock
from games import InputError
from groundwork.errors import Refused
from tests.support.players import begin, pair_up

GAMES = {
    "1x2, 2": {},
    "2x2, 2": {},
    "1x4, 2 L": {"move_limit_seconds": 150, "if_out_of_time": "lose"},
    "2x3, 3 (P2 2p)": {"move_limit_seconds": 150},
}
seats, slips = st.sampled_from([1, 2]), st.sampled_from([0, 0, 0, 0, -1, 1])
rarely = st.integers(0, 5).map(lambda roll: roll == 3)


@pytest.mark.slow
@pytest.mark.once
def test_a_match_has_at_most_one_result(make_play, clock):
    studies = [
        make_play(slug=f"s{at}", sets=[[code]], anchored=False, **limits)
        for at, (code, limits) in enumerate(GAMES.items())
    ]
    matches, endings = [begin(pair_up(study))[0].pk for study in studies], set()

    class Table(RuleBasedStateMachine):
        def __init__(self, pk):
            super().__init__()
            self.before = transaction.savepoint()
            self.pk, self.sent, self.final = pk, [], None
            self.read()

        def teardown(self):
            transaction.savepoint_rollback(self.before)

        def read(self):
            """Called after everything that could change the match."""
            match = self.match = Match.objects.select_related("game").get(pk=self.pk)
            offers = list(match.offers.values_list("seat", "fate"))
            self.record = match.ending, match.winner, match.cells, offers, match.version

        def send(self, seat, message):
            self.sent.append((seat, message))
            before = self.record
            try:
                perform(self.match.player_id_at(seat), {"match": self.pk, **message})
            except InputError:
                self.read()
                assert self.record == before
                return False
            self.read()
            return True

        @rule(cells=st.permutations(range(7)), count=st.integers(1, 7), slip=slips, wrong=rarely)
        def move(self, cells, count, slip, wrong):
            for cell in cells[:count]:
                match = self.match
                seat = 3 - match.seat_to_move if wrong else match.seat_to_move
                message = {"type": "move", "number": len(match.cells) + 1 + slip, "cell": cell}
                legal = not (match.ending or slip or wrong)
                assert self.send(seat, message) == (legal and cell in match.position.legal_moves)

        @rule(seat=seats, slip=slips, at_once=st.sampled_from([None, "decline", "accept"]))
        def offer(self, seat, slip, at_once):
            self.send(seat, {"type": "offer", "number": self.match.offer_count + 1 + slip})
            if at_once:
                self.answer(3 - seat, 0, at_once)

        @rule(seat=seats, slip=slips, kind=st.sampled_from(["decline", "accept"]))
        def answer(self, seat, slip, kind):
            self.send(seat, {"type": kind, "number": self.match.offer_count + slip})

        @rule(seat=seats, really=rarely)
        def surrender(self, seat, really):
            if really and self.send(seat, {"type": "surrender"}):
                assert self.match.winner == 3 - seat

        @precondition(lambda self: self.sent)
        @rule(data=st.data())
        def retry(self, data):
            self.send(*data.draw(st.sampled_from(self.sent)))

        @rule(seat=seats, long=rarely)
        def time_passes(self, seat, long):
            clock.advance(200 if long else 1)
            Heartbeat.objects.update(beat_at=clock.now())
            uptime.beat()
            presence.mark_seen([self.match.player_id_at(seat)])
            enforce_clock(self.pk)
            review_pair(self.match.pair_id)
            self.read()

        @rule(really=rarely)
        def a_researcher_stops_it(self, really):
            if really:
                with suppress(Refused):
                    stop_pair(self.match.pair_id)
                self.read()

        @invariant()
        def is_final_and_legal(self):
            match, now = self.match, self.record
            assert self.final in (None, now)
            self.final = now if match.ending else None
            endings.add(match.ending)
            assert list(match.moves.values_list("cell", flat=True)) == match.cells
            outcome, fates = match.position.outcome, [fate for _, fate in now[3]]
            assert (match.ending in ("line", "full_board")) == bool(outcome)
            assert not outcome or outcome.winner == match.winner
            assert fates.count("accepted") == (match.ending == "agreement")
            assert fates.count("pending") <= (not match.ending)
            paid = list(LedgerEntry.objects.values_list("participant__players", flat=True))
            winners_pieces = match.moves_of(match.winner) if match.winner else []
            by_chance = {move.timed_out for move in winners_pieces} == {True}
            earned = match.winner and not by_chance
            if match.ending != "abandonment":
                assert paid == ([match.player_id_at(match.winner)] if earned else [])

    for pk in matches:
        quick = settings(max_examples=25, stateful_step_count=20)
        run_state_machine_as_test(lambda pk=pk: Table(pk), settings=quick)
    assert endings == {"", *Match.Ending.values}
