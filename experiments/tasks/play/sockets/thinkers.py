"""The threads on which this process's model opponents think."""

from experiments.tasks.play import opponent
from experiments.tasks.play.capacity import THINKERS
from experiments.tasks.play.models import Match
from experiments.tasks.play.sockets.hub import Hub
from experiments.tasks.play.sockets.threads import Threads


class Thinkers:
    """Slow agents take their turns in order, and quick ones never queue behind them."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._quick = Threads("opponent")
        self._slow = Threads("slow-opponent", THINKERS)
        self._in_hand: set[int] = set()

    async def rehearse(self) -> None:
        await self._slow.run(opponent.ready_agents)

    async def wake(self) -> None:
        # A turn that ends while the matches are being read would look due again.
        in_hand = set(self._in_hand)
        for match in await self._hub.reads.run(opponent.due_matches):
            if match.pk not in in_hand:
                self._in_hand.add(match.pk)
                self._hub.start(self._think(match))

    async def _think(self, match: Match) -> None:
        try:
            if opponent.may_think_long(match):
                await self._slow.run(opponent.take_turn_alone, match.pk)
            else:
                await self._quick.run(opponent.take_turn, match.pk)
        finally:
            self._in_hand.discard(match.pk)
