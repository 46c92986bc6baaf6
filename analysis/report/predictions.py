"""Predictions for the analyses from the database, and jobs for those that it lacks."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from games import parse_code
from groundwork.jobs.models import Job
from groundwork.jobs.queue import draft_job, start_job
from modeling import Agent, HeldOutGamer, RandomGamer, Simulations, distributions, pools, proofs
from modeling.models import Pool
from modeling.solver import REPORT_POSITIONS
from modeling.statistics import needs
from modeling.statistics.data import Data
from modeling.statistics.predictions import Boards, Games, Predictions, View

_QUICK_SECONDS = 0.1  # such a pool is played again sooner than it is stored and read


def _is_stored(agent: Agent) -> bool:
    """Random's views cost nothing, and a held-out fit lasts for one report."""
    return not isinstance(agent, RandomGamer | HeldOutGamer)


def _is_quick(games: Games) -> bool:
    """No agent that searches is quick, however small the board."""
    rules = parse_code(games.game)
    agents = filter(_is_stored, (games.agent, games.opponent))
    return all(
        not agent.stochastic and games.n * agent.effort(rules) < _QUICK_SECONDS for agent in agents
    )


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
        stored = distributions.stored_views(self._keys(boards, agent))
        return stored or distributions.find_distributions(boards.positions, agent, seed=self.seed)

    def _keys(self, boards: Boards, agent: Agent) -> list[str]:
        return distributions.keys_in_match(*boards, agent, seed=self.seed)

    def values(self, games: Sequence[str]) -> dict[str, int]:
        """A stored proof only saves time: one that took more than the budget does not count."""
        known = proofs.values_within(REPORT_POSITIONS)
        known.update(super().values([game for game in games if game not in known]))
        values = {game: known.get(game) for game in games}
        return {game: value for game, value in values.items() if value is not None}

    def queue_missing(self, data: Data, rivals: Sequence[Agent]) -> list[Job]:
        unproved = proofs.missing_within(needs.finite_games(data), REPORT_POSITIONS)
        work: list[tuple[str, str, list[Any]]] = [
            (pools.JOB_KIND, "Simulations", self._missing_batches(data, rivals)),
            (distributions.JOB_KIND, "Move predictions", self._missing_views(data, rivals)),
            (proofs.JOB_KIND, "Proofs", unproved),
        ]
        drafts = [
            draft_job(kind, f"{title} for a report", chunks)
            for kind, title, chunks in work
            if chunks
        ]
        with transaction.atomic():
            return [start_job(draft) for draft in drafts]

    def _missing_batches(self, data: Data, rivals: Sequence[Agent]) -> list[dict[str, Any]]:
        needed = dict.fromkeys(needs.needed_pools(data, rivals))
        slow = [games for games in needed if not _is_quick(games)]
        players = [(games.start, games.agent, games.opponent) for games in slow]
        found = list(pools.find_pools(players, seed=self.seed))
        sizes = [games.n for games in slow]
        batches = list(pools.all_missing_batches(zip(found, sizes, strict=True)))
        return list(pools.as_chunks(pools.mixed(batches), found))

    def _missing_views(self, data: Data, rivals: Sequence[Agent]) -> list[dict[str, Any]]:
        agents, _ = needs.line_up(rivals)
        needed = [
            (boards, agent, self._keys(boards, agent))
            for boards in needs.needed_boards(data)
            for agent in filter(_is_stored, agents)
        ]
        missing = distributions.missing_keys(key for _, _, keys in needed for key in keys)
        chunks = []
        for boards, agent, keys in needed:
            if missing.intersection(keys):
                match = {"game": boards.game, "moves": boards.cells, "pieces": boards.pieces}
                chunks.append(match | {"agent": str(agent), "seed": self.seed})
        return chunks
