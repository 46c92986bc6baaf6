import re

import pytest
from playwright.sync_api import expect

from games.models import GameSet
from tests.browser.pages import button, inspect_both, link, log_in, pieces
from tests.support.ratings import rated_study


@pytest.mark.slow
def test_exploring_playing_browsing_and_searching(new_page, researcher, make_study, run_jobs):
    rated_study(make_study, run_jobs)
    page = log_in(new_page(), researcher)
    link(page, "Explore a game").click()
    cells, facts = page.locator("#board .cell"), page.locator("#facts")
    expect(cells).to_have_count(9)
    expect(facts).to_contain_text("pilot: payoff 0.40")
    button(page, "Try for 3 s").click()
    expect(facts).to_contain_text("A draw, proved by", timeout=90_000)

    page.get_by_label("Code").fill("4x40, 3")
    expect(page.get_by_role("alert")).to_contain_text("from 1 to 25")
    page.get_by_label("Code").fill("4 x 4 3")
    expect(cells).to_have_count(16)
    for count, cell in enumerate((5, 6), 1):
        cells.nth(cell).click()
        expect(page.locator("#board .cell:not([data-piece=''])")).to_have_count(count)
    expect(cells.nth(9)).to_have_attribute("data-text", "29")
    page.get_by_label("Cells show").select_option("connect")
    expect(cells.nth(9)).to_have_attribute("data-text", "4.0")
    page.reload()
    expect(cells.nth(9)).to_have_attribute("data-text", "4.0")
    assert pieces(page) == {5: "blue", 6: "red"}
    expect(facts).to_contain_text("Predicted fun: ")
    inspect_both(page, "explorer")

    page.get_by_label("Columns").fill("6")
    expect(page).to_have_url(re.compile(r"game=4x6%2C\+3&show=connect$"))
    page.get_by_label("Agent").fill("expert:iterations=20")
    page.get_by_label("Agent").press("Enter")
    expect(facts).to_contain_text("self-play by expert:iterations=20", timeout=90_000)
    page.get_by_label("It plays").select_option("2")
    cells.nth(0).click()
    expect(page.locator("#board .cell[data-piece=red]")).to_have_count(1)
    button(page, "Undo").click()
    expect(page.locator("#board .cell[data-piece='']")).to_have_count(24)

    link(page, "Browse").click()
    page.get_by_label("Set", exact=True).select_option("Watch set 2")
    button(page, "Show").click()
    link(page, "Length").click()
    expect(page.locator("#content tbody th").last).to_have_text("3x3, 3 L")
    inspect_both(page, "explorer-browse")

    link(page, "Search the rules").click()
    page.get_by_label("Title").fill("Most fun")
    page.get_by_label("Rank by").select_option("funness")
    for name, value in {
        "Rows": "4-6",
        "Columns": "4-6",
        "Games:": "60",
        "Games wanted": "5",
    }.items():
        page.get_by_label(name).fill(value)
    inspect_both(page, "search-add")
    button(page, "Save").click()
    expect(button(page, "Save the top 5 as a set")).to_be_visible(timeout=90_000)
    inspect_both(page, "search")
    best = page.locator("#content tbody th").first.inner_text()
    button(page, "Save the top 5 as a set").click()
    expect(page.locator(".gallery svg")).to_have_count(5)
    assert GameSet.objects.get(name="Most fun").games.filter(code=best).exists()
