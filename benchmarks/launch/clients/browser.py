"""One person's browser: its connections, its cache, and the retries of participant/request.js."""

import asyncio
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address
from itertools import count
from random import Random
from typing import Any
from urllib.parse import urljoin

import aiohttp

from benchmarks.launch.clients.backoff import Backoff
from benchmarks.launch.clients.log import Failure, Json, Log

_TIME_OUT_SECONDS = 15
_WHILE_OFFLINE = Backoff(first=0.125, longest=2)
_WHILE_BUSY = Backoff(first=5, longest=15)
_LANGUAGE = {"Content-Language": "en"}
_CONNECTIONS = 6  # to one host, as in every browser
_IN_A_PAGE = re.compile(r'(?:src|href|data-script)="(/static/[^"]+)"')
_IN_A_MODULE = re.compile(r'^(?:import|export|\}) .*?"(\.[^"]+)";$', re.MULTILINE)
_ASKS_AGAIN = re.compile(r"no-cache|no-store|max-age=0")
_FIRST_ADDRESS = IPv4Address("198.18.0.1")  # of a range that is set aside for benchmarks
_NUMBERS = count()
_IMPORTS: dict[tuple[str, str], list[str]] = {}  # by server and path, so that each is parsed once


class Refusal(Failure):
    """The server has understood a request and said no."""


@dataclass(frozen=True)
class Page:
    path: str  # after any redirects
    html: str


@dataclass(frozen=True)
class Reply:
    status: int
    data: Any


@dataclass(frozen=True)
class _Cached:
    etag: str
    is_fresh: bool  # so that it is used without asking


class Browser:
    def __init__(self, url: str, log: Log) -> None:
        number = next(_NUMBERS)
        self.url = url
        self.log = log
        self.random = Random(number)
        self.session = aiohttp.ClientSession(
            url,
            connector=aiohttp.TCPConnector(limit=_CONNECTIONS, keepalive_timeout=115),
            # As a proxy would say. Arrivals are throttled by address, and each has their own.
            headers={"X-Forwarded-For": str(_FIRST_ADDRESS + number)},
            cookie_jar=aiohttp.CookieJar(unsafe=True),  # or it ignores those of an IP address
            timeout=aiohttp.ClientTimeout(),
        )
        self.skips_static_files = False
        self._times_busy = 0  # in a row
        self._cache: dict[str, _Cached] = {}
        self._in_this_page: set[str] = set()

    async def close(self) -> None:
        await self.session.close()

    async def open(self, kind: str, path: str, form: Any = None) -> Page:
        """Go to a page, or submit a form, and load all that the page needs."""
        while True:
            with self.log.timed(kind):
                response, body = await self._fetch("POST" if form else "GET", path, data=form)
                if response.status != 200 and not _asks_to_wait(response):
                    raise Failure(f"The {kind} came with status {response.status}.")
            html = body.decode()
            self._in_this_page.clear()
            await self.load(_IN_A_PAGE.findall(html))
            if response.status == 200:
                return Page(response.url.path_qs, html)
            await self._wait_for_room(path)

    async def load(self, paths: list[str]) -> None:
        """Static files, with the modules that they import."""
        if self.skips_static_files:
            return
        with self.log.timed("static files"):
            await self._load_all(paths)

    async def request(self, kind: str, path: str, body: Json | None = None) -> Any:
        """Send it until the server answers."""
        with self.log.timed(kind):
            for failures in count(1):
                reply = await self.attempt(path, body)
                if reply and reply.status < 400:
                    return reply.data
                if reply and (reply.status != 429 or kind == "join"):
                    raise Refusal(f"A {kind} was refused: {reply.data['detail']}")
                pause = self.pause_while_busy() or _WHILE_OFFLINE.seconds(failures, self.random)
                await asyncio.sleep(pause)

    def pause_while_busy(self) -> float:
        """It is 0 unless the server's last word was that it is busy."""
        return _WHILE_BUSY.seconds(self._times_busy, self.random) if self._times_busy else 0

    async def attempt(self, path: str, body: Json | None = None) -> Reply | None:
        """None unless the server answered in time, and was neither busy nor in error."""
        method = "GET" if body is None else "POST"
        with suppress(TimeoutError, Failure):
            async with asyncio.timeout(_TIME_OUT_SECONDS):
                response, content = await self._fetch(method, path, json=body, headers=_LANGUAGE)
            if _asks_to_wait(response):
                self._times_busy += 1
                self.log.counts["asked to wait"] += 1
                return None
            if response.status < 500:
                self._times_busy = 0
                return Reply(response.status, json.loads(content))
        self._times_busy = 0
        self.log.counts["unanswered"] += 1
        return None

    async def _wait_for_room(self, path: str) -> None:
        """As participant/waiting.js does."""
        for failures in count(1):
            self.log.counts["asked to wait"] += 1
            await asyncio.sleep(_WHILE_BUSY.seconds(failures, self.random))
            with suppress(Failure):
                response, _ = await self._fetch("HEAD", path)
                if response.status < 500:
                    return

    async def _load_all(self, paths: list[str]) -> None:
        new = set(paths) - self._in_this_page
        self._in_this_page |= new
        await asyncio.gather(*map(self._load, new))

    async def _load(self, path: str) -> None:
        cached = self._cache.get(path)
        if not (cached and cached.is_fresh):
            headers = {"If-None-Match": cached.etag} if cached else {}
            response, body = await self._fetch("GET", path, headers=headers)
            if response.status not in (200, 304):
                raise Failure(f"{path} came with status {response.status}.")
            asks_again = _ASKS_AGAIN.search(response.headers.get("Cache-Control", ""))
            self._cache[path] = _Cached(response.headers.get("ETag", ""), not asks_again)
            if (self.url, path) not in _IMPORTS:
                imported = _IN_A_MODULE.findall(body.decode(errors="replace"))
                _IMPORTS[self.url, path] = [urljoin(path, other) for other in imported]
        await self._load_all(_IMPORTS[self.url, path])

    async def _fetch(
        self, method: str, path: str, **options: Any
    ) -> tuple[aiohttp.ClientResponse, bytes]:
        self.log.counts["requests"] += 1
        try:
            async with self.session.request(method, path, **options) as response:
                return response, await response.read()
        except aiohttp.ClientError as error:
            raise Failure(f"The connection failed: {type(error).__name__}.") from None


def _asks_to_wait(response: aiohttp.ClientResponse) -> bool:
    return response.status == 503 and "Retry-After" in response.headers
