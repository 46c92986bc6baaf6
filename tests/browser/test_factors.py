"""A researcher builds a factor by clicking."""

from playwright.sync_api import expect

from tests.browser.pages import button, inspect_both, link, log_in
from tests.support.blocks import study_from

DESIGN = """
firstplay_design: 2
title: Pilot
slug: pilot
blocks:
  - {key: welcome, task: page, text: Hello}
  - {key: judge, task: rating, games: ["3x3, 3"]}
"""


def test_a_researcher_builds_a_factor(new_page, researcher):
    study = study_from(DESIGN, owner=researcher)
    page = log_in(new_page(), researcher)
    page.goto("/admin/studies/pilot/design/")
    link(page, "Add a factor").click()
    page.get_by_label("Name of the factor").fill("pace")
    page.get_by_label("Level 1", exact=True).fill("slow")
    page.get_by_label("Level 2").fill("very fast")
    button(page, "Save").click()
    expect(page.get_by_text("with no spaces")).to_be_visible()
    expect(page.get_by_label("Level 5")).to_be_hidden()
    inspect_both(page, "factor")
    page.get_by_label("Level 2").fill("fast")
    button(page, "Save").click()

    page.get_by_label("Block to change for pace fast").select_option("judge")
    button(page, "Change it for pace fast").click()
    page.get_by_label("Least seconds to think").fill("5")
    inspect_both(page, "level")
    button(page, "Save").click()
    expect(page.locator("#factors")).to_contain_text("Least seconds to think about each game: 5")
    expect(link(page, "Preview it all: fast")).to_be_visible()
    inspect_both(page, "design-with-a-factor")
    assert study.blocks.get(key="judge").overrides == {"pace": {"fast": {"think_seconds": 5}}}
