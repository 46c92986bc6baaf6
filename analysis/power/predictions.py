"""The agents' predictions for power. What is slow is stored, for the next run and the report."""

from analysis.report.predictions import StoredPredictions
from groundwork.jobs.running import require_active
from modeling import Simulations, pools
from modeling.statistics.predictions import Games


class StoringPredictions(StoredPredictions):
    def _simulate(self, games: Games) -> Simulations:
        if games.agent.stochastic or games.opponent.stochastic:  # these are the ones that search
            for batch in list(pools.missing_batches(self._find(games), games.n)):
                require_active()
                pools.fill_batch(**batch)
        return super()._simulate(games)
