import threading
from collections import deque

_MOST_OVERTAKINGS = 8  # or a crowd of players could keep everybody else from writing
_this_thread = threading.local()


def always_go_first() -> None:
    """For a thread whose writes are short, and are awaited by people in the middle of something."""
    _this_thread.goes_first = True


class Turns:
    """A lock that serves threads in the order in which they came, as `threading.Lock` need not."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._holder: threading.Event | None = None
        self._first: deque[threading.Event] = deque()
        self._others: deque[threading.Event] = deque()
        self._overtakings = 0  # in a row

    def join(self) -> threading.Event:
        """The ticket is set when its turn has come. It must be handed in, whether or not it was."""
        ticket = threading.Event()
        line = self._first if getattr(_this_thread, "goes_first", False) else self._others
        with self._guard:
            line.append(ticket)
            self._call_the_next()
        return ticket

    def leave(self, ticket: threading.Event) -> None:
        with self._guard:
            if ticket is self._holder:
                self._holder = None
            else:
                line = self._first if ticket in self._first else self._others
                line.remove(ticket)
            self._call_the_next()

    def _call_the_next(self) -> None:
        if self._holder or not (self._first or self._others):
            return
        if self._others and (not self._first or self._overtakings >= _MOST_OVERTAKINGS):
            self._holder = self._others.popleft()
            self._overtakings = 0
        else:
            self._holder = self._first.popleft()
            self._overtakings += bool(self._others)
        self._holder.set()
