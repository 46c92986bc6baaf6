"""Predictions for the analyses from the database, and jobs for those that it lacks."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from games import parse_code
from groundwork.jobs.models import Job
from groundwork.jobs.queue import queue_job
from modeling import Agent, HeldOutGamer, RandomGamer, Simulations, distributions, pools, proofs
from modeling.models import Pool
from modeling.statistics import suite
from modeling.statistics.data import Data
from modeling.statistics.predictions import SOLVER_SECONDS, Boards, Games, Predictions, View

_QUICK_SECONDS = 0.1  # such a pool is played again sooner than it is stored and read


def _is_stored(agent: Agent) -> bool:
    """Random's views cost nothing, and a held-out fit lasts for one report."""
    return not isinstance(agent, RandomGamer | HeldOutGamer)


def _is_quick(games: Games) -> bool:
    rules = parse_code(games.game)
    agents = filter(_is_stored, (games.agent, games.opponent))
    return all(games.n * agent.effort(rules) < _QUICK_SECONDS for agent in agents)


class StoredPredictions(Predictions):
    def _simulate(self, games: Games) -> Simulations:
        if not _is_quick(games):
            stored = pools.stored_simulations(self._find(games), games.n)
            if stored:
                return stored
        return super()._simulate(games)

    def _find(self, games: Games) -> Pool:
        return pools.find_pool(games.start, games.agent, games.opponent, seed=self.seed)

    def views(self, boards: Boards, agent: Agent) -> Sequence[View]:
        if not _is_stored(agent):
            return super().views(boards, agent)
        return distributions.find_distributions(boards.positions, agent, seed=self.seed)

    def values(self, games: Sequence[str]) -> dict[str, int]:
        stored = proofs.stored_proofs()
        values = {game: stored[game].value for game in games if game in stored}
        return {game: value for game, value in values.items() if value is not None}

    def queue_missing(self, data: Data, rivals: Sequence[Agent]) -> list[Job]:
        unproved = proofs.missing_proofs(suite.finite_games(data), SOLVER_SECONDS)
        work: list[tuple[str, str, list[Any]]] = [
            (pools.JOB_KIND, "Simulations", self._missing_batches(data, rivals)),
            (distributions.JOB_KIND, "Move predictions", self._missing_views(data, rivals)),
            (proofs.JOB_KIND, "Proofs", unproved),
        ]
        with transaction.atomic():
            return [
                queue_job(kind, f"{title} for a report", chunks)
                for kind, title, chunks in work
                if chunks
            ]

    def _missing_batches(self, data: Data, rivals: Sequence[Agent]) -> list[dict[str, int]]:
        batches: list[dict[str, int]] = []
        for games in dict.fromkeys(suite.needed_pools(data, rivals)):
            if not _is_quick(games):
                batches += pools.missing_batches(self._find(games), games.n)
        return pools.mixed(batches)

    def _missing_views(self, data: Data, rivals: Sequence[Agent]) -> list[dict[str, Any]]:
        agents, _ = suite.line_up(rivals)
        chunks = []
        for boards in suite.needed_boards(data):
            match = {"game": boards.game, "moves": boards.cells, "pieces": boards.pieces}
            positions = boards.positions
            for agent in filter(_is_stored, agents):
                if distributions.missing_of(positions, agent, seed=self.seed):
                    chunks.append(match | {"agent": str(agent), "seed": self.seed})
        return chunks
