"""Stores who has a socket in this process."""

from collections.abc import Collection

from experiments.tasks.play import presence
from experiments.tasks.play.sockets.threads import Threads


class Attendance:
    """Its one thread keeps arrivals and departures in order, and no read waits for its writes."""

    def __init__(self, present: Collection[int]) -> None:
        self._present = present
        self._thread = Threads("attendance")
        self._arrived: set[int] = set()

    async def note_arrival(self, player: int) -> None:
        self._arrived.add(player)
        await self._thread.run(self._store_arrivals)

    async def note_departure(self, player: int) -> None:
        await self._thread.run(self._store_departure, player)

    async def note_everybody(self) -> None:
        if self._present:
            await self._thread.run(lambda: presence.mark_seen(list(self._present)))

    def _store_arrivals(self) -> None:
        """All who have come while this waited for its turn, so that a crowd shares one write."""
        arrived = [self._arrived.pop() for _ in range(len(self._arrived))]
        if arrived:
            presence.mark_seen(arrived)

    def _store_departure(self, player: int) -> None:
        if player not in self._present:  # they may be back already
            presence.mark_gone(player)
