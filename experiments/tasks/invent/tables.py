from collections.abc import Iterator

from experiments.blocks.tables import (
    BLOCK,
    CONDITION,
    PERSON,
    SLIDERS,
    Column,
    Row,
    Table,
    free_text,
    person_at,
    select,
)
from experiments.models import Study
from experiments.models.answers import payoff
from experiments.predictions.stored import Predicted
from experiments.tasks.invent.models import CreatedGame
from experiments.tasks.invent.predictions import predictions_of
from modeling.reasoning import estimate


def _created_games(study: Study) -> Iterator[Row]:
    inventions = CreatedGame.objects.filter(participant__study=study)
    predicted = predictions_of(study, inventions.values_list("code", flat=True))
    for row in select(
        inventions.order_by("participant", "pk"),
        *("board_size", "rules", "win", "draw", "fun", "condition", "code", "coding"),
        **person_at("participant"),
        block="block__key",
    ):
        of_the_model = _prediction(predicted.get(row["code"]))
        yield row | {"payoff": payoff(row["win"], row["draw"])} | of_the_model


def _prediction(predicted: Predicted | None) -> Row:
    if not predicted:
        return dict.fromkeys(column.name for column in _PREDICTION)
    model = estimate(predicted.games)
    return {
        "model_agent": predicted.pool.agent,
        "model_win": 100 * model.win,
        "model_draw": 100 * model.draw,
        "model_payoff": model.payoff,
    }


_PREDICTION = (
    Column("model_agent", "string", "The study's agent. Empty unless it has played the code."),
    Column(
        "model_win",
        "number",
        "Its self-play's wins for player 1, in % of the decided games; 50 if all are draws.",
    ),
    Column("model_draw", "number", "Its self-play's draws, in %."),
    Column("model_payoff", "number", "Its self-play's mean outcome for player 1, from -1 to 1."),
)


CREATED_GAMES = Table(
    "created_games",
    "One row per invented game, with its inventor's rating.",
    _created_games,
    (
        *PERSON,
        CONDITION,
        free_text("board_size", "The size, in its inventor's words."),
        free_text("rules", "The rules, in their inventor's words, or as shown if built."),
        *SLIDERS,
        BLOCK,
        Column("code", "string", "The game's canonical code, if it has one."),
        Column(
            "coding",
            "string",
            "participant if its author built it, researcher if one gave it the code, "
            "not_expressible, or empty until a researcher decides.",
        ),
        *_PREDICTION,
    ),
)
