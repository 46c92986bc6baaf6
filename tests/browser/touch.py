"""Phones, real touch sequences, and a bad network."""

from collections import deque
from contextlib import suppress
from random import Random

from playwright.sync_api import Error

from tests.browser.pages import PHONE, button, slide

SIDEWAYS = PHONE | {"width": 844, "height": 340}

_ON_A_CONTROL = """() => {
    const boxes = [...document.querySelectorAll(".track, .board")]
        .map((control) => control.getBoundingClientRect())
        .map((box) => [box.x + 0.8 * box.width, box.y + box.height / 2]);
    return boxes.findLast(([, y]) => y > 60 && y < innerHeight - 60) ?? null;
}"""
_HIDDEN_BY = """(target) => {
    const { top, bottom } = target.getBoundingClientRect();
    return Math.round(top < 0 ? top : Math.max(0, bottom - innerHeight));
}"""


class Mouse:
    def __init__(self, page):
        self.page = page

    def hit(self, target):
        target.click()

    def press(self, name):
        self.hit(button(self.page, name))

    def click(self, cell):
        self.hit(self.page.locator(".cell").nth(cell))

    def answer(self, key, value):
        slide(self.page, key, value)


class Fingers(Mouse):
    """They scroll to all that they tap, and begin on a slider or a board whenever they can."""

    def __init__(self, page):
        super().__init__(page)
        self.device = page.context.new_cdp_session(page)

    def hit(self, target):
        self.scroll_to(target)
        target.tap()

    def press(self, name):
        if name == "Continue" and (start := self.page.evaluate(_ON_A_CONTROL)):
            self.swipe(start, across=-6, down=-50)  # even where there is nothing to scroll to
        super().press(name)

    def answer(self, key, value):
        self.scroll_to(self.page.locator(f"input[name='{key}']"))
        slide(self.page, key, value, by="tap")

    def scroll_to(self, target):
        target.wait_for()
        width, height = self.page.viewport_size["width"], self.page.viewport_size["height"]
        for _ in range(30):
            if not (hidden_by := target.evaluate(_HIDDEN_BY)):
                return
            way = 1 if hidden_by < 0 else -1
            start = self.page.evaluate(_ON_A_CONTROL) or [width / 3, height * (0.5 - 0.4 * way)]
            room = height - start[1] if way == 1 else start[1]
            self.swipe(start, across=-6, down=way * min(room - 5, abs(hidden_by) + 80))
        raise AssertionError(f"No scroll reaches {target}")

    def swipe(self, start, across=0, down=0):
        x, y = start
        self.touch("touchStart", x, y)
        for share in (0.1, 0.5, 1):
            self.touch("touchMove", x + share * across, y + share * down)
        self.page.wait_for_timeout(80)  # a finger that rests before it lifts starts no fling
        self.device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def touch(self, kind, x, y):
        points = [{"x": x, "y": y}]
        self.device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


class BadNetwork:
    """Delays all that a page sends, drops some of it, and loses some replies."""

    def __init__(self, page, seed):
        self.page, self.rng = page, Random(seed)
        self.fates, self.faults = deque(), set()
        page.route("**/api/**", self._carry)
        page.route_web_socket("**/live/", self._connect)

    def _next_fate(self):
        """Dealt from a shuffled pack, so that any run of ten has both faults."""
        if not self.fates:
            self.fates.extend(self.rng.sample(["dropped", "unanswered", *["sound"] * 8], 10))
        fate = self.fates.popleft()
        self.faults |= {fate} - {"sound"}
        return fate

    def _delay(self):
        self.page.wait_for_timeout(self.rng.uniform(20, 200))

    def _carry(self, route):
        with suppress(Error):  # the page has been reloaded or closed meanwhile
            fate = self._next_fate()
            self._delay()
            if fate == "unanswered":
                route.fetch()
            route.continue_() if fate == "sound" else route.abort()

    def _connect(self, socket):
        """A socket keeps its order, and loses a message only by breaking."""
        server, on_the_way = socket.connect_to_server(), deque()

        def carry(message):
            on_the_way.append(message)
            with suppress(Error):
                self._delay()
                if not on_the_way:
                    return
                fate = self._next_fate()
                if fate != "dropped":
                    server.send(on_the_way.popleft())
                if fate != "sound":
                    on_the_way.clear()
                    socket.close()
                    server.close()

        socket.on_message(carry)
