"""The pages on which a researcher follows a study of several blocks."""

from playwright.sync_api import expect

from experiments.design.lifecycle import open_study
from tests.browser.pages import inspect_both, link, log_in
from tests.support.blocks import FOUR_BLOCKS, study_from
from tests.support.mixed import MORE_BLOCKS, TABS, pair_after_rating, simulate
from tests.support.people import Person
from tests.support.players import begin
from tests.support.services import wait_until


def test_each_page_fits_and_leads_from_block_to_block(new_page, researcher, run_jobs):
    def finish_jobs():
        run_jobs()
        wait_until(lambda: not study.jobs.exclude(status="done"))  # the server may hold a chunk

    study = study_from(FOUR_BLOCKS + MORE_BLOCKS, researcher)
    finish_jobs()
    simulate(study, 3, finish_jobs)
    page = log_in(new_page(), researcher)
    for tab, block in (("results", "after"), ("stimuli", "rewatch"), ("boards", "rewatch")):
        page.goto(f"{TABS}{tab}/")
        link(page, block).click()
        chosen = page.get_by_role("navigation", name="Blocks").locator("[aria-current]")
        expect(chosen).to_have_text(block)
        inspect_both(page, f"mixed-{tab}")
    open_study(study)
    begin(pair_after_rating(study))
    Person(study).join()
    for tab in ("monitor", "live", "exclusions"):
        page.goto(f"{TABS}{tab}/")
        inspect_both(page, f"mixed-{tab}")
    page.goto("/admin/play/match/?study=learning")
    inspect_both(page, "mixed-matches")
    page.goto(f"/admin/experiments/participant/{study.participants.first().pk}/change/")
    expect(page.get_by_role("heading", name="again: Play live finished")).to_be_visible()
    inspect_both(page, "mixed-participant")
