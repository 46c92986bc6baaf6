"""A rater of oTree, in the apps of the folder `otree`."""

import json
import re
from html import unescape
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from benchmarks.launch.clients import answers
from benchmarks.launch.clients.browser import Page
from benchmarks.launch.clients.log import Failure, Json
from benchmarks.launch.clients.visitor import Visitor
from benchmarks.launch.servers import Server

_FIELD = re.compile(r'<(?:input|textarea)\b[^>]*\bname="(\w+)"')
_SOCKET = re.compile(r'data-socket-url="([^"]+)"')
_ROUND = re.compile(r"Game (\d+) of")
_WRITTEN = ("board_size", "rules", "strategy", "use_of_scratchpad")


async def ask_otree(server: Server, path: str, **body: object) -> Any:
    async with aiohttp.request("POST", f"{server.url}/api/{path}", json=body) as response:
        return await response.json(content_type=None)


async def create_session(server: Server, config: str, people: int) -> Json:
    """oTree lays out everybody's rows beforehand."""
    created = await ask_otree(
        server, "sessions", session_config_name=config, num_participants=people
    )
    return {"code": created["code"], "link": urlsplit(created["session_wide_url"]).path}


class OTreeRater(Visitor):
    async def enter(self) -> None:
        self._page = await self.browser.open("entry page", self.link)
        await self._submit("join")

    async def go_on(self) -> None:
        """Each page holds a socket, by which the experimenter can move people on."""
        while "/Exit/" not in self._page.path:
            path = unescape(_SOCKET.findall(self._page.html)[0])
            try:
                async with self.browser.session.ws_connect(path):
                    await self.pause(self.pace.step)
            except aiohttp.ClientError:  # the page works without it
                self.log.counts["unanswered"] += 1
            await self._submit("step")
        self.log.counts["finished"] += 1

    async def _submit(self, kind: str) -> None:
        page = self._page
        form = self._form()
        self._page = await self.browser.open(kind, page.path, form)
        if self._page.path == page.path:
            raise Failure(f"oTree refused the form of {page.path}.")
        self._keep_receipts(page, form)

    def _form(self) -> Json:
        form: Json = {"next": ""}  # a page without fields is submitted too
        for name in _FIELD.findall(self._page.html):
            if name == "scratchpad":
                events = answers.scratchpad_events({"rows": 5, "cols": 5}, self.pace.pieces)
                form[name] = json.dumps(list(events))
            elif name in _WRITTEN:
                form[name] = answers.WORDS
            elif name.startswith(("tick_", "quiz_")):
                form[name] = 1
            else:
                form[name] = self.random.randint(0, 100)
        return form

    def _keep_receipts(self, page: Page, form: Json) -> None:
        found = _ROUND.search(page.html)
        if not found:
            return
        place = (page.path.split("/")[2], int(found[1]))
        if "scratchpad" in form:
            self.log.receipts["events"].add((*place, form["scratchpad"]))
        else:
            self.log.receipts["judgements"].add((*place, form["win"], form["draw"]))
