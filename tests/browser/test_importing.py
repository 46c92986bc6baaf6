"""From a file of moves to a study."""

from playwright.sync_api import expect

from experiments.models import Study
from tests.browser.pages import button, inspect_both, link, log_in
from tests.support.outside import MOVES_HEADER, moves_of
from tests.support.sheets import as_csv


def test_a_file_is_questioned_previewed_and_imported_once(new_page, researcher):
    rows = [MOVES_HEADER, *moves_of("a", (4, 1, 2, 3, 6)), *moves_of("b", (7, 8), "4x9, 4")]
    page = log_in(new_page(), researcher)
    page.goto("/admin/new-study/")
    link(page, "Import matches").click()
    file = {"name": "moves.csv", "mimeType": "text/csv", "buffer": as_csv(rows)}
    page.get_by_label("File:").set_input_files(file)
    page.get_by_label("Short name").fill("club")
    button(page, "Preview").click()
    expect(page.get_by_role("alert")).to_contain_text("count from 0 or from 1")
    inspect_both(page, "admin-import-refused")
    page.get_by_label("count from").select_option("0")
    button(page, "Preview").click()
    expect(page.locator("#samples svg")).to_have_count(2)
    inspect_both(page, "admin-import-preview")

    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    button(page, "Import").dblclick()
    button(other_tab, "Import").click()
    opened = other_tab.get_by_role("heading", name="Imported data")
    expect(opened.or_(link(other_tab, "Open it"))).to_be_visible()
    assert Study.objects.get().slug == "club"
