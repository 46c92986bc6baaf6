"""A watch block's stimuli in a design file, so that a replication shows the very same matches."""

from django import forms

from experiments.blocks.task import Json
from experiments.models import Block
from experiments.tasks.play.models import Match
from experiments.tasks.watch.models import Stop
from experiments.tasks.watch.sources import rank_of
from experiments.tasks.watch.stops import STAGES
from games import IllegalMove, Position
from games.models import Game
from groundwork.errors import InputError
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


def restore_stimuli(block: Block, items: list[Json]) -> None:
    games = block.all_games
    for number, item in enumerate(items, 1):
        _restore(block, games, dict(item), f"stimuli, item {number}")


def _restore(block: Block, games: list[Game], item: Json, where: str) -> None:
    game = Game.of(item.pop("game"))
    cells = [int(word) for word in item.pop("cells").split()]
    stops = [int(word) for word in item.pop("stops").split()]
    if game not in games:
        raise InputError(
            f"{where} is a match of {game}, which is not one of the block's games. "
            "Delete that item, and any others of that game."
        )
    try:
        if not Position.start(game.rules, cells).outcome:
            raise InputError(f"{where} is not a finished match.")
    except IllegalMove as error:
        raise InputError(f"{where}: {error}") from None
    if not 1 < stops[0] < stops[1] < stops[2] < len(cells):
        raise InputError(f"{where}: the stops must be three rising moves within the match.")
    if any(other.cells == cells for other in block.stimuli.filter(game=game)):
        raise InputError(f"{where} repeats an earlier match of {game}. Give each match once.")
    match = _recorded_match(block, game, cells, item["rank"])
    stimulus = block.stimuli.create(game=game, cells=cells, match=match, **item)
    Stop.objects.bulk_create(
        Stop(stimulus=stimulus, stage=stage, move=move)
        for stage, move in zip(STAGES, stops, strict=True)
    )


def _recorded_match(block: Block, game: Game, cells: list[int], rank: int) -> Match | None:
    """The one in the block's source that the stimulus is a copy of."""
    recorded = Match.objects.filter(pair__study=block.source_id or 0, game=game)
    for match in recorded.select_related("pair"):
        if match.cells == cells and rank_of(block, match) == rank:
            return match
    return None
