"""A researcher at work in admin."""

import asyncio
import re
from typing import Self

import aiohttp
import yaml

from benchmarks.launch.clients.browser import Browser, Page
from benchmarks.launch.clients.log import Failure, Json, Log
from benchmarks.launch.seed import RESEARCHER, many_games
from benchmarks.launch.servers import Server

_CSRF_TOKEN = re.compile(r'name="csrfmiddlewaretoken" value="(\w+)"')
_EXPORT = re.compile(r'href="([^"]+/export\.zip)"')
_COMPLAINT = re.compile(r'class="error[^>]*>(?:<li>)?([^<]+)')
_DESIGN_BYTES = 990_000  # just under the limit


class Researcher:
    """They are logged in inside an `async with`."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._browser = Browser(server.url, Log())

    async def __aenter__(self) -> Self:
        await self._submit("/admin/login/?next=/admin/", RESEARCHER)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._browser.close()

    async def look_at(self, study: str, tab: str) -> Page:
        return await self._browser.open("admin page", f"/admin/studies/{study}/{tab}/")

    async def export(self, study: str) -> None:
        """Ask for one, wait for it, and download it."""
        page = await self._submit(f"/admin/studies/{study}/data/", {})
        while not _EXPORT.search(page.html):
            await asyncio.sleep(1)
            page = await self.look_at(study, "data")
        await self._download(_EXPORT.findall(page.html)[0])

    async def large_design(self, study: str) -> bytes:
        """The study's own, with 2,000 new games and rules so wordy that it has 1 MB."""
        design = yaml.safe_load(await self._download(f"/admin/studies/{study}/design.yaml"))
        holder = next(part for part in [design, *design.get("blocks", [])] if part.get("games"))
        holder["games"] = many_games(15)
        design["rule_texts"] = dict.fromkeys(holder["games"], "")
        room = _DESIGN_BYTES - len(_dumped(design))
        words = "Take turns. " * (room // len(holder["games"]) // len("Take turns. "))
        design["rule_texts"] = dict.fromkeys(holder["games"], words.strip())
        return _dumped(design)

    async def upload_design(self, design: bytes) -> None:
        await self._submit("/admin/import-design/", {"file": design})

    async def queue_report(self, study: str) -> None:
        """Its agents are quick, so its analyses start at once."""
        fields = {"agents": "partial", "seed": "0", "outliers": "payoff"}
        await self._submit(f"/admin/studies/{study}/reports/", fields)

    async def queue_run(self, agents: list[str]) -> None:
        """On the set of many games."""
        many = self._server.installation.ask("SELECT id FROM games_gameset WHERE name = 'Many'")
        fields = {
            "title": "A busy day",
            "agents": "\n".join(agents),
            "pool_size": "20",
            "seed": "0",
            "solver_seconds": "0",
            "game_set": str(many[0][0]),
        }
        await self._submit("/admin/modeling/run/add/", fields)

    async def _submit(self, path: str, fields: Json) -> Page:
        page = await self._browser.open("admin page", path)
        form = aiohttp.FormData({"csrfmiddlewaretoken": _CSRF_TOKEN.findall(page.html)[0]})
        for name, value in fields.items():
            form.add_field(name, value, filename=name if isinstance(value, bytes) else None)
        page = await self._browser.open("admin form", path, form)
        complaints = _COMPLAINT.findall(page.html)
        if complaints:
            raise Failure(f"{path} refused a form: {complaints[0]}")
        return page

    async def _download(self, path: str) -> bytes:
        async with self._browser.session.get(path, raise_for_status=True) as response:
            return bytes(await response.read())


def _dumped(design: Json) -> bytes:
    return yaml.safe_dump(design, sort_keys=False, allow_unicode=True, width=10_000).encode()
