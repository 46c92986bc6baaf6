"""Running agents and the solver on chosen games, and reading the results."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from django.db import transaction
from django.db.models import prefetch_related_objects

from games import Position
from games.models import Game
from groundwork.errors import InputError
from groundwork.jobs.models import Job
from groundwork.jobs.queue import cancel_job, draft_job, start_job
from groundwork.portions import portions
from modeling import pools, proofs
from modeling.models import Pool, Run
from modeling.simulation import COSTS, RESULTS, summarise

MAX_CHUNKS = 200_000  # days of work for a laptop
COLUMNS = ("game", "agent", *RESULTS, *COSTS, "value", "method")
_POOLS_IN_MEMORY = 100


def queue_run(run: Run) -> list[Job]:
    """Queue what the run still lacks, in place of whatever it had waiting."""
    return start_run(run, draft_run(run, list(run.games.all())))


def draft_run(run: Run, games: Sequence[Game]) -> list[Job]:
    """The long part of queueing, which needs no transaction, nor the run to be saved."""
    wanted = pools.all_missing_batches((pool, run.pool_size) for pool in _pools(run, games))
    batches = list(islice(wanted, MAX_CHUNKS + 1))
    if len(batches) > MAX_CHUNKS:
        raise InputError(f"That is over {MAX_CHUNKS:,} pieces of work. Ask for a smaller pool.")
    codes = [game.code for game in games]
    unproved = proofs.missing_proofs(codes, run.solver_seconds) if run.solver_seconds else []
    drafts = []
    if batches:
        drafts.append(draft_job(pools.JOB_KIND, f"Simulations for {run}", pools.mixed(batches)))
    if unproved:
        drafts.append(draft_job(proofs.JOB_KIND, f"Proofs for {run}", unproved))
    return drafts


@transaction.atomic
def start_run(run: Run, drafts: list[Job]) -> list[Job]:
    for job in run.jobs.all():
        cancel_job(job)
    jobs = [start_job(draft) for draft in drafts]
    run.jobs.set(jobs)
    return jobs


def _pools(run: Run, games: Sequence[Game]) -> Iterator[Pool]:
    agents = run.parsed_agents
    starts = (Position.start(game.rules) for game in games)
    wanted = ((start, agent, agent) for start in starts for agent in agents)
    return pools.find_pools(wanted, seed=run.seed)


def results_of(run: Run) -> Iterator[dict[str, Any]]:
    """A row for each game and agent. Its numbers are empty until its pool is complete."""
    proved = proofs.stored_proofs()
    games = list(run.games.all())

    def row_of(code: str) -> dict[str, Any]:
        row = dict.fromkeys(COLUMNS) | {"game": code}
        proof = proved.get(code)
        return row | {"value": proof.value, "method": proof.method} if proof else row

    if not run.agents:
        yield from (row_of(game.code) for game in games)
    for portion in portions(_pools(run, games), _POOLS_IN_MEMORY):
        prefetch_related_objects(portion, "batches")
        for pool in portion:
            row = row_of(pool.game) | {"agent": pool.agent}
            played = pools.stored_simulations(pool, run.pool_size)
            yield row | summarise(played) if played else row
