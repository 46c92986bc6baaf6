"""A participant who goes through any study, from its consent to its exit."""

from experiments.models import Participant
from experiments.tasks.quiz.models import QuizItem
from tests.browser.pages import inspect, open_link, pieces, tick_all

SLIDER = 52  # the keyboard starts from the middle
NUMBER = 30
WORDS = "Vier in einer Reihe, 6 × 7"

_ONWARD = "form:not(:has([data-holding])) > fieldset:enabled > .onward button:enabled"
_OWN_TURN = ".state.yours"
_LOBBY = ".code[role=timer]"


class Walk:
    """It picks each second option, the first empty cell in a match, and `move` in a position."""

    def __init__(self, hands, study, move=None):
        self.hands = hands
        self.page = hands.page
        self.study = study
        self.move = move
        self.seen = []
        self.results = []

    def complete(self, query=""):
        open_link(self.page, self.study.entry_path + query, self.study.title)
        self.look("consent")
        tick_all(self.page, self.hands.hit)
        self.hands.hit(self.page.locator("button.primary"))
        self.page.wait_for_url("**/p/**")
        person = Participant.objects.get(token=self.page.url.split("/")[4])
        while person.current_step:
            self.take_a_step(person)
        self.look("exit")

    def look(self, name):
        """axe is slow, so it sees each kind of screen once."""
        if name not in self.seen:
            self.seen.append(name)
            inspect(self.page, f"{self.study.slug}-{len(self.seen):02}-{name}")

    def take_a_step(self, person):
        """Screens that go on by themselves pass meanwhile."""
        self.page.locator(f"{_ONWARD}, {_OWN_TURN}, {_LOBBY}").wait_for()
        screen = self.page.locator(".screen").element_handle()
        step = person.current_step
        name = f"{step.block.key}-{step.name}" if step.block else step.name
        if step.name == "lobby":
            self.look(name)
        else:
            self.fill_in(step, name)
            self.hands.hit(self.page.locator(_ONWARD))
        screen.wait_for_element_state("hidden")

    def fill_in(self, step, name):
        if step.name == "play":
            self.play(name)
            name += "-result"
        elif step.name == "quiz":
            self.pass_the_quiz(step.block)
        elif step.name == "position":
            self.hands.click(self.move)
        else:
            self.answer_questions()
            self.spread_clicks()
        self.look(name)

    def empty_cell(self):
        return min({*range(self.page.locator(".cell").count())} - pieces(self.page).keys())

    def play(self, name):
        while self.page.locator(_OWN_TURN).count():
            self.look(name)
            self.hands.click(self.empty_cell())
            self.page.locator(f"{_ONWARD}, {_OWN_TURN}").wait_for()
        self.results.append(self.page.locator(".state").inner_text())

    def pass_the_quiz(self, block):
        for item in QuizItem.objects.filter(block=block):
            self.hands.hit(self.page.locator(f"input[name='{item.pk}']").nth(item.answer - 1))
        tick_all(self.page, self.hands.hit)

    def answer_questions(self):
        for slider in self.page.get_by_role("slider").all():
            self.hands.answer(slider.get_attribute("name"), SLIDER)
        for option in self.page.locator("fieldset.field input[value='2']").all():
            self.hands.hit(option)
        for box in self.page.locator("textarea, input[type=text]").all():
            box.fill(str(NUMBER) if box.get_attribute("class") == "number" else WORDS)

    def spread_clicks(self):
        while self.page.locator(".clicks .cell[aria-disabled=false]").count():
            self.hands.click(self.empty_cell())
