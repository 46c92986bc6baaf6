from celery import shared_task

from groundwork.jobs.chunks import run_next_chunk
from groundwork.jobs.worker import attempt


@shared_task(name="firstplay.work")
def work() -> None:
    # One chunk a message, so that a worker can shut down between any two.
    if attempt(run_next_chunk):
        work.delay()
