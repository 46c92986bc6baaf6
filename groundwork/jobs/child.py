"""The process that runs a server's jobs when there is no broker."""

import gc
import signal

import django

from groundwork.processes import begin_as_child, lower_priority, unwind_on_termination

_LINGER_SECONDS = 60  # starting again takes a few seconds, and one job often follows another


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then stops us
    lower_priority()
    begin_as_child()
    unwind_on_termination()
    django.setup()  # loads the models, which the import below needs
    from groundwork.jobs.worker import work_until_idle

    try:
        work_until_idle(_LINGER_SECONDS)
    finally:
        gc.freeze()  # or Python spends up to a second collecting garbage as it exits
