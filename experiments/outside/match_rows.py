"""Writing replayed matches, in portions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from django.db import transaction

from experiments.models import Block, Participant, StudySet, Trial
from experiments.outside.match_file import Replayed
from experiments.outside.move_times import UNTIMED
from experiments.outside.studies import add_outside_people
from experiments.tasks.play.models import Match, Move, Pair, Player, Seating
from games.models import Game
from groundwork.jobs.running import require_active
from groundwork.plain_rows import insert_rows
from groundwork.portions import portions_to_write

_ROWS_AT_ONCE = 300
_MATCHES_AT_ONCE = 100
_MOVES_AT_ONCE = 5000
_OF_A_MOVE = ("match", "number", "cell", "seconds", "timed_out")

Couple = tuple[int, int]  # two people's numbers, the lower first


def store_matches(block: Block, matches: Sequence[Replayed], ids: Sequence[str]) -> None:
    writer = _Writer(block, matches, ids)
    longest = max(len(match.cells) for match in matches)
    for portion in portions_to_write(matches, min(_MATCHES_AT_ONCE, _MOVES_AT_ONCE // longest)):
        require_active()
        writer.write(portion)


def _couple_of(match: Replayed) -> Couple:
    return min(match.people), max(match.people)


class _Writer:
    """It stores the games, people and pairs at once, and keeps only their keys."""

    def __init__(self, block: Block, matches: Sequence[Replayed], ids: Sequence[str]) -> None:
        self.block = block
        self.games = {game.code: game.pk for game in Game.named(match.game for match in matches)}
        game_set = block.sets.create(name="Imported games")
        game_set.games.set(self.games.values())
        self.people = add_outside_people(block, ids, [""] * len(ids))
        couples = list(dict.fromkeys(map(_couple_of, matches)))
        self.pairs = dict(zip(couples, _keys_of(self._pairs(couples, game_set)), strict=True))
        self.players = _keys_of(self._players())
        self.rounds = Counter[tuple[Couple | int, str]]()  # of a game, by couple and by person

    def _pairs(self, couples: list[Couple], game_set: StudySet) -> Iterator[Pair]:
        for number in range(1, len(couples) + 1):
            yield Pair(
                study_id=self.block.study_id,
                block_id=self.block.pk,
                name=f"pair-{number}",
                kind=Participant.Kind.HUMAN,
                game_set=game_set,
                ending=Pair.Ending.COMPLETED,
            )

    def _players(self) -> Iterator[Player]:
        """A player has one pair, so somebody with several partners is listed in their first."""
        first_pairs: dict[int, tuple[int, int]] = {}  # with their side
        for couple, pair in self.pairs.items():
            for side, person in enumerate(couple, 1):
                first_pairs.setdefault(person, (pair, side))
        for person, key in enumerate(self.people):
            pair, side = first_pairs[person]
            yield Player(participant_id=key, block_id=self.block.pk, pair_id=pair, side=side)

    def write(self, portion: list[Replayed]) -> None:
        matches = [self._match(replayed) for replayed in portion]
        seatings = [
            Seating(trial=self._trial(person, replayed.game), match=match, seat=seat)
            for match, replayed in zip(matches, portion, strict=True)
            for seat, person in enumerate(replayed.people, 1)
        ]
        with transaction.atomic():
            Match.objects.bulk_create(matches)
            Trial.objects.bulk_create(seating.trial for seating in seatings)
            Seating.objects.bulk_create(seatings)
            insert_rows(Move, _OF_A_MOVE, _moves(matches, portion))

    def _next_round(self, whose: Couple | int, game: str) -> int:
        self.rounds[whose, game] += 1
        return self.rounds[whose, game]

    def _match(self, replayed: Replayed) -> Match:
        couple = _couple_of(replayed)
        first, second = replayed.people
        return Match(
            pair_id=self.pairs[couple],
            game_id=self.games[replayed.game],
            round=self._next_round(couple, replayed.game),
            first_id=self.players[first],
            second_id=self.players[second],
            cells=list(replayed.cells),
            ending=replayed.ending,
            winner=replayed.winner,
        )

    def _trial(self, person: int, game: str) -> Trial:
        return Trial(
            participant_id=self.people[person],
            block_id=self.block.pk,
            game_id=self.games[game],
            round=self._next_round(person, game),
        )


def _keys_of(rows: Iterator[Any]) -> list[int]:
    """Store them."""
    keys = []
    for portion in portions_to_write(rows, _ROWS_AT_ONCE):
        require_active()
        keys += [row.pk for row in type(portion[0]).objects.bulk_create(portion)]
    return keys


def _moves(matches: list[Match], portion: list[Replayed]) -> Iterator[tuple[Any, ...]]:
    for match, replayed in zip(matches, portion, strict=True):
        timed = zip(replayed.cells, replayed.seconds, strict=True)
        for number, (cell, seconds) in enumerate(timed, 1):
            yield match.pk, number, cell, None if seconds == UNTIMED else seconds, False
