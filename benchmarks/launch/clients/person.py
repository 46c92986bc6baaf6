"""A participant of Firstplay, in any kind of study: participant/entry.js and study.js."""

import asyncio
import json
import re
import secrets
from collections.abc import Callable
from typing import Any

from benchmarks.launch.clients import answers
from benchmarks.launch.clients.browser import Page, Refusal
from benchmarks.launch.clients.live import Connection
from benchmarks.launch.clients.log import Failure, Json, Log
from benchmarks.launch.clients.outbox import Outbox
from benchmarks.launch.clients.visitor import Pace, Visitor
from benchmarks.launch.servers import Server

_PAGE_DATA = re.compile(r'<script id="page-data"[^>]*>(.*?)</script>', re.DOTALL)


class Person(Visitor):
    def __init__(self, server: Server, link: str, pace: Pace, log: Log) -> None:
        super().__init__(server, link, pace, log)
        self.token = ""
        self.step: Json = {}  # on their screen; empty before the first, and after the last
        self._version = -1
        self._live: Connection | None = None
        self._is_catching_up = False
        self._changed = asyncio.Event()

    async def join(self) -> str:
        """Open the link and consent. Return the path of their own page."""
        entry = _data_of(await self.browser.open("entry page", self.link))
        if "digest" not in entry:
            raise Failure("The entry page turned them away.")
        ticks = dict.fromkeys(("adult", "read", "agree"), True)
        consent = {"key": secrets.token_hex(16), "tokens": [], "digest": entry["digest"], **ticks}
        reply = await self.browser.request("join", f"{entry['api']}join/", consent)
        if "path" not in reply:
            raise Failure("They were turned away after consenting.")
        return str(reply["path"])

    async def enter(self) -> None:
        self._arrived_at = self.log.clock()
        path = await self.join()
        self.token = path.split("/")[2]
        page = _data_of(await self.browser.open("study page", path))
        await self.browser.load([block["script"] for block in page.get("blocks", {}).values()])
        self._api = page["api"]
        self._outbox = Outbox(self, self._api)
        self._draw(await self.browser.request("snapshot", self._api))

    async def go_on(self) -> None:
        while self.step:
            step = self.step
            if step["name"] == "lobby":
                await self._wait_in_the_lobby(step)
                continue
            if step["name"] == "play":
                await self._play(step)
            if self._is_at(step):
                await self._answer(step)
        self.log.counts["finished"] += 1

    def _draw(self, snapshot: Json) -> None:
        if snapshot["version"] >= self._version:
            self._version = snapshot["version"]
            self.step = snapshot["step"] or {}
            self._changed.set()

    def _is_at(self, step: Json) -> bool:
        return all(self.step.get(key) == step[key] for key in ("number", "name"))

    async def _until(self, condition: Callable[[], Any]) -> None:
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    async def _answer(self, step: Json) -> None:
        answer = answers.answer_to(step, self.server.quiz_answers, self.random)
        response_ms = self.random.randint(1000, 60_000)
        await self.pause(self.pace.step / 2)
        for path, event in answers.events_on(step, answer, self.pace.pieces):
            self._outbox.log(path, event | {"step": step["number"], "elapsed_ms": response_ms})
        await self.pause(self.pace.step / 2)
        await asyncio.sleep(step["wait_ms"] / 1000)
        if not self._is_at(step):  # their partner has left
            return
        if self._live:
            self._live.note_use()
        body = {"answer": answer, "response_ms": response_ms, "timed_out": False}
        self._draw(await self._outbox.send("step", f"steps/{step['number']}/", body))
        self._keep_receipts(step, answer, response_ms)

    def _keep_receipts(self, step: Json, answer: Json, response_ms: int) -> None:
        receipts = self.log.receipts
        place = (self.token, step["number"])
        receipts["steps"].add((*place, response_ms))
        if step["name"] == "rate":
            receipts["judgements"].add((*place, answer["win"], answer["draw"]))
        if step["name"] == "suggest":
            receipts["suggestions"].add(place)
        if step["name"] == "create":
            receipts["games"].add((self.token, answer["rules"]))
        for question in step.get("questions", []):
            receipts["survey"].add((self.token, question["key"], str(answer[question["key"]])))

    async def _wait_in_the_lobby(self, step: Json) -> None:
        way = self.log.start("way to the lobby")
        way.start = self._arrived_at + self.paused_seconds  # only what they waited for counts
        self.log.finish(way)
        self._connection()
        with self.log.timed("lobby"):
            await self._until(lambda: not self._is_at(step))

    def _connection(self) -> Connection:
        if not self._live:
            self._live = Connection(self, self._api, self._outbox, self._follow_live)
        return self._live

    def _follow_live(self) -> None:
        live = self._connection()
        self._changed.set()
        self._note_moves_seen(live.match)
        if live.status["page_version"] > self._version and not self._is_catching_up:
            self._is_catching_up = True
            self.meanwhile(self._catch_up())

    async def _catch_up(self) -> None:
        await self._outbox.flush()
        self._draw(await self.browser.request("snapshot", self._api))
        self._is_catching_up = False
        self._follow_live()

    def _note_moves_seen(self, match: Json) -> None:
        """A move's delay ends when the other player has it."""
        for number in range(1, len(match["cells"]) + 1):
            is_unseen = (match["id"], number) in self.log.unseen_moves
            if is_unseen and match["seats"][number - 1] != self.step.get("seat"):
                self.log.finish(self.log.unseen_moves.pop((match["id"], number)))

    async def _play(self, step: Json) -> None:
        live = self._connection()
        live.take({"match": step["match"]})

        def is_over() -> bool:
            return not self._is_at(step) or bool(live.match["result"])

        def is_my_turn() -> bool:
            match = live.match
            return bool(match["started"] and match["seats"][len(match["cells"])] == step["seat"])

        while True:
            await self._until(lambda: is_over() or is_my_turn())
            if is_over():
                break
            await self.pause(self.pace.move)
            if not is_over():
                await self._move(step, live)
        if live.match["result"] and step["seat"] == 1:
            self.log.counts["whole matches"] += 1

    async def _move(self, step: Json, live: Connection) -> None:
        match = live.match
        number = len(match["cells"]) + 1
        cell = self.random.choice(answers.empty_cells(step, match["cells"]))
        move = {"match": match["id"], "number": number, "cell": cell}
        self.log.unseen_moves[match["id"], number] = self.log.start("move")
        live.note_use()
        try:
            await live.act({"type": "move", "response_ms": 1000, **move})
        except Refusal:  # as a repeat is, when only the reply to the first sending was lost
            await live.refresh()
            if live.match["cells"][number - 1 : number] != [cell]:
                raise
        self.log.receipts["moves"].add(tuple(move.values()))
        await self._until(lambda: len(live.match["cells"]) >= number or live.match["result"])


def _data_of(page: Page) -> Json:
    found = _PAGE_DATA.search(page.html)
    if not found:
        raise Failure("A page came without its data.")
    data: Json = json.loads(found[1])
    return data
