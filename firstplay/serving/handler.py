"""Runs each request, middleware and all, in one thread of its lane.

Django's own handler starts a thread and opens a connection for every request, however many there
are, and changes threads around each middleware.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, Any

from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.core.signals import request_finished, request_started
from django.db import connection
from django.http import HttpResponseBase, StreamingHttpResponse

from firstplay.serving.busy import MUST_WAIT
from firstplay.serving.lanes import Lane, Lanes


class Handler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self.lanes = Lanes()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # The body comes first, so that a slow sender holds no thread.
        with suppress(RequestAborted), await self.read_body(receive) as body:
            hung_up = asyncio.ensure_future(receive())
            try:
                await self._answer(scope, body, send, hung_up)
            finally:
                hung_up.cancel()

    async def _answer(
        self, scope: Any, body: IO[bytes], send: Any, hung_up: asyncio.Future[Any]
    ) -> None:
        lane = self.lanes.with_room_for(scope["path"]) or self.lanes.door
        if lane is self.lanes.door:
            scope[MUST_WAIT] = True
        # An answer is stored even if its tab has been closed, since nobody may send it again.
        is_an_answer = lane is self.lanes.participants and scope["method"] == "POST"

        def respond() -> HttpResponseBase:
            if hung_up.done() and not is_an_answer:
                raise RequestAborted
            request, refusal = self.create_request(scope, body)
            if request is None:
                assert refusal
                return refusal
            with self._connection_for(lane):
                try:
                    return self.get_response(request)
                finally:
                    request.close()

        response = await lane.run(respond)
        if isinstance(response, StreamingHttpResponse):
            response.streaming_content = self._piece_by_piece(iter(response), lane, hung_up)
        await self.send_response(response, send)

    async def _piece_by_piece(
        self, pieces: Iterator[bytes], lane: Lane, hung_up: asyncio.Future[Any]
    ) -> AsyncIterator[bytes]:
        """So that a slow download holds neither a thread nor the whole file."""
        while not hung_up.done():
            piece = await lane.run(partial(self._next_piece, pieces, lane))
            if piece is None:
                return
            yield piece
        raise RequestAborted

    def _next_piece(self, pieces: Iterator[bytes], lane: Lane) -> bytes | None:
        with self._connection_for(lane):
            return next(pieces, None)

    @contextmanager
    def _connection_for(self, lane: Lane) -> Iterator[None]:
        """Django's signals drop a broken connection, and hand one from a pool back."""
        request_started.send(sender=type(self))
        try:
            yield
        finally:
            request_finished.send(sender=type(self))
            if lane is self.lanes.researchers:
                connection.close()  # a table that was read in part would keep its old snapshot
