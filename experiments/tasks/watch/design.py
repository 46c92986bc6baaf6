"""A watch block's stimuli in a design file, so that a replication shows the very same matches."""

from collections.abc import Iterable
from itertools import chain

from django import forms

from experiments.blocks.task import Json
from experiments.models import Block
from experiments.tasks.play.models import Match
from experiments.tasks.watch.models import Stimulus, Stop
from experiments.tasks.watch.sources import ranks_by_game
from experiments.tasks.watch.stops import STAGES
from games import IllegalMove, Position, format_code, parse_code
from games.models import Game
from groundwork.errors import InputError
from groundwork.portions import create_in_portions
from groundwork.uploads.schemas import Names, Value

MAX_STIMULI = 10_000


def stimulus_schema() -> Names:
    fields: dict[str, forms.Field] = {
        "game": forms.CharField(),
        "cells": forms.RegexField(r"\A[0-9]{1,3}( [0-9]{1,3})*\Z"),
        "stops": forms.RegexField(r"\A[0-9]{1,3}( [0-9]{1,3}){2}\Z"),
        "played_by": forms.RegexField(r"\A[a-z]+-[a-z]+\Z", max_length=50),
        "agent": forms.CharField(max_length=200, required=False),
        "rank": forms.IntegerField(min_value=0, max_value=2**62),
    }
    return Names({name: Value(field, required=field.required) for name, field in fields.items()})


def describe_stimuli(block: Block) -> list[Json]:
    return [
        {
            "game": stimulus.game.code,
            "cells": " ".join(map(str, stimulus.cells)),
            "stops": " ".join(str(stop.move) for stop in stimulus.stops.all()),
            "played_by": stimulus.played_by,
            "agent": stimulus.agent,
            "rank": stimulus.rank,
        }
        for stimulus in block.stimuli.select_related("game").prefetch_related("stops")
    ]


def stops_of(stimulus: Stimulus, moves: Iterable[int]) -> list[Stop]:
    staged = zip(STAGES, moves, strict=True)
    return [Stop(stimulus=stimulus, stage=stage, move=move) for stage, move in staged]


def restore_stimuli(block: Block, items: list[Json]) -> None:
    games = {game.code: game for game in block.all_games}
    recorded = _recorded(block)
    stimuli: dict[tuple[Game, str], Stimulus] = {}
    stops = []
    for number, item in enumerate(items, 1):
        where = f"stimuli, item {number}"
        stimulus, moves = _read(block, games, dict(item), where)
        game = stimulus.game
        if stimuli.setdefault((game, str(stimulus.cells)), stimulus) is not stimulus:
            raise InputError(f"{where} repeats an earlier match of {game}. Give each match once.")
        stimulus.match = _original(stimulus, recorded.get(stimulus.rank))
        stops += stops_of(stimulus, moves)
    create_in_portions(stimuli.values())
    create_in_portions(stops)


def _read(
    block: Block, games: dict[str, Game], item: Json, where: str
) -> tuple[Stimulus, list[int]]:
    """It is not saved yet. The numbers are the moves at which it stops."""
    code = format_code(parse_code(item.pop("game")))
    cells = [int(word) for word in item.pop("cells").split()]
    stops = [int(word) for word in item.pop("stops").split()]
    if code not in games:
        raise InputError(
            f"{where} is a match of {code}, which is not one of the block's games. "
            "Delete that item, and any others of that game."
        )
    game = games[code]
    try:
        if not Position.start(game.rules, cells).outcome:
            raise InputError(f"{where} is not a finished match.")
    except IllegalMove as error:
        raise InputError(f"{where}: {error}") from None
    if not 1 < stops[0] < stops[1] < stops[2] < len(cells):
        raise InputError(f"{where}: the stops must be three rising moves within the match.")
    return Stimulus(block=block, game=game, cells=cells, **item), stops


def _recorded(block: Block) -> dict[int, int]:
    """The keys of the matches in the block's source, by their ranks."""
    matches = Match.objects.filter(pair__study=block.source_id or 0)
    return dict(chain.from_iterable(ranks_by_game(block, matches).values()))


def _original(stimulus: Stimulus, key: int | None) -> Match | None:
    """The match with that key, if the stimulus is a copy of it."""
    match = Match.objects.filter(pk=key, game=stimulus.game).first() if key else None
    return match if match and match.cells == stimulus.cells else None
