"""A person with a mouse and a keyboard, in a browser that Selenium drives."""

import os

from selenium.webdriver import ActionChains
from selenium.webdriver.common.actions.action_builder import ActionBuilder

from tests.support.services import wait_until

# The elements that match a selector, are drawn, and hold a text.
_FIND = """
const [selector, text] = arguments;
const found = [...document.querySelectorAll(selector)].filter(
  (element) => element.getClientRects().length && element.textContent.includes(text));
"""
# Where to press one of them, once a press there would reach it. A slider's thumb is 28 px wide.
_AIM = """
const [, , index, share] = arguments;
const target = found[index];
if (!target || target.matches(":disabled, [aria-disabled=true]")) return null;
target.scrollIntoView({ block: "center", behavior: "instant" });
const box = target.getBoundingClientRect();
const point = [box.left + 14 + (box.width - 28) * share, box.top + box.height / 2].map(Math.round);
return target.contains(document.elementFromPoint(...point)) ? point : null;
"""
_TWO_FRAMES = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
# A driver hears of no errors, so the page notes them where they outlast a reload.
_NOTE_PROBLEMS = """
window.noteProblem ??= (event) =>
  (sessionStorage.problems = `${event.type}: ${event.message ?? event.reason ?? event.blockedURI}`);
for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"]) {
  addEventListener(kind, window.noteProblem);
}
"""


class Visitor:
    def __init__(self, driver):
        self.driver = driver

    def _wait_for(self, script, *arguments):
        script = _NOTE_PROBLEMS + _FIND + script
        try:
            return wait_until(lambda: self.driver.execute_script(script, *arguments))
        except AssertionError:
            shown = self.driver.execute_script("return document.body.innerText")
            raise AssertionError(f"{self.driver.name} lacks {arguments} in:\n{shown}") from None

    def sees(self, selector, text=""):
        self._wait_for("return found.length", selector, text)

    def shows(self, selector, text):
        """Whether the page has it at this moment."""
        return self.driver.execute_script(_FIND + "return found.length > 0", selector, text)

    def click(self, selector, text="", index=0, share=0.5):
        point = self._wait_for(_AIM, selector, text, index, share)
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(*point).click()
        actions.perform()

    def press(self, name):
        self.click("button", name)

    def slide(self, key, value):
        self.click(f".track:has([name='{key}'])", share=value / 100)
        self.sees(f".slider:has([name='{key}']) .reading", str(value))

    def type(self, selector, text):
        self.click(selector)
        ActionChains(self.driver).send_keys(text).perform()
        # Firefox scrolls to the caret in a later frame, which would move the next click's target.
        self.driver.execute_async_script(_TWO_FRAMES)

    def each(self, selector, attribute):
        script = "return found.map((element) => element.getAttribute(arguments[2]))"
        return self.driver.execute_script(_FIND + script, selector, "", attribute)

    def inspect(self, name):
        """Check the page's width and errors; with FIRSTPLAY_TEST_SCREENSHOTS, keep a picture."""
        if folder := os.environ.get("FIRSTPLAY_TEST_SCREENSHOTS"):
            self.driver.save_screenshot(f"{folder}/{name}-{self.driver.name}.png")
        fits = "return document.documentElement.scrollWidth <= innerWidth"
        assert self.driver.execute_script(fits), f"{name} scrolls sideways"
        assert self.driver.execute_script("return sessionStorage.problems") is None
