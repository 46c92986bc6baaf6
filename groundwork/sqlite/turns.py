import threading
from collections import deque


class Turns:
    """A lock that serves threads in the order in which they came, as `threading.Lock` need not."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._line: deque[threading.Event] = deque()  # whoever is first has the turn

    def join(self) -> threading.Event:
        """The ticket is set when its turn has come. It must be handed in, whether or not it was."""
        ticket = threading.Event()
        with self._guard:
            self._line.append(ticket)
            self._line[0].set()
        return ticket

    def leave(self, ticket: threading.Event) -> None:
        with self._guard:
            self._line.remove(ticket)
            if self._line:
                self._line[0].set()
