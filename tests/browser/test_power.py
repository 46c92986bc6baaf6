from playwright.sync_api import expect

from analysis.models import Forecast
from tests.browser.pages import button, inspect_both, link, log_in
from tests.support.designs import rating

GAMES = ["3x3, 3", "3x4, 3", "4x4, 3", "4x4, 4", "3x3, 3 L", "3x3, 3 (P2 K2)"]


def test_a_researcher_finds_power_before_launch(new_page, make_blocks, researcher):
    factors = {"pace": {"slow": {}, "fast": {"rating": {"scratchpad": False}}}}
    study = make_blocks(rating(games=GAMES), factors=factors, people=20, opened=False)
    page = log_in(new_page(), researcher)
    page.goto(study.get_absolute_url())
    link(page, "Power").click()
    page.get_by_label("Contrast to find").select_option("payoff: pace slow vs fast in rating")
    page.get_by_label("Its true size").fill("0,2")
    page.get_by_label("Simulated studies of each size").fill("20")
    button(page, "Simulate").dblclick()
    found = page.get_by_text("With the planned 40 people, the chance of finding this difference")
    expect(found).to_be_visible(timeout=60_000)
    expect(page.locator("figure img")).to_have_count(4)
    assert Forecast.objects.get().options["size"] == 0.2
    inspect_both(page, "power")
