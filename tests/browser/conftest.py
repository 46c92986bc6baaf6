import os
import shutil

import pytest
from django.db import connection
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def chromium():
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    program = os.environ.get("FIRSTPLAY_TEST_CHROMIUM") or next(
        filter(None, map(shutil.which, names)), None
    )
    if not program:
        pytest.skip("needs Chromium: put it on PATH, or name it in FIRSTPLAY_TEST_CHROMIUM")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop running
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def new_page(chromium, server):
    """Opens a page in its own browser. Script errors and breaches of our policy fail a test."""
    contexts, problems = [], []

    def note_breach(said):
        if "Content Security Policy" in said.text and said.location["url"]:  # axe's have no URL
            problems.append(said.text)

    def new(width=1280, height=800, **options):
        viewport = {"width": width, "height": height}
        context = chromium.new_context(base_url=server.url, viewport=viewport, **options)
        context.on("weberror", lambda error: problems.append(error.error))
        context.on("console", note_breach)
        context.on("request", lambda sent: sent.url.startswith(server.url) or problems.append(sent))
        contexts.append(context)
        return context.new_page()

    yield new
    for context in contexts:
        context.close()
    connection.close()  # the one opened under Playwright's loop, which Django does not know of
    assert problems == []
