"""A game's eligible matches, in an order that the block's seed fixes."""

from collections import defaultdict
from collections.abc import Iterator
from random import Random

import numpy as np
from django.db.models import QuerySet

from experiments.models import Block, Participant
from experiments.tasks.play.models import Match
from experiments.tasks.watch.models import Stimulus
from experiments.tasks.watch.models.stimulus import SELF_PLAY
from experiments.tasks.watch.settings import settings_of
from games import Position
from games.models import Game
from groundwork.portions import portions
from modeling import parse_agent

SELF_PLAY_TRIES = 500  # in some games a long match is rare, and in some impossible
_READ_AT_ONCE = 10  # of a game's matches, since only the first few are wanted


Ranks = list[tuple[int, int]]  # of recorded matches, each with its key


def eligible(
    block: Block, game: Game, *, after: int, ranks: Ranks | None = None
) -> Iterator[Stimulus]:
    """Unsaved stimuli: first those whose rank is above `after`, then round to the rest.

    The game's `ranks` among the `usable_matches` save looking for them again.
    """
    if block.source_id and ranks is None:
        ranks = ranks_by_game(block, usable_matches(block).filter(game=game))[game.code]
    found = (
        _self_play(block, game, after) if ranks is None else _recorded(block, game, after, ranks)
    )
    fewest_moves = settings_of(block).fewest_moves
    return (stimulus for stimulus in found if len(stimulus.cells) >= fewest_moves)


def spoilt_matches(block: Block) -> QuerySet[Match]:
    return Match.objects.spoilt_in(block.source_id or 0)


def usable_matches(block: Block) -> QuerySet[Match]:
    endings = [Match.Ending.LINE, Match.Ending.FULL_BOARD]
    matches = Match.objects.filter(pair__study=block.source_id, ending__in=endings)
    matches = matches.played_in_earnest().exclude(pk__in=spoilt_matches(block))
    if settings_of(block).people_only:
        matches = matches.filter(pair__kind=Participant.Kind.HUMAN, pair__model_agent="")
    return matches


def ranks_by_game(block: Block, matches: QuerySet[Match]) -> dict[str, Ranks]:
    """By the pair's name, so that every installation samples the published data alike."""
    seed = settings_of(block).sample_seed
    ranks = defaultdict(list)
    for key, code, name, number in matches.values_list("pk", "game__code", "pair__name", "round"):
        later_round = f"|{number}" if number > 1 else ""  # a first keeps its released rank
        ranks[code].append((Random(f"{seed}|{code}|{name}{later_round}").getrandbits(62), key))
    return ranks


def _recorded(block: Block, game: Game, after: int, ranks: Ranks) -> Iterator[Stimulus]:
    in_turn = sorted(ranks, key=lambda entry: (entry[0] <= after, entry))
    for portion in portions(in_turn, _READ_AT_ONCE):
        read = Match.objects.select_related("pair").in_bulk([key for _, key in portion])
        for rank, key in portion:
            match = read[key]
            yield Stimulus(
                block=block,
                game=game,
                cells=match.cells,
                rank=rank,
                match=match,
                played_by=match.pair.played_by,
            )


def _self_play(block: Block, game: Game, after: int) -> Iterator[Stimulus]:
    settings = settings_of(block)
    agent = parse_agent(settings.self_play_agent)
    for rank in sorted(range(SELF_PLAY_TRIES), key=lambda rank: rank <= after):
        rng = np.random.default_rng(Random(f"{settings.sample_seed}|{game}|{rank}").getrandbits(62))
        position = Position.start(game.rules)
        while not position.outcome:
            position = position.play(agent.choose(position, rng)[0])
        cells = list(position.moves)
        yield Stimulus(
            block=block, game=game, cells=cells, rank=rank, played_by=SELF_PLAY, agent=str(agent)
        )
