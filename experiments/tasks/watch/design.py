"""A watch study's stimuli in a design file, so that a replication shows the very same matches."""

from typing import Any

from django import forms

from experiments.blocks.task import Json
from experiments.models import Study
from experiments.tasks.watch.models import Stimulus, Stop
from experiments.tasks.watch.stops import STAGES
from games import IllegalMove, Position
from games.models import Game
from groundwork.errors import InputError
from groundwork.uploads.documents import list_in, mapping_in, value_in

_FIELDS: dict[str, forms.Field] = {
    "game": forms.CharField(),
    "cells": forms.RegexField(r"\A[0-9]{1,3}( [0-9]{1,3})*\Z"),
    "stops": forms.RegexField(r"\A[0-9]{1,3}( [0-9]{1,3}){2}\Z"),
    "played_by": forms.RegexField(r"\A[a-z]+-[a-z]+\Z", max_length=50),
    "agent": forms.CharField(max_length=200, required=False),
    "rank": forms.IntegerField(min_value=0, max_value=2**62),
}


def describe_stimuli(study: Study) -> Json:
    stimuli = study.stimuli.select_related("game").prefetch_related("stops")
    return {
        "stimuli": [
            {
                "game": one.game.code,
                "cells": " ".join(map(str, one.cells)),
                "stops": " ".join(str(stop.move) for stop in one.stops.all()),
                **{name: getattr(one, name) for name in ("played_by", "agent", "rank")},
            }
            for one in stimuli
        ]
    }


def restore_stimuli(study: Study, parts: Json) -> None:
    games = study.all_games
    for number, item in enumerate(list_in(parts["stimuli"], "stimuli"), 1):
        _restore(study, games, item, f"stimuli, item {number}")


def _restore(study: Study, games: list[Game], item: Any, where: str) -> None:
    mapping_in(item, where, _FIELDS)
    given = {key: value_in(item[key], f"{where}: {key}", own) for key, own in _FIELDS.items()}
    game = Game.of(given.pop("game"))
    cells, stops = ([int(word) for word in given.pop(key).split()] for key in ("cells", "stops"))
    try:
        if game not in games or not Position.start(game.rules, cells).outcome:
            raise InputError(f"{where} is not a finished match of one of the study's games.")
    except IllegalMove as error:
        raise InputError(f"{where}: {error}") from None
    if not 1 < stops[0] < stops[1] < stops[2] < len(cells):
        raise InputError(f"{where}: the stops must be three rising moves within the match.")
    if any(other.cells == cells for other in study.stimuli.filter(game=game)):
        raise InputError(f"{where} repeats an earlier match of {game}. Give each match once.")
    stimulus = Stimulus.objects.create(study=study, game=game, cells=cells, **given)
    Stop.objects.bulk_create(
        Stop(stimulus=stimulus, stage=stage, move=move)
        for stage, move in zip(STAGES, stops, strict=True)
    )
