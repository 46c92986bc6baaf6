"""One person's browser: its connections, its cache, and the retries of participant/request.js."""

import asyncio
import json
import re
from dataclasses import dataclass
from ipaddress import IPv4Address
from itertools import count
from random import Random
from typing import Any
from urllib.parse import urljoin

import aiohttp

from benchmarks.launch.clients.log import Failure, Json, Log

_TIME_OUT_SECONDS = 15
_FIRST_PAUSE_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 4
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
    retry_after: float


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
        self._cache: dict[str, _Cached] = {}
        self._in_this_page: set[str] = set()

    async def close(self) -> None:
        await self.session.close()

    async def open(self, kind: str, path: str, form: Any = None) -> Page:
        """Go to a page, or submit a form, and load all that the page needs."""
        while True:
            with self.log.timed(kind):
                response, body = await self._fetch("POST" if form else "GET", path, data=form)
                wait = _retry_after(response)
                if response.status != 200 and not wait:
                    raise Failure(f"The {kind} came with status {response.status}.")
            html = body.decode()
            self._in_this_page.clear()
            await self.load(_IN_A_PAGE.findall(html))
            if not wait:
                return Page(response.url.path_qs, html)
            self.log.counts["asked to wait"] += 1
            await asyncio.sleep(wait)

    async def load(self, paths: list[str]) -> None:
        """Static files, with the modules that they import."""
        if self.skips_static_files:
            return
        with self.log.timed("static files"):
            await self._load_all(paths)

    async def request(self, kind: str, path: str, body: Json | None = None) -> Any:
        """Send it until the server answers."""
        pause = _FIRST_PAUSE_SECONDS
        with self.log.timed(kind):
            while True:
                reply = await self.attempt(path, body)
                if reply and reply.status < 400:
                    return reply.data
                if reply and reply.retry_after:
                    self.log.counts["asked to wait"] += 1
                    await asyncio.sleep(reply.retry_after)
                    continue
                if reply and (reply.status != 429 or kind == "join"):
                    raise Refusal(f"A {kind} was refused: {reply.data['detail']}")
                await asyncio.sleep(pause * self.random.uniform(0.5, 1))
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    async def attempt(self, path: str, body: Json | None = None) -> Reply | None:
        """None unless the server answered in time, and without an error of its own."""
        method = "GET" if body is None else "POST"
        try:
            async with asyncio.timeout(_TIME_OUT_SECONDS):
                response, content = await self._fetch(method, path, json=body)
        except (TimeoutError, Failure):
            self.log.counts["unanswered"] += 1
            return None
        wait = _retry_after(response)
        if response.status >= 500 and not wait:
            self.log.counts["unanswered"] += 1
            return None
        return Reply(response.status, json.loads(content), wait)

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


def _retry_after(response: aiohttp.ClientResponse) -> float:
    """The seconds for which a full server asks somebody to wait, or 0."""
    return float(response.headers.get("Retry-After", 0)) if response.status == 503 else 0
