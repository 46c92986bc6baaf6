"""A chat API on loopback, which answers as a test tells it to."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler

from tests.support.loopback import LoopbackServer

ANSWER = '{"win": 75, "draw": 20, "fun": 40}'


def completion(text, finish_reason="stop", **message):
    choice = {"message": {"role": "assistant", "content": text, **message}}
    return json.dumps({"choices": [choice | {"finish_reason": finish_reason}]})


def responds(body, status=200, **headers):
    def respond(handler):
        content = body if isinstance(body, bytes) else body.encode()
        handler.send_response(status)
        for name, value in ({"Content_Length": len(content)} | headers).items():
            handler.send_header(name.replace("_", "-"), str(value))
        handler.end_headers()
        handler.wfile.write(content)

    return respond


def says(text, **options):
    return responds(completion(text, **options))


def fails(status, message="No.", **headers):
    return responds(json.dumps({"error": {"message": message}}), status, **headers)


def stalls(handler):
    handler.server.closing.wait(60)


def trickles(handler):
    responds("", Content_Length=10_000)(handler)
    while not handler.server.closing.wait(0.02):
        handler.wfile.write(b" ")


def hangs_up(handler):
    handler.close_connection = True


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        server = self.server
        server.requests.append((self.path, self.headers.get("Authorization"), body))
        respond = server.script.pop(0) if server.script else server.usually
        with suppress(ConnectionError):
            respond(self)

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


class ChatServer(LoopbackServer):
    """It goes through its `script`, and then answers as it `usually` does."""

    def __init__(self):
        super().__init__(_Handler, "/v1")
        self.script = []
        self.usually = says(ANSWER)

    @property
    def prompts(self):
        return [body["messages"][0]["content"] for _, _, body in self.requests]
