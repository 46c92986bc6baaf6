"""Matches, their moves and draw offers, and what their players judged afterwards."""

from collections.abc import Iterator

from django.db.models import F, Q, QuerySet

from experiments.blocks.tables import (
    BLOCK,
    CHUNK,
    CONDITION,
    GAME,
    ROUND,
    Column,
    Row,
    Table,
    browser_time,
    free_text,
    select,
)
from experiments.judging.table import JUDGEMENT_COLUMNS, judgements_of
from experiments.models import Block, Study
from experiments.tasks.play.models import DrawOffer, Match, Move
from experiments.tasks.play.models.pair import played_by
from experiments.tasks.play.predictions import GAMES_FROM_AN_OFFER
from games.position import count_legal_moves
from modeling.pools import stored_simulations

_RELATED = ("game", "pair__block", "pair__game_set", "first__participant", "second__participant")


def _matches_of(study: Study) -> QuerySet[Match]:
    matches = Match.objects.reached().filter(pair__study=study).order_by("pk")
    return matches.select_related(*_RELATED)


def _about(match: Match) -> Row:
    return {
        "match": match.pk,
        "played_by": match.pair.played_by,
        "game": match.game.code,
        "block": match.pair.block.key,
        "round": match.round,
        "practice": match.practice,
    }


def _name_at(match: Match, seat: int) -> str | None:
    player = match.first if seat == 1 else match.second
    return player.participant.pseudonym if player else None


def _matches(study: Study) -> Iterator[Row]:
    for match in _matches_of(study).iterator(CHUNK):
        pair = match.pair
        yield _about(match) | {
            "pair": pair.name,
            "number": match.number,
            "condition": pair.condition,
            "set": pair.game_set.name if pair.game_set else None,
            "player1": _name_at(match, 1),
            "player2": _name_at(match, 2),
            "model_opponent": match.model_opponent,
            "ending": match.ending,
            "winner": match.winner,
            "payoff": match.payoff,
            "pieces": len(match.cells),
            "cells": " ".join(map(str, match.cells)),
            "started_at": match.started_at,
            "ended_at": match.ended_at,
            "pair_ending": pair.ending,
            "irregular": match.irregular,
            "model_agent": match.model_agent,
            "rung": match.rung,
            "move_limit_seconds": match.move_limit_seconds or None,
        }


def _moves(study: Study) -> Iterator[Row]:
    matches = _matches_of(study).iterator(CHUNK)
    match = Match()  # it has no id, so the first row fetches a real one
    for row in select(
        Move.objects.filter(match__pair__study=study).order_by("match_id", "number"),
        *("match", "cell", "seconds", "response_ms", "played_at", "timed_out"),
        move="number",
        model_agent="distribution__agent",
        probabilities="distribution__probabilities",
    ):
        while match.pk != row["match"]:  # both are in the order of the matches
            match = next(matches)
            legal_counts = count_legal_moves(match.game.rules, match.cells)
        rules = match.game.rules
        cell = row["cell"]
        probabilities = row["probabilities"]
        seat = rules.seat_of_move(row["move"] - 1)
        derived = {
            "seat": seat,
            "participant": _name_at(match, seat),
            "row": cell // rules.cols,
            "column": cell % rules.cols,
            "empty_cells": legal_counts[row["move"] - 1],
            "model_probability": probabilities[cell] if probabilities else None,
        }
        yield row | _about(match) | derived


def _draw_offers(study: Study) -> Iterator[Row]:
    offers = DrawOffer.objects.filter(match__pair__study=study).order_by("match_id", "number")
    offers = offers.select_related("pool", *(f"match__{name}" for name in _RELATED))
    for offer in offers.prefetch_related("pool__batches").iterator(CHUNK):
        match = offer.match
        games = stored_simulations(offer.pool, GAMES_FROM_AN_OFFER) if offer.pool else None
        yield _about(match) | {
            "offer": offer.number,
            "seat": offer.seat,
            "sender": _name_at(match, offer.seat),
            "receiver": _name_at(match, 3 - offer.seat),
            "fate": offer.fate,
            "pieces": offer.pieces,
            "pieces_when_offered": offer.pieces_when_offered,
            "offered_at": offer.offered_at,
            "closed_at": offer.closed_at,
            "model_agent": offer.pool.agent if offer.pool else None,
            "model_n": len(games) if games else None,
            "model_p1_wins": games.p1_wins if games else None,
            "model_draws": games.draws if games else None,
            "model_p2_wins": games.p2_wins if games else None,
            "model_moves_left": games.mean_length - offer.pieces if games else None,
        }


def _judgements(study: Study) -> Iterator[Row]:
    for row in judgements_of(
        study,
        Q(trial__seating__isnull=False),
        match=F("trial__seating__match"),
        seat=F("trial__seating__seat"),
        opponent=F("trial__seating__match__pair__model_agent"),
    ):
        # These columns are removed, or the exclusion flags would count the rating of skill twice.
        skills = {1: row.pop("p1_skill"), 2: row.pop("p2_skill")}
        yield row | {
            "played_by": played_by(row["participant_kind"], row["opponent"]),
            "opponent_skill": skills[3 - row["seat"]],
        }


def person_rows(block: Block) -> dict[str, Row]:
    """What somebody says of their opponent means something else if that was a model."""
    players = block.players.select_related("participant", "pair").defer("participant__consent_text")
    return {
        player.participant.pseudonym: {
            "pair": player.pair and player.pair.name,
            "played_by": player.pair and player.pair.played_by,
            "assigned_model": player.meets_model,
        }
        for player in players.iterator(CHUNK)
    }


MATCH = Column("match", "integer", "The match's id, as in matches.csv and in admin.")
PLAYED_BY = Column(
    "played_by",
    "string",
    "human-human is play between people. Any other, such as human-model, preview-preview or "
    "simulated-simulated, is not.",
)
PAIR = Column("pair", "string", "The pair's name.")
PRACTICE = Column("practice", "boolean", "Whether the match was practice, which is not analysed.")
_OR_MODEL = "A pseudonym; empty for a model opponent."

MATCHES = Table(
    "matches",
    "One row per match that began or was abandoned. Erasing a player empties its times.",
    _matches,
    (
        MATCH,
        PLAYED_BY,
        GAME,
        PAIR,
        Column("number", "integer", "The match's place in the pair's order; not published."),
        CONDITION,
        free_text("set", "The pair's set of games, as in study.json."),
        Column("player1", "string", f"Who moved first. {_OR_MODEL}"),
        Column("player2", "string", f"Who moved second. {_OR_MODEL}"),
        Column("model_opponent", "string", "The agent in the seat that has no participant."),
        Column(
            "ending",
            "string",
            "line, full_board, surrender, agreement, timeout (the loser's time for a move ran out) "
            "or abandonment; empty while it is played.",
        ),
        Column("winner", "integer", "1 or 2; empty for a draw, and for no result."),
        Column("payoff", "integer", "Player 1's: 1, 0 or -1. Empty if abandoned or unfinished."),
        Column("pieces", "integer", "On the board at the end."),
        Column("cells", "string", "The cells played, in order, with spaces."),
        Column("started_at", "datetime", "When both were ready."),
        Column("ended_at", "datetime", "By the server's clock."),
        Column(
            "pair_ending",
            "string",
            "completed, abandoned, or stopped (by a researcher, or because the model opponent was "
            "late); empty while it plays.",
        ),
        Column("irregular", "string", "What is odd about an imported match; see the data docs."),
        BLOCK,
        ROUND,
        PRACTICE,
        Column(
            "model_agent", "string", "The agent or mixture that played this match, if it began."
        ),
        Column("rung", "integer", "That agent's place on the ladder, from 1; empty without one."),
        Column("move_limit_seconds", "integer", "The time for each piece; empty without a clock."),
    ),
    whose=("player1", "player2"),
    key="match",
    references={"player1": "participants", "player2": "participants"},
)
MOVES = Table(
    "moves",
    "One row per piece, with the model's probability of that move.",
    _moves,
    (
        MATCH,
        PLAYED_BY,
        GAME,
        Column("move", "integer", "From 1. A double move is two."),
        Column("seat", "integer", "1 or 2."),
        Column("participant", "string", f"Who played it. {_OR_MODEL}"),
        Column("cell", "integer", "row * columns + column."),
        Column("row", "integer", "From 0, at the top."),
        Column("column", "integer", "From 0, at the left."),
        Column(
            "empty_cells",
            "integer",
            "Those in which the piece could go: the legal moves. Chance is 1 / empty_cells.",
        ),
        Column(
            "seconds",
            "number",
            "Since the piece before or the start, by the server's clock. Imported: as published.",
        ),
        browser_time("response_ms", "Since the page showed the turn"),
        Column("played_at", "datetime", "By the server's clock."),
        Column("model_probability", "number", "Of this cell; empty until the model has run."),
        Column("model_agent", "string", "The agent that gives it."),
        BLOCK,
        ROUND,
        PRACTICE,
        Column("timed_out", "boolean", "Whether time ran out, so that it is a random piece."),
    ),
    references={"match": "matches"},
)
DRAW_OFFERS = Table(
    "draw_offers",
    "One row per offer of a draw, with the model's self-play from its position.",
    _draw_offers,
    (
        MATCH,
        PLAYED_BY,
        GAME,
        Column("offer", "integer", "Its place in the match, from 1."),
        Column("seat", "integer", "The sender's."),
        Column("sender", "string", _OR_MODEL),
        Column("receiver", "string", _OR_MODEL),
        Column(
            "fate",
            "string",
            "accepted, declined, lapsed (the receiver moved), overtaken (the match ended in "
            "another way) or pending. Only answered offers are published.",
        ),
        Column("pieces", "integer", "Its position: the moves that the receiver had last seen."),
        Column("pieces_when_offered", "integer", "Fewer than pieces if the sender then moved."),
        Column("offered_at", "datetime", "By the server's clock."),
        Column("closed_at", "datetime", "When it met its fate."),
        Column("model_agent", "string", "The agent that played on from the position."),
        Column("model_n", "integer", "Simulated games; empty until run, or if the game was over."),
        Column("model_p1_wins", "integer", "Games that player 1 won."),
        Column("model_draws", "integer", "Games drawn."),
        Column("model_p2_wins", "integer", "Games that player 2 won."),
        Column("model_moves_left", "number", "The mean number of further pieces."),
        BLOCK,
        ROUND,
        PRACTICE,
    ),
    whose=("receiver",),
    references={"match": "matches", "sender": "participants", "receiver": "participants"},
)
JUDGEMENTS = Table(
    "judgements",
    "One row per participant and match: their judgement afterwards, beside the model's.",
    _judgements,
    (
        *JUDGEMENT_COLUMNS,
        MATCH,
        PLAYED_BY,
        Column("seat", "integer", "The participant's: 1 or 2."),
        Column("opponent_skill", "integer", "The opponent's rank among 100 newcomers, 0 to 100."),
        BLOCK,
        ROUND,
    ),
    references={"match": "matches"},
)
PERSON_COLUMNS = (
    PAIR,
    PLAYED_BY,
    Column("assigned_model", "boolean", "Whether the model opponent was their condition."),
)
