"""A paid study on Prolific, from an uploaded list of games to the last bonus."""

import re
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import expect

from experiments.models import Study
from tests.browser.pages import button, consent, inspect_both, link, log_in
from tests.support.blocks import change_settings
from tests.support.fieldwork import TEXT, finish_with_text, ids, on_prolific
from tests.support.people import Person, at_once
from tests.support.sheets import as_csv, as_xlsx


def choose_file(page, name, data):
    page.get_by_label("File").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": data}
    )


def downloaded(page, name):
    with page.expect_download() as download:
        link(page, name).click()
    return Path(download.value.path()).read_text()


def test_from_a_list_of_games_to_the_bonuses(new_page, researcher, paymaster):
    page = log_in(new_page(), researcher)
    page.goto("/admin/games/gameset/")
    link(page, "Upload a list of games").click()
    choose_file(
        page,
        "Mine.xlsx",
        as_xlsx([["Rows", "Columns", "K", "Why"], ["6", "7", "4", "x"], ["4", "4", "3", ""]]),
    )
    button(page, "Preview").click()
    inspect_both(page, "admin-upload")
    button(page, "Save as a set").click()

    page.goto("/admin/new-study/rating/")
    page.get_by_label("Title").press_sequentially("Pilot")
    page.get_by_label("Recruiter").select_option("prolific")
    page.get_by_label("Games", exact=True).select_option(label="Mine")
    button(page, "Create the study").click()
    link(page, "Overview").click()
    expect(page.locator(".checklist")).to_contain_text("no contact")
    inspect_both(page, "admin-checklist")
    button(page, "Open the study").click()
    Study.objects.update(reward=5)
    study = Study.objects.get()
    change_settings(study.blocks.get(key="rating"), think_seconds=0)
    change_settings(study.blocks.get(key="invent"), create_seconds=0)

    link(page, "Recruit").click()
    page.get_by_label("Completed: Amount").fill("")
    page.get_by_label("Completed: Amount").press_sequentially("0,75")
    button(page, "Save").click()
    inspect_both(page, "admin-recruit")
    pasted = page.locator("#link").inner_text()
    filled = re.sub(r"{{%(\w+)%}}", lambda name: ids(1)[name[1]], pasted)
    consent(visitor := new_page(), filled)
    at_once([lambda: finish_with_text(Person(study, **ids(2)).join())])  # off Playwright's loop

    link(page, "Monitor").click()
    button(page, "Pause intake").click()
    visitor.goto(f"{study.entry_path}?{urlencode(ids(3))}")
    expect(button(visitor, "Try again")).to_be_visible()
    button(page, "Close the study").click()
    expect(page.locator(".badge")).to_have_text("closed")
    with visitor.expect_response(re.compile("turned-away")):
        visitor.reload()
    link(page, "Monitor").click()
    expect(page.get_by_text("Study full or closed: 1")).to_be_visible()
    inspect_both(page, "admin-monitor")

    link(page, "Pay").click()
    inspect_both(page, "admin-owed")
    button(page, "Make a batch").click()
    page.get_by_label("Nobody has paid").check()
    button(page, "Void it").click()
    button(page, "Make a batch").click()
    inspect_both(page, "admin-pay")
    assert downloaded(page, "Download the bonus list") == f"{ids(2)['PROLIFIC_PID']},0.75\n"
    page.get_by_label("I have paid").check()
    button(page, "Mark as paid").click()
    expect(link(page, "Download the bonus list")).to_have_count(0)

    link(page, "Data").click()
    link(page, "Import demographics").click()
    rows = [
        ["Participant id", "Age", "Note"],
        *([ids(at)["PROLIFIC_PID"], "31", TEXT] for at in (2, 9)),
    ]
    choose_file(page, "export.csv", as_csv(rows))
    button(page, "Preview").click()
    expect(page.get_by_role("cell", name=TEXT)).to_be_visible()
    page.get_by_label("Age", exact=True).check()
    inspect_both(page, "admin-demographics")
    button(page, "Import the picked columns").click()
    button(page, "Make an export").click()
    expect(link(page, "Download the export")).to_be_visible()
    inspect_both(page, "admin-data")
    page.get_by_label("Their pseudonym").fill(ids(2)["PROLIFIC_PID"])
    button(page, "Find them").click()
    inspect_both(page, "admin-erase")
    button(page, "Erase for good").click()
    expect(link(page, "Download the export")).to_have_count(0)

    link(page, "Overview").click()
    design = downloaded(page, "Download the design")
    page.goto("/admin/")
    link(page, "New study").click()
    link(page, "Import a design").click()
    choose_file(page, "pilot.yaml", design.encode())
    inspect_both(page, "admin-import")
    button(page, "Import").click()
    expect(page).to_have_url(re.compile("/pilot-2/"))

    page.goto("/admin/")
    link(page, "API tokens").click()
    button(page, "Make a token").click()
    inspect_both(page, "admin-tokens")
    link(page, "the API").click()
    page.get_by_text("/api/v1/studies/", exact=True).click()
    button(page, "Try it out").click()
    button(page, "Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("pilot-2")


def test_neither_back_nor_a_second_press_repeats_a_payment(new_page, researcher, paymaster, study):
    (person,) = at_once([lambda: Person(on_prolific(study), **ids(1)).join().row])
    page = log_in(new_page(), researcher)
    page.goto("/admin/studies/pilot/pay/")
    for field, typed in (("Participant", person.pseudonym), ("Amount", "2,50"), ("Note", "Slow")):
        page.get_by_label(field).press_sequentially(typed)
    button(page, "Enter it in the ledger").click()
    expect(page.get_by_text("by 2.50 USD")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Amount")).to_have_value("")

    page.reload()
    # Both presses come before any reply.
    sent = button(page, "Make a batch").evaluate("""pressed => {
        const sent = [];
        window.addEventListener("submit", (event) => sent.push(!event.defaultPrevented));
        pressed.click();
        pressed.click();
        return sent;
    }""")
    assert sent == [True, False]
    expect(page.get_by_text("Made batch 1.")).to_be_visible()
