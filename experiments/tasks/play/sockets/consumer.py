import time
from contextlib import suppress
from typing import Any

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.utils.translation import gettext

from experiments.blocks.task import Json
from experiments.participation.web.limits import status_of
from experiments.participation.web.parsers import parse_json
from experiments.tasks.play.actions import MAX_MESSAGE_BYTES, find_player, perform
from experiments.tasks.play.snapshots import live_snapshot
from experiments.tasks.play.sockets.hub import Hub
from groundwork.errors import InputError, TooOften
from groundwork.languages.catalogues import speaking
from groundwork.languages.formats import ENGLISH

MESSAGES_A_SECOND = 20
MAX_SOCKETS_A_PLAYER = 5
SHUT_OUT = 4404  # a close code


def _player_and_language(token: str) -> tuple[int, str]:
    player = find_player(token)
    return player.pk, player.participant.study.language


class PlayConsumer(AsyncJsonWebsocketConsumer):  # type: ignore[misc]  # Channels has no types
    """A player's socket. It hears only of that player, and names no match to listen to."""

    channel_layer_alias = None  # the hub listens for all of them

    def __init__(self, *, hub: Hub) -> None:
        super().__init__()
        self.hub = hub
        self.player = 0
        self.language = ENGLISH
        self.status_version = -1
        self.match_version = (0, 0)
        self._allowance = float(MESSAGES_A_SECOND)
        self._counted_at = time.monotonic()

    async def __call__(self, *connection: Any) -> None:
        try:
            await super().__call__(*connection)
        finally:  # an error must not leave the player looking connected
            if self.player and self.hub.remove(self.player, self):
                await self.hub.attendance.note_departure(self.player)

    async def dispatch(self, message: Json) -> None:
        """As in Channels, but without a visit to its database thread before every message."""
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        self.token: str = self.scope["url_route"]["kwargs"]["token"]
        try:
            player, self.language = await self.hub.reads.run(_player_and_language, self.token)
        except InputError:
            await self.close()
            return
        await self.accept()
        if len(self.hub.sockets.get(player, ())) >= MAX_SOCKETS_A_PLAYER:
            await self.close(1013, "Too many tabs are open.")
            return
        self.player = player
        self.hub.add(player, self)  # before reading, so that no change falls in between
        await self.hub.attendance.note_arrival(player)
        await self.refresh()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        """Every message is answered: with its `id`, and a `refusal` unless it was carried out."""
        reply: Json = {"id": None}
        try:
            body = (text_data or "").encode() or bytes_data or b""
            with speaking(self.language):
                message = parse_json(body, MAX_MESSAGE_BYTES)
                if isinstance(message, dict) and type(message.get("id")) is int:
                    reply["id"] = message["id"]
                self._count_message()
            if isinstance(message, dict) and message.get("type") == "ping":
                self._note_versions(message)
            elif self.player:
                await self.hub.actions.run(self._perform, message)
        except InputError as error:
            reply["refusal"] = {"status": status_of(error), "detail": str(error)}
        await self._send(reply)

    def _perform(self, message: Any) -> None:
        with speaking(self.language):  # a thread does not inherit it
            perform(self.player, message)

    async def show(self, snapshot: Json) -> None:
        match = snapshot["match"]
        if match:
            self.match_version = max(self.match_version, (match["id"], match["version"]))
        status = snapshot.get("status")
        if status:
            self.status_version = max(self.status_version, status["version"])
        await self._send(snapshot)

    async def refresh(self) -> None:
        await self.show(await self.hub.reads.run(live_snapshot, self.player))

    async def shut_out(self) -> None:
        with suppress(OSError, RuntimeError):
            await self.close(SHUT_OUT)

    async def _send(self, content: Json) -> None:
        with suppress(OSError, RuntimeError):  # it has just closed; the browser will ask again
            await self.send_json(content)

    def _note_versions(self, ping: Json) -> None:
        """A ping says what the browser has. If that is behind, `Hub.catch_up` sends the rest."""
        match ping.get("versions"):
            case {"status": int(status), "match_id": int(match_id), "match": int(match)}:
                self.status_version = min(self.status_version, status)
                self.match_version = min(self.match_version, (max(match_id, 0), match))

    def _count_message(self) -> None:
        now = time.monotonic()
        earned = (now - self._counted_at) * MESSAGES_A_SECOND
        self._allowance = min(MESSAGES_A_SECOND, self._allowance + earned)
        self._counted_at = now
        if self._allowance < 1:
            raise TooOften(
                gettext("A socket takes at most %(most)s messages a second.")
                % {"most": MESSAGES_A_SECOND}
            )
        self._allowance -= 1
