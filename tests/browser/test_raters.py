import pytest
from playwright.sync_api import expect

from analysis.models import StoredRater
from tests.browser.pages import button, heading, inspect_both, link, log_in
from tests.support.docs import blocks


@pytest.mark.slow
def test_importing_sharing_and_deleting_a_rater(new_page, researcher):
    def preview(content):
        file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": content.encode()}
        page.locator("input[type=file]").set_input_files(file)
        button(page, "Preview").click()

    example = blocks("raters.md", "csv")[0]
    page = log_in(new_page(), researcher)
    link(page, "Import predictions").click()
    preview(example.replace("4x9, 4", "chess"))
    expect(page.get_by_role("alert")).to_contain_text("row 4: the game is unknown")
    preview(example)
    expect(page.locator("#upload")).to_contain_text("4 samples of 2 games, from 2 models.")
    inspect_both(page, "rater-preview")

    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    for tab in (page, other_tab):
        button(tab, "Import").click()
        expect(tab.locator("#result_list tbody tr")).to_have_count(2)
    inspect_both(page, "raters")

    link(page, "my-model").click()
    heading(page, "my-model")
    button(page, "Share with all researchers").click()
    expect(page.locator("#content")).to_contain_text("All researchers can see")
    inspect_both(page, "rater")
    with page.expect_download() as download:
        link(page, "Download samples").click()
    assert 'my-model,"4x9, 4",65.0,20.0,0.24,' in download.value.path().read_text()

    link(page, "Delete the rater").click()
    page.locator("#content input[type=submit]").click()
    expect(page.locator("#result_list tbody tr")).to_have_count(1)
    assert [rater.name for rater in StoredRater.objects.all()] == ["another"]
