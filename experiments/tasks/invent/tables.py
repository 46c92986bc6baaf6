from collections.abc import Iterator

from experiments.blocks.tables import (
    BLOCK,
    CONDITION,
    PERSON,
    SLIDERS,
    Row,
    Table,
    free_text,
    person_at,
    select,
)
from experiments.models import Study
from experiments.models.answers import payoff
from experiments.tasks.invent.models import CreatedGame


def _created_games(study: Study) -> Iterator[Row]:
    for row in select(
        CreatedGame.objects.filter(participant__study=study).order_by("participant", "pk"),
        *("board_size", "rules", "win", "draw", "fun", "condition"),
        **person_at("participant"),
        block="block__key",
    ):
        yield row | {"payoff": payoff(row["win"], row["draw"])}


CREATED_GAMES = Table(
    "created_games",
    "One row per invented game, with its inventor's rating.",
    _created_games,
    (
        *PERSON,
        CONDITION,
        free_text("board_size", "The size, in its inventor's words."),
        free_text("rules", "The rules, in their inventor's words."),
        *SLIDERS,
        BLOCK,
    ),
)
