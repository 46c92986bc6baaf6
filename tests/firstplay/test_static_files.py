import asyncio

from django.conf import settings

from firstplay.serving.static_files import serving_static_files


def test_a_static_file_is_sent_whole_in_part_or_not_again():
    passed_on = []

    async def django(scope, receive, send):
        passed_on.append(scope["path"])

    application = serving_static_files(django)

    def get(path, *headers):
        sent = []

        async def send(message):
            sent.append(message)

        asyncio.run(application({"method": "GET", "path": path, "headers": headers}, None, send))
        return sent and (sent[0]["status"], dict(sent[0]["headers"]), sent[1]["body"])

    content = (settings.ASSETS / "static/lib/dom.js").read_bytes()
    status, headers, body = get("/static/lib/dom.js")
    assert (status, body, headers[b"X-Content-Type-Options"]) == (200, content, b"nosniff")
    assert get("/static/lib/dom.js", (b"if-none-match", headers[b"ETag"]))[::2] == (304, b"")
    assert get("/static/lib/dom.js", (b"range", b"bytes=2-5"))[::2] == (206, content[2:6])
    assert not get("/static/../manage.py")
    assert passed_on == ["/static/../manage.py"]
