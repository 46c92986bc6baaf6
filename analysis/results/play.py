"""A play block's outcomes, and people's own moves beside the model's chances of them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from analysis.results.sample import Sample
from experiments.models import Block
from experiments.tasks.play.models import Match, Move

_NO_RESULT = (Match.Ending.ABANDONMENT, Match.Ending.TIMEOUT)


@dataclass
class Seat:
    """One person in one match that has ended."""

    person: int
    match: int
    game: str
    round: int
    rung: int | None
    against_a_model: bool
    # Against a model it is the person's, and otherwise player 1's. None if it does not count.
    payoff: int | None
    moves: int = 0
    probabilities: list[float] = field(default_factory=list)  # of the moves that the model has seen
    chances: list[float] = field(default_factory=list)  # of those moves, for a guess


@dataclass(frozen=True)
class PlayResult:
    people: int
    matches: int
    outcomes: list[float]  # won, drawn and lost, in percent; empty if there is no result
    rung: float | None
    moves: int
    probability: float | None  # in percent
    chance: float | None


@dataclass(frozen=True)
class PlayTable:
    against_a_model: bool
    total: PlayResult
    groups: list[dict[str, PlayResult]]  # by arm, by round and by game, where there are several


def play_tables(block: Block, sample: Sample) -> list[PlayTable]:
    """Play between participants, and play against a model, if there is any of each."""
    seats = _seats_in(block, sample)
    tables = []
    for against_a_model in (False, True):
        own = [seat for seat in seats if seat.against_a_model == against_a_model]
        if own:
            tables.append(PlayTable(against_a_model, _result(own), _groups(own, sample)))
    return tables


def _groups(seats: Sequence[Seat], sample: Sample) -> list[dict[str, PlayResult]]:
    by_round = defaultdict(list)
    by_game = defaultdict(list)
    for seat in sorted(seats, key=lambda seat: (seat.round, seat.game)):
        by_round[f"Round {seat.round}"].append(seat)
        by_game[seat.game].append(seat)
    return [
        {name: _result(own) for name, own in groups.items()}
        for groups in (sample.by_arm(seats), by_round, by_game)
        if len(groups) > 1
    ]


def _result(seats: Sequence[Seat]) -> PlayResult:
    by_match = {seat.match: seat.payoff for seat in seats}
    payoffs = [payoff for payoff in by_match.values() if payoff is not None]
    return PlayResult(
        people=len({seat.person for seat in seats}),
        matches=len(by_match),
        outcomes=[100 * payoffs.count(end) / len(payoffs) for end in (1, 0, -1)] if payoffs else [],
        rung=mean_or_none(seat.rung for seat in seats if seat.rung),
        moves=sum(seat.moves for seat in seats),
        probability=mean_or_none(100 * value for seat in seats for value in seat.probabilities),
        chance=mean_or_none(100 * value for seat in seats for value in seat.chances),
    )


def mean_or_none(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None


def _seats_in(block: Block, sample: Sample) -> list[Seat]:
    matches = Match.objects.filter(pair__block=block, pair__kind=sample.kind, practice=False)
    matches = matches.exclude(ending="").exclude(started_at=None, cells=[])
    seats: dict[tuple[int, int], Seat] = {}
    rules = {}
    for match in matches.select_related("game", "pair", "first", "second"):
        rules[match.pk] = match.game.rules
        for number, player in enumerate((match.first, match.second), 1):
            if player and player.participant_id in sample:
                seats[match.pk, number] = _seat_at(match, number, player.participant_id)
    moves = Move.objects.filter(match__in=matches).order_by()
    columns = ("match", "number", "cell", "timed_out", "distribution__probabilities")
    with_random_pieces = set()
    for match_id, number, cell, timed_out, probabilities in moves.values_list(*columns).iterator():
        if match_id not in rules:  # it has ended since the first query
            continue
        seat = seats.get((match_id, rules[match_id].seat_of_move(number - 1)))
        if timed_out:
            with_random_pieces.add(match_id)
        elif seat:
            seat.moves += 1
            if probabilities:
                seat.probabilities.append(probabilities[cell])
                seat.chances.append(1 / (len(probabilities) - number + 1))
    for seat in seats.values():
        if seat.match in with_random_pieces:
            seat.payoff = None
    return list(seats.values())


def _seat_at(match: Match, number: int, person: int) -> Seat:
    against_a_model = bool(match.pair.model_agent)
    payoff = None if match.ending in _NO_RESULT else match.payoff
    if payoff and against_a_model and number == 2:
        payoff = -payoff
    return Seat(person, match.pk, match.game.code, match.round, match.rung, against_a_model, payoff)
