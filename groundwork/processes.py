"""What a process does to be a good child, and a good neighbour."""

import gc
import multiprocessing
import os
import signal
import sys
import threading

_NICENESS = 10  # not the lowest, since others wait while this process holds a database lock
_BELOW_NORMAL_ON_WINDOWS = 0x4000


def begin_as_child() -> None:
    """End this process as soon as its parent has gone, even if the parent was killed."""
    gc.set_threshold(10_000)  # as in a command: at 700, imports spend much time in collections
    parent = multiprocessing.parent_process()
    assert parent

    def follow() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=follow, daemon=True).start()


def lower_priority() -> None:
    """Call this before starting the threads that work: on Linux, only later ones inherit it."""
    if sys.platform == "win32":
        from ctypes import c_void_p, windll

        this_process = c_void_p(-1)
        windll.kernel32.SetPriorityClass(this_process, _BELOW_NORMAL_ON_WINDOWS)
    else:
        os.nice(_NICENESS)


def unwind_on_termination() -> None:
    """By default, SIGTERM ends Python without running any `finally`."""

    def leave(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second one must not cut that short
        sys.exit()

    signal.signal(signal.SIGTERM, leave)
