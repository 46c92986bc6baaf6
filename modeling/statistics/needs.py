"""Which agents and games a report covers, and which predictions it needs of them."""

from collections.abc import Iterator, Sequence

import pandas as pd

from modeling import Agent, Depth3Gamer, ExpertGamer, IntuitiveGamer, RandomGamer
from modeling.funness import FEWEST_GAMES
from modeling.statistics import funness, moves, offers, puzzles, scratchpad, watchers
from modeling.statistics.data import Data
from modeling.statistics.predictions import Boards, Games, self_play

_VARIANTS = (IntuitiveGamer(partial=1), Depth3Gamer(partial=1), IntuitiveGamer(temperature=0))


def line_up(rivals: Sequence[Agent] = ()) -> tuple[list[Agent], list[Agent]]:
    """The agents of every analysis, and those of the payoff fit, which by default has more."""
    between = [agent for agent in rivals or [ExpertGamer()] if agent != RandomGamer()]
    agents = list(dict.fromkeys([IntuitiveGamer(), *between, RandomGamer()]))
    if rivals:
        return agents, agents
    return agents, [agents[0], *_VARIANTS, *agents[1:]]


def judgements_with(data: Data, column: str) -> dict[str, pd.DataFrame]:
    """The judgements that have a value in this column, of the tables that have any."""
    given = {key: table.dropna(subset=[column]) for key, table in data.judgements.items()}
    return {key: table for key, table in given.items() if len(table)}


def games_in(*tables: pd.DataFrame) -> list[str]:
    return sorted({game for table in tables if len(table) for game in table.game})


def all_games(data: Data) -> list[str]:
    return games_in(*data.judgements.values(), data.matches, data.suggestions)


def finite_games(data: Data) -> list[str]:
    return [game for game in all_games(data) if not game.startswith("inf")]


def offers_in(data: Data) -> pd.DataFrame:
    if data.draw_offers.empty:
        return pd.DataFrame()
    return offers.with_cells(data.draw_offers, data.matches)


def needed_pools(data: Data, rivals: Sequence[Agent]) -> Iterator[Games]:
    """For workers to play beforehand. A pool that is not listed is played when it is needed."""
    agents, for_payoff = line_up(rivals)
    for game in all_games(data):
        for agent in for_payoff:
            yield self_play(game, agent)
    offered = offers_in(data)
    for agent in agents:
        for ratings in judgements_with(data, "fun").values():
            games = games_in(funness.finite(ratings))
            if len(games) >= FEWEST_GAMES:
                for game in games:
                    yield from funness.pools_for(game, agent)
        yield from offers.pools_for(offered, agent)
        yield from puzzles.pools_for(data.position_answers, agent)


def needed_boards(data: Data) -> Iterator[Boards]:
    if len(data.moves):
        yield from moves.boards_before(data.moves, data.matches)
    if len(data.model_moves):
        yield from moves.boards_before(data.model_moves, data.model_matches)
    yield from puzzles.boards_for(data.position_answers)
    yield from scratchpad.boards_for(data)
    if len(data.suggestions):
        watched = data.stimuli[data.stimuli.board.isin(data.suggestions.board)]
        yield from map(watchers.board_of, watched.itertuples())
