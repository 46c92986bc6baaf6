"""The checks of Prolific with a real web process, Redis and Celery worker."""

import pytest
from django.utils import timezone

from experiments.prolific.listings import check_soon
from tests.support.installation import Installation
from tests.support.prolific import after_acting
from tests.support.services import wait_until


@pytest.mark.slow
@pytest.mark.alone
def test_a_returned_place_is_freed_though_the_worker_is_killed_during_the_check(
    transactional_db, running, redis_url
):
    leaver = running.arrive()
    running.prolific.set_status(leaver.ids, "RETURNED")
    env = {
        "REDIS_URL": redis_url,
        "FIRSTPLAY_PROLIFIC_URL": running.prolific.url,
        "FIRSTPLAY_JOB_LEASE_SECONDS": "2",
    }
    with Installation.on_the_test_database(**env) as deployed:
        worker = deployed.start("worker", "--concurrency=1")
        running.prolific.fail("GET submissions/", after_acting(lambda act: deployed.kill(worker)))
        check_soon(running.study)
        deployed.serve()
        wait_until(lambda: worker.poll() is not None, seconds=120)
        assert leaver.row.held_until > timezone.now()

        deployed.start("worker", "--concurrency=1")
        wait_until(lambda: running.listing.counts == {"RETURNED": 1}, seconds=120)
        assert leaver.row.held_until <= timezone.now()
