from contextlib import suppress

import psutil


def children_of(server):
    """Without the small one in which multiprocessing keeps its books."""
    found = []
    for child in psutil.Process(server.pid).children():
        with suppress(psutil.Error):
            if "--multiprocessing-fork" in child.cmdline():
                found.append(child)
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
