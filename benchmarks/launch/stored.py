"""Whether the database holds all that the server has acknowledged."""

from typing import Any

from benchmarks.launch.clients.log import Log
from benchmarks.launch.servers import Server

_THEIRS = "JOIN experiments_participant person ON person.id = participant_id"
# For each kind of receipt, the stored rows in the same shape.
QUERIES = {
    "steps": f"SELECT token, number, response_ms FROM experiments_step {_THEIRS}",
    "judgements": (
        f"SELECT token, number, win, draw FROM experiments_step {_THEIRS} "
        "JOIN experiments_judgement USING (trial_id)"
    ),
    "suggestions": (
        f"SELECT token, number FROM experiments_step step {_THEIRS} "
        "JOIN watch_suggestion ON step_id = step.id"
    ),
    "games": f"SELECT token, rules FROM rating_createdgame {_THEIRS}",
    "survey": (
        "SELECT token, question, COALESCE(CAST(CAST(value AS INTEGER) AS TEXT), text) "
        f"FROM experiments_surveyanswer {_THEIRS}"
    ),
    "events": "SELECT key FROM rating_scratchpadevent UNION ALL SELECT key FROM watch_clickevent",
    "moves": "SELECT match_id, number, cell FROM play_move",
}
_THEIRS_IN_OTREE = "JOIN otree_participant person ON person.id = participant_id"
_QUERIES_OF_OTREE = {
    "judgements": f"SELECT code, round_number, win, draw FROM trials_player {_THEIRS_IN_OTREE}",
    "events": f"SELECT code, round_number, scratchpad FROM trials_player {_THEIRS_IN_OTREE}",
    "moves": "SELECT group_id, number, cell FROM grid_move",
}


def lost(server: Server, log: Log) -> list[tuple[Any, ...]]:
    """The receipts that have no row, each with its kind first."""
    queries = _QUERIES_OF_OTREE if server.software == "otree" else QUERIES
    return [
        (kind, *receipt)
        for kind, receipts in log.receipts.items()
        for receipt in receipts.difference(server.installation.ask(queries[kind]))
    ]
