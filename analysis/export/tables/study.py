"""The model's predictions, and the study's history."""

import re
from collections.abc import Iterator

from experiments.blocks.tables import GAME, Column, Row, Table, free_text, select
from experiments.models import Study
from experiments.predictions.stored import stored_predictions
from experiments.researchers.history import history_of

_OF_THE_POOL = ("p1_wins", "draws", "p2_wins", "payoff", "mean_length")
# Sharing an export must not give away a completion code.
_CODES = re.compile(r"\b(code|return_url): from “.*?” to “.*?”\.")


def _predictions(study: Study) -> Iterator[Row]:
    for game, predicted in stored_predictions(study).items():
        yield {
            "game": game.code,
            "category": game.category,
            "agent": predicted.pool.agent,
            "agent_version": predicted.pool.agent_version,
            "seed": predicted.pool.seed,
            "pool": predicted.pool.pk,
            "n": len(predicted.games),
            **{name: getattr(predicted.games, name) for name in _OF_THE_POOL},
            "balance": predicted.features.balance,
            "reward_for_thinking": predicted.features.reward_for_thinking,
        }


def _history(study: Study) -> Iterator[Row]:
    for row in select(history_of(study), changed_at="action_time", change="change_message"):
        yield row | {"change": _CODES.sub(r"\1: changed.", row["change"])}


PREDICTIONS = Table(
    "predictions",
    "One row per game: the model's self-play, and the funness features.",
    _predictions,
    (
        GAME,
        free_text("category", "The game's label in admin."),
        Column("agent", "string", "The agent, with any parameters that are not the defaults."),
        Column("agent_version", "integer", "Raised whenever the agent's results change."),
        Column("seed", "integer", "With agent and n, `firstplay simulate` gives the same counts."),
        Column("pool", "integer", "The stored pool's id."),
        Column("n", "integer", "Simulated games."),
        Column("p1_wins", "integer", "Games that player 1 won."),
        Column("draws", "integer", "Games drawn."),
        Column("p2_wins", "integer", "Games that player 2 won."),
        Column("payoff", "number", "(p1_wins - p2_wins) / n."),
        Column("mean_length", "number", "Pieces on the board at the end."),
        Column("balance", "number", "-(|p1_wins/n - 0.5| + |p2_wins/n - 0.5|)."),
        Column("reward_for_thinking", "number", "Win rate against random; 120 games in each seat."),
    ),
    whose=(),
)
HISTORY = Table(
    "history",
    "One row per change that a researcher made to the study in admin.",
    _history,
    (
        Column("changed_at", "datetime", "By the server's clock."),
        free_text("change", "What changed, with old and new values."),
    ),
    whose=(),
)
