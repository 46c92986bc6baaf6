"""The three statements of every move, in SQL: having the ORM build them costs too much CPU."""

import json

from django.db import connection

from experiments.tasks.play.models import Match, Move
from games.models import Game


def lock_match(match_id: int) -> Match | None:
    lock = " FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""
    code = "(SELECT code FROM games_game WHERE id = game_id) AS code"
    for match in Match.objects.raw(
        f"SELECT *, {code} FROM play_match WHERE id = %s{lock}", [match_id]
    ):
        match.game = Game(pk=match.game_id, code=vars(match)["code"])
        return match
    return None


def insert_move(move: Move) -> None:
    played_at = connection.ops.adapt_datetimefield_value(move.played_at)
    times = [played_at, move.seconds, move.response_ms]
    _execute(
        "INSERT INTO play_move "
        "(match_id, number, cell, timed_out, played_at, seconds, response_ms) "
        "VALUES (%s, %s, %s, %s, %s, %s, %s)",
        [move.match_id, move.number, move.cell, move.timed_out, *times],
    )


def save_progress(match: Match) -> None:
    """Store all that can change in a match that goes on."""
    moved_at = connection.ops.adapt_datetimefield_value(match.moved_at)
    _execute(
        "UPDATE play_match SET version = %s, cells = %s, offer_count = %s, moved_at = %s "
        "WHERE id = %s",
        [match.version, json.dumps(match.cells), match.offer_count, moved_at, match.pk],
    )


def _execute(statement: str, values: list) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
