"""A game's eligible matches, in an order that the study's seed fixes."""

from collections.abc import Iterator
from random import Random

import numpy as np
from django.db.models import QuerySet

from experiments.models import Participant
from experiments.tasks.play.models import Match, Pair
from experiments.tasks.watch.models import Stimulus, WatchStudy
from experiments.tasks.watch.models.stimulus import SELF_PLAY
from games import Position
from games.models import Game
from modeling import parse_agent

SELF_PLAY_TRIES = 500  # in some games a long match is rare, and in some impossible


def eligible(study: WatchStudy, game: Game, *, after: int) -> Iterator[Stimulus]:
    """Unsaved stimuli: first those whose rank is above `after`, then round to the rest."""
    found = _recorded(study, game, after) if study.source_id else _self_play(study, game, after)
    return (one for one in found if len(one.cells) >= study.fewest_moves)


def spoilt_pairs(study: WatchStudy) -> QuerySet[Pair]:
    """The source's pairs in which somebody has withdrawn or has been excluded."""
    people = Participant.objects.filter(study=study.source_id or 0)
    return Pair.objects.filter(players__participant__in=people.exclude(pk__in=people.usable()))


def _recorded(study: WatchStudy, game: Game, after: int) -> Iterator[Stimulus]:
    endings = [Match.Ending.LINE, Match.Ending.FULL_BOARD]
    matches = Match.objects.filter(pair__study=study.source_id, game=game, ending__in=endings)
    matches = matches.exclude(pair__in=spoilt_pairs(study))
    if study.people_only:
        matches = matches.filter(pair__kind=Participant.Kind.HUMAN, pair__model_agent="")
    found = [
        Stimulus(
            study=study,
            game=game,
            cells=match.cells,
            # By the pair's name, so that every installation samples the published data alike.
            rank=Random(f"{study.sample_seed}|{game}|{match.pair.name}").getrandbits(62),
            match=match,
            played_by=match.pair.played_by,
        )
        for match in matches.select_related("pair")
    ]
    yield from sorted(found, key=lambda one: (one.rank <= after, one.rank))


def _self_play(study: WatchStudy, game: Game, after: int) -> Iterator[Stimulus]:
    agent = parse_agent(study.self_play_agent)
    for rank in sorted(range(SELF_PLAY_TRIES), key=lambda rank: rank <= after):
        rng = np.random.default_rng(Random(f"{study.sample_seed}|{game}|{rank}").getrandbits(62))
        position = Position.start(game.rules)
        while not position.outcome:
            position = position.play(agent.choose(position, rng)[0])
        cells = list(position.moves)
        yield Stimulus(
            study=study, game=game, cells=cells, rank=rank, played_by=SELF_PLAY, agent=str(agent)
        )
