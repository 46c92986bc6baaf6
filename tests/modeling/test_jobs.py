import time
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from firstplay.management.base import FirstplayCommand
from games import Position, parse_code
from groundwork.jobs.chunks import MAX_ATTEMPTS, claimable, run_next_chunk
from groundwork.jobs.models import Job
from groundwork.jobs.queue import RUNNERS, cancel_job, queue_job, retry_job, time_left
from groundwork.jobs.worker import advance, work_until_idle
from modeling import IntuitiveGamer, pools, proofs, simulate
from modeling.models import Proof, Run
from tests.support.people import at_once


@pytest.fixture
def job_of(db, monkeypatch):
    def make(runner, chunks=3):
        monkeypatch.setitem(RUNNERS, "test", lambda number: runner(number))
        return queue_job("test", "A test job", [{"number": number} for number in range(chunks)])

    return make


def status(job):
    job.refresh_from_db()
    return job.status


def test_racing_workers_run_each_chunk_once(transactional_db, job_of, run_jobs):
    ran = []
    job = job_of(ran.append, chunks=40)
    at_once([run_jobs] * 6)
    assert (sorted(ran), status(job)) == (list(range(40)), "done")


def test_a_lease_holds_a_chunk_until_it_runs_out(job_of, run_jobs):
    ran = []
    job = job_of(ran.append, chunks=1)
    job.chunks.update(attempts=1, leased_until=timezone.now() + timedelta(seconds=30))
    run_jobs()
    assert (ran, status(job)) == ([], "active")
    job.chunks.update(leased_until=timezone.now() - timedelta(seconds=1))
    run_jobs()
    assert (ran, status(job)) == ([0], "done")


def test_a_slow_chunk_keeps_its_lease(transactional_db, job_of, settings):
    settings.JOB_LEASE_SECONDS = 1.5
    free = []
    job_of(lambda _: time.sleep(2) or free.append(claimable().exists()), chunks=1)
    run_next_chunk()
    assert free == [False]


def test_a_chunk_that_keeps_killing_workers_fails_its_job(job_of, run_jobs):
    job = job_of(print, chunks=1)
    job.chunks.update(attempts=MAX_ATTEMPTS, leased_until=timezone.now())
    run_jobs()
    assert (status(job), job.error) == ("failed", "After 3 attempts: the worker was lost.")


def test_a_job_whose_worker_died_after_the_last_chunk_is_finished(job_of):
    job = job_of(print)
    job.chunks.update(done=True)
    advance()
    assert status(job) == "done"


def test_an_outage_of_the_database_costs_a_chunk_no_attempt(transactional_db, job_of):
    refusals = []

    def away(execute, *query):
        if refusals:
            raise refusals.pop()
        return execute(*query)

    job = job_of(lambda _: refusals.append(OperationalError("The server has gone")), chunks=1)
    with connection.execute_wrapper(away):
        run_next_chunk()
    assert list(job.chunks.values_list("done", "attempts", "leased_until")) == [(False, 0, None)]


def test_waiting_for_work_only_reads(job_of):
    job_of(print).chunks.update(leased_until=timezone.now() + timedelta(seconds=30))
    with CaptureQueriesContext(connection) as queries:
        assert not advance()
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_a_worker_leaves_only_when_no_job_is_active(transactional_db, job_of, settings):
    settings.THREADS = 1
    job = job_of(print, chunks=1)
    job.chunks.update(leased_until=timezone.now() + timedelta(seconds=0.5))
    work_until_idle(0.1)
    assert status(job) == "done"


def test_admin_shows_a_failure_and_retries_what_is_left(job_of, run_jobs, client, researcher):
    ran = []
    broken = [1]

    def runner(number):
        if number in broken:
            raise ValueError("<b>out of luck</b>")
        ran.append(number)

    job = job_of(runner)
    run_jobs()
    client.force_login(researcher)
    assert "2 of 3" not in client.get("/admin/modeling/job/").text, "It is none of theirs"
    Run.objects.create(owner=researcher).jobs.add(job)
    listed = client.get("/admin/modeling/job/").text
    assert "2 of 3" in listed
    assert "ValueError: &lt;b&gt;out of luck" in listed
    assert "Traceback" in client.get(f"/admin/modeling/job/{job.pk}/change/").text

    broken.clear()
    for action, expected in (("retry", "active"), ("cancel", "cancelled"), ("retry", "active")):
        client.post("/admin/modeling/job/", {"action": action, "_selected_action": job.pk})
        assert status(job) == expected
    run_jobs()
    assert (ran, status(job)) == ([0, 2, 1], "done")


def test_a_cancelled_job_starts_nothing_more(job_of, run_jobs):
    ran = []
    job = job_of(ran.append)
    run_next_chunk()
    assert cancel_job(job)
    run_jobs()
    assert ran == [0]
    assert retry_job(job)
    run_jobs()
    assert ran == [0, 1, 2]
    assert not cancel_job(job)


def test_a_long_job_lets_a_new_one_go_first(job_of, run_jobs):
    ran = []
    long = job_of(ran.append, chunks=4)
    run_next_chunk()
    Job.objects.update(seconds=100)
    queue_job("test", "A short job", [{"number": "a"}, {"number": "b"}])
    run_jobs()
    assert (ran, status(long)) == ([0, "a", "b", 1, 2, 3], "done")


def test_a_long_proof_gives_way_to_a_short_job(job_of):
    ran = []
    queue_job(proofs.JOB_KIND, "A proof", [{"game": "10x10, 5", "seconds": 0.1}])
    job_of(lambda number: ran.append(Proof.objects.count()), chunks=2)
    run_next_chunk()
    assert (ran, Proof.objects.get().value) == ([0, 0], None)


def test_the_time_left_follows_the_pace(job_of, clock):
    job = job_of(lambda _: clock.advance(10), chunks=5)
    assert time_left(job) is None
    for _ in range(2):
        run_next_chunk()
    assert time_left(job) == timedelta(seconds=30)


def test_helping_threads_work_at_the_same_time(transactional_db, monkeypatch, settings):
    settings.THREADS = 3
    together = Barrier(3)
    monkeypatch.setitem(RUNNERS, pools.JOB_KIND, lambda: together.wait(20))
    job = queue_job(pools.JOB_KIND, "Three at once", [{}] * 3)
    FirstplayCommand().wait_for([job])
    assert set(job.chunks.values_list("attempts", "done")) == {(1, True)}


@pytest.fixture
def pool(db):
    start = Position.start(parse_code("5x5, 4"), [12, 6])
    return pools.find_pool(start, IntuitiveGamer(), IntuitiveGamer(), seed=5)


def test_a_pool_is_filled_in_any_order_and_extended_without_redoing_it(pool):
    pools.fill_batch(pool_id=pool.pk, start=100, stop=300)
    assert pools.stored_simulations(pool, 300) is None
    missing = list(pools.missing_batches(pool, 900))
    assert [(batch["start"], batch["stop"]) for batch in missing] == [(0, 100), (300, 900)]
    for batch in [{"pool_id": pool.pk, "start": 50, "stop": 400}, *reversed(missing), *missing]:
        pools.fill_batch(**batch)

    direct = simulate(
        Position.start(parse_code("5x5, 4"), [12, 6]), IntuitiveGamer(), n=900, seed=5
    )
    assert pools.stored_simulations(pool, 900).positions == pytest.approx(direct.positions, 0.02)
    for size in (70, 900):
        stored = pools.stored_simulations(pool, size)
        assert stored.outcomes.tolist() == direct.outcomes[:size].tolist()
        assert stored.lengths.tolist() == direct.lengths[:size].tolist()
    assert list(pools.missing_batches(pool, 900)) == []


def test_another_version_of_an_agent_never_adds_to_a_pool(pool, monkeypatch):
    monkeypatch.setattr(IntuitiveGamer, "version", 2)
    with pytest.raises(RuntimeError, match="another version"):
        pools.fill_batch(pool_id=pool.pk, start=0, stop=10)


def test_a_jobs_page_cancels_and_retries_and_a_stale_button_changes_nothing(
    job_of, paymaster, researcher
):
    job = job_of(print)
    Run.objects.create(owner=researcher).jobs.add(job)
    url = f"/admin/modeling/job/{job.pk}/change/"
    assert 'value="cancel"' in paymaster.get(url).text
    assert 'value="retry"' in paymaster.post(url, {"action": "cancel"}, follow=True).text
    assert "already cancelled" in paymaster.post(url, {"action": "cancel"}, follow=True).text
    assert status(job) == "cancelled"
    paymaster.post(url, {"action": "retry"})
    assert status(job) == "active"


def test_a_running_proof_stops_with_its_job(job_of):
    proof = queue_job(proofs.JOB_KIND, "A proof", [{"game": "10x10, 5", "seconds": 3600}])
    job_of(lambda _: cancel_job(proof), chunks=1)  # it runs in the proof's first pause
    run_next_chunk()
    assert (status(proof), Proof.objects.count()) == ("cancelled", 0)
    assert list(proof.chunks.values_list("done", "attempts")) == [(False, 0)]


def test_a_deleted_study_takes_its_work_along(study):
    job = study.jobs.get()
    study.delete()
    assert status(job) == "cancelled"
