from celery import shared_task
from celery.signals import worker_process_init

from groundwork.jobs.chunks import run_next_chunk
from groundwork.jobs.worker import attempt
from groundwork.processes import lower_priority


@worker_process_init.connect
def _let_web_processes_go_first(**_: object) -> None:
    """The worker's main process keeps its priority, so that it answers health checks."""
    lower_priority()


@shared_task(name="firstplay.work")
def work() -> None:
    # One chunk a message, so that a worker can shut down between any two.
    if attempt(run_next_chunk):
        work.delay()
