import json
import time
from contextlib import ExitStack

import pytest
from websockets import ConnectionClosed, InvalidStatus

from experiments.tasks.play.models import Match
from tests.support.installation import Installation
from tests.support.players import Rival, arrive, begin, pair_up
from tests.support.services import free_port, is_listening, wait_until


def test_a_socket_refuses_clearly_and_hears_only_its_own_match(server, make_play):
    study = make_play()
    (match, first, second), (other, stranger, _) = (begin(pair_up(study)) for _ in range(2))
    move = {"match": match.pk, "number": 1, "cell": 4}
    with first.socket(server.url) as own, stranger.socket(server.url) as outside:
        for raw, named in [
            ("{", "not JSON"),
            (b"\xff", "not JSON"),
            ("[" * 999, "not JSON"),
            ("7", "type is one of"),
            (json.dumps({"type": "move", **move, "padding": "x" * 1000}), "1,000 bytes"),
        ]:
            own.raw.send(raw)
            assert named in own.refusal()["detail"]
        assert outside.send("move", **move)["status"] == 403
        assert own.send("move", **move) is None
        assert own.send("move", **move)["status"] == 409
        second.act("surrender", match=match.pk)  # in another process, which pushes nothing
        own.until(lambda: own.match["result"])
        assert own.match["cells"] == [4]
        assert (outside.send("ping"), outside.match["id"]) == (None, other.pk)
        assert outside.match["cells"] == []

        own.match = None  # as if the last push had been lost
        behind = {"status": own.status["version"], "match_id": match.pk, "match": 1}
        assert own.send("ping", versions=behind) is None
        own.until(lambda: own.match and own.match["result"])
        absurd = {"status": 0, "match_id": -(2**70), "match": 0}
        for versions in (None, [], {"status": "x"}, absurd):
            assert outside.send("ping", versions=versions) is None

        for _ in range(100):
            own.raw.send('{"type": "ping"}')
        refusals = [own.refusal() for _ in range(100)]
        assert {one and one["status"] for one in refusals} == {None, 429}
        time.sleep(0.2)
        assert own.send("ping") is None
        own.raw.send("x" * 100_000)
        with pytest.raises(ConnectionClosed, match="1009"):
            own.refusal()


def test_who_may_open_a_socket(server, make_play):
    study = make_play(person_param="id")
    (person,) = arrive(study, 1, id="a")
    unknown = Rival(study)
    unknown.api = "/api/p/nobody/"
    for who, origin in ((person, "https://elsewhere.example"), (unknown, None)):
        with pytest.raises(InvalidStatus, match="403"), who.socket(server.url, origin):
            pass
    with ExitStack() as tabs:
        sockets = [tabs.enter_context(person.socket(server.url)) for _ in range(5)]
        assert all(socket.receive()["status"] for socket in sockets)
        with pytest.raises(ConnectionClosed, match="Too many tabs"):
            tabs.enter_context(person.socket(server.url)).receive()
        Rival(study, id="a").enter("return", tokens=[person.token])
        for socket in sockets:
            with pytest.raises(ConnectionClosed, match="4404"):
                socket.until(lambda: False)


SERVE_WITH_A_SLOW_MODEL = """
import time
from django.core.management import call_command
from modeling import RandomGamer
RandomGamer.think = lambda *_: (open({mark!r}, "w").close(), time.sleep(300))
call_command("serve", port={port})
"""


def test_a_thinking_model_delays_nobody(transactional_db, make_play, tmp_path):
    match, first, second = begin(pair_up(make_play()))
    against = make_play(slug="m", opponents="model", opponent_agent="random", model_move_seconds=0)
    mark, port = tmp_path / "thinking", free_port()
    url = f"http://127.0.0.1:{port}"
    with Installation.on_the_test_database() as server:
        server.start("shell", "-c", SERVE_WITH_A_SLOW_MODEL.format(mark=str(mark), port=port))
        wait_until(lambda: is_listening(port))
        (alone,) = arrive(against, 1)
        with alone.socket(url) as waiting, first.socket(url) as one, second.socket(url) as other:
            wait_until(lambda: alone.step["name"] == "read")
            slow, _ = begin([alone])
            for number in (1, 2):  # refused where it is the model's turn
                waiting.send("move", match=slow.pk, number=number, cell=number)
            wait_until(mark.exists)
            assert one.send("move", match=match.pk, number=1, cell=0) is None
            other.until(lambda: other.match and other.match["cells"] == [0])
            assert waiting.send("surrender", match=slow.pk) is None
    assert Match.objects.get(pk=slow.pk).ending == "surrender"
