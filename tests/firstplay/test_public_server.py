"""Firstplay behind the proxy of docker-compose.yml, with a certificate that Caddy signs itself."""

import http.client
import json
import logging
import os
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import closing
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from websockets.sync.client import connect

from firstplay.logs import Redacting
from tests.support.compose import SERVICES
from tests.support.fieldwork import ids, on_prolific
from tests.support.installation import ROOT, Installation
from tests.support.players import Rival
from tests.support.services import free_port, is_listening, wait_until


def test_https_sockets_limits_and_logs(transactional_db, make_play, tmp_path):
    if not shutil.which("caddy"):
        pytest.skip("needs Caddy, and this machine has none")
    web, proxy, study = free_port(), free_port(), on_prolific(make_play())
    person, public = Rival(study, **ids(1)).join(), f"https://localhost:{proxy}"
    local = f"admin off\nskip_install_trust\ndefault_bind 127.0.0.1\nhttp_port {free_port()}"
    config = (ROOT / "Caddyfile").read_text().replace("admin off", local).replace("15s", "1s")
    (tmp_path / "Caddyfile").write_text(config.replace("web:8000", f"127.0.0.1:{web}"))
    env = {"FIRSTPLAY_URL": f"{public}/", "FIRSTPLAY_LOG_LEVEL": "debug"}
    folders = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
    root, log = tmp_path / "caddy/pki/authorities/local/root.crt", tmp_path / "log"

    def status(url):
        try:
            return urlopen(public + url, context=trusting).status
        except HTTPError as refusal:
            return refusal.code

    with Installation.on_the_test_database(**env) as deployed, log.open("a") as logged:
        checked = deployed.run("check", "--deploy")
        assert checked.stdout.strip() == "System check identified no issues (0 silenced)."
        server = deployed.start("serve", "--port", web, stderr=logged)
        deployed.processes.append(
            subprocess.Popen(
                [word.replace("$$", "$") for word in SERVICES["proxy"]["command"]],
                cwd=tmp_path,
                env=os.environ | env | folders,
                stderr=logged,
                start_new_session=True,
            )
        )
        wait_until(lambda: is_listening(web) and "certificate obtained" in log.read_text())
        kept_alive = http.client.HTTPConnection("127.0.0.1", web)
        kept_alive.request("GET", "/health/")
        kept_alive.getresponse().read()
        idle_since = time.monotonic()
        trusting = ssl.create_default_context(cafile=root)
        page = urlopen(f"{public}/admin/login/", context=trusting)
        assert "max-age" in page.headers["Strict-Transport-Security"]
        assert "Secure" in page.headers["Set-Cookie"]
        assert status(study.entry_path + person.query) == status(person.row.path) == 200
        assert status(f"{person.api}steps/9/") == 405
        with connect(
            f"wss://localhost:{proxy}{person.api}live/", origin=public, ssl=trusting, proxy=None
        ) as live:
            assert "status" in json.loads(live.recv(30))

        assert urlopen(f"http://127.0.0.1:{web}/health/").status == 200, (
            "A silent proxy must not loop"
        )
        for framing in (
            b"Content-Length: 99999999999\r\n\r\n",
            b"Transfer-Encoding: chunked\r\n\r\nffffff\r\n" + b"x" * 10_000_001,
        ):
            with socket.create_connection(("127.0.0.1", web), timeout=30) as raw:
                raw.sendall(b"POST /admin/login/ HTTP/1.1\r\nHost: localhost\r\n" + framing)
                assert raw.recv(12) == b"HTTP/1.1 413"
        too_large = b"x" * 10_000_001
        for path, said in (
            ("/admin/upload-games/", "<p>Nothing was saved. A file can have at most 5 MB"),
            (person.api, '{"detail": "The request is over the limit of 10000000 bytes."}'),
        ):
            with closing(http.client.HTTPConnection("127.0.0.1", web)) as direct:
                direct.request("POST", path, too_large)
                assert said in direct.getresponse().read().decode()

        time.sleep(max(0, idle_since + 6 - time.monotonic()))  # uvicorn's default is 5 s
        with closing(kept_alive):
            kept_alive.request("GET", "/health/", headers={"X-Forwarded-Proto": "http"})
            assert kept_alive.getresponse().status == 301
        deployed.kill(server)
        assert status(person.row.path) == 502

    text = log.read_text()
    assert "GET '/api/p/TOKEN/steps/9/' 405" in text
    assert "connection refused" in text
    assert person.row.token not in text
    assert ids(1)["PROLIFIC_PID"] not in text


def test_a_traceback_loses_its_secrets():
    error = OSError(
        f"/p/s3cret/ /s/pilot/?PID=s3cret Token {'ab' * 32}\nDETAIL:  Key (token)=(s3cret)"
    )
    record = logging.makeLogRecord({"msg": "Failed", "exc_info": (OSError, error, None)})
    assert (
        Redacting().format(record)
        == "Failed\nOSError: /p/TOKEN/ /s/pilot/?QUERY Token TOKEN\nDETAIL: left out"
    )
