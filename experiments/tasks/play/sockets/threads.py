import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.db import Error, connection

from groundwork.sqlite.turns import always_go_first

Result = TypeVar("Result")


class Threads:
    """Threads for one kind of database work, so that no other kind can make it wait.

    Each keeps its connection. Channels' own thread takes and tests one for every message.
    """

    def __init__(self, name: str, count: int = 1) -> None:
        self._executor = ThreadPoolExecutor(count, f"firstplay-{name}", always_go_first)

    async def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._executor, _reconnecting, function, *arguments)


def _reconnecting(function: Callable[..., Result], *arguments: Any) -> Result:
    try:
        return function(*arguments)
    except Error:
        connection.close()  # the database may have restarted
        raise
