"""Running agents and the solver on chosen games, and reading the results."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db import transaction

from games import Position
from games.models import Game
from groundwork.errors import InputError
from groundwork.jobs.models import Job
from groundwork.jobs.queue import cancel_job, queue_job
from modeling import pools, proofs
from modeling.models import Pool, Run
from modeling.simulation import COSTS, RESULTS, summarise

MAX_CHUNKS = 200_000  # days of work for a laptop
COLUMNS = ("game", "agent", *RESULTS, *COSTS, "value", "method")


@transaction.atomic
def queue_run(run: Run) -> list[Job]:
    """Queue what the run still lacks, in place of whatever it had waiting."""
    for job in run.jobs.all():
        cancel_job(job)
    wanted = (
        batch for _, pool in _pools(run) for batch in pools.missing_batches(pool, run.pool_size)
    )
    batches = list(islice(wanted, MAX_CHUNKS + 1))
    if len(batches) > MAX_CHUNKS:
        raise InputError(f"That is over {MAX_CHUNKS:,} pieces of work. Ask for a smaller pool.")
    codes = [game.code for game in run.games.all()]
    unproved = proofs.missing_proofs(codes, run.solver_seconds) if run.solver_seconds else []
    jobs = []
    if batches:
        jobs.append(queue_job(pools.JOB_KIND, f"Simulations for {run}", pools.mixed(batches)))
    if unproved:
        jobs.append(queue_job(proofs.JOB_KIND, f"Proofs for {run}", unproved))
    run.jobs.set(jobs)
    return jobs


def _pools(run: Run) -> Iterator[tuple[Game, Pool]]:
    agents = run.parsed_agents
    for game in run.games.all():
        for agent in agents:
            yield game, pools.find_pool(Position.start(game.rules), agent, agent, seed=run.seed)


def results_of(run: Run) -> Iterator[dict[str, Any]]:
    """A row for each game and agent. Its numbers are empty until its pool is complete."""
    proved = proofs.stored_proofs()
    entries = _pools(run) if run.agents else [(game, None) for game in run.games.all()]
    for game, pool in entries:
        row: dict[str, Any] = dict.fromkeys(COLUMNS) | {"game": game.code}
        proof = proved.get(game.code)
        if proof:
            row |= {"value": proof.value, "method": proof.method}
        if pool:
            row["agent"] = pool.agent
            games = pools.stored_simulations(pool, run.pool_size)
            if games:
                row |= summarise(games)
        yield row
