import re
import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect

from experiments.models import Study
from experiments.participation.simulated import queue_participants
from experiments.researchers.history import history_of
from groundwork.jobs.models import Job
from tests.browser.pages import button, consent, heading, inspect_both, link, log_in
from tests.support.blocks import change_settings, main_block, settings_of
from tests.support.forms import block_url
from tests.support.services import wait_until


@pytest.mark.slow
def test_a_researcher_goes_from_a_new_game_to_an_export(new_page, researcher):
    page = log_in(new_page(), researcher)

    link(page, "Add a game").click()
    page.get_by_label("Code").fill("6 x 7 4 hv")
    expect(page.get_by_label("Columns")).to_have_value("7")
    page.get_by_label("Misère").check()
    expect(page.get_by_label("Code")).to_have_value("6x7, 4 L HV")
    expect(page.get_by_role("img", name="6 by 7 board")).to_be_visible()
    inspect_both(page, "admin-game")
    button(page, "Save").click()

    page.goto("/admin/games/game/?q=6x")
    inspect_both(page, "admin-games")
    page.locator("#action-toggle").check()
    page.locator("select[name=action]").select_option("make_set")
    button(page, "Go").click()
    page.get_by_label("Name").fill("Sixes")
    button(page, "Save and continue editing").click()
    expect(page.locator(".gallery svg")).to_have_count(2)
    inspect_both(page, "admin-set")

    page.goto("/admin/")
    link(page, "New study").click()
    link(page, "New rating study").click()
    page.get_by_label("Title").press_sequentially("Pilot")
    page.get_by_label("Games", exact=True).select_option(label="Sixes")
    inspect_both(page, "admin-new")
    button(page, "Create the study").click()

    page.get_by_role("region", name="Block rating").get_by_role("link", name="Edit").click()
    page.get_by_label("Least seconds to think").fill("45")
    button(page, "Save").click()
    link(page, "Settings").click()
    for section in page.locator("details > summary").all():
        section.click()
    inspect_both(page, "admin-settings")
    button(page, "Save").click()
    link(page, "Texts").click()
    page.get_by_label("consent", exact=True).fill("Our **own** form.")
    inspect_both(page, "admin-texts")
    button(page, "Save the texts").first.click()

    link(page, "Overview").click()
    preview = page.context.new_page()
    consent(preview, link(page, "Preview").get_attribute("href"))
    expect(preview.get_by_text("at least 45 seconds")).to_be_visible()
    expect(preview.get_by_text("Preview: waits are skipped")).to_be_visible()
    page.get_by_label("How many").fill("4")
    button(page, "Simulate participants").click()
    button(page, "Open the study").click()
    wait_until(lambda: not Job.objects.exclude(status="done").exists())
    page.reload()
    inspect_both(page, "admin-overview")

    link(page, "Results").click()
    expect(page.locator(".scatter circle")).to_have_count(3)
    inspect_both(page, "admin-results")
    link(page, "Export the data").click()
    button(page, "Make an export").click()
    with page.expect_download() as download:
        link(page, "Download the export").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        rows = pd.read_csv(archive.open("judgements.csv"))
    assert (len(rows), set(rows.game)) == (12, {"3x3, 3", "6x6, 3", "6x7, 4 L HV"})

    link(page, "Participants").click()
    inspect_both(page, "admin-participants")
    page.locator("#result_list tbody a").first.click()
    inspect_both(page, "admin-participant")
    page.goto("/admin/modeling/job/")
    inspect_both(page, "admin-jobs")
    page.goto("/admin/")
    inspect_both(page, "admin-home")
    link(page, "Pilot").click()
    button(page, "Close the study").click()
    heading(page.locator("#content"), "Pilot")
    expect(page.get_by_text("Closed the study")).to_be_visible()
    assert Study.objects.get().status == "closed"


@pytest.mark.slow
def test_a_researcher_runs_models_and_sees_the_results_arrive(new_page, researcher):
    page = log_in(new_page(), researcher)
    link(page, "Run the models").click()
    page.get_by_label("Title").fill("Rivals")
    page.get_by_label("Agents").fill("intuitive\nexpert\nmcts:iterations=2000")
    page.get_by_label("Pool size").fill("30")
    page.get_by_label("Seconds to solve").fill("1")
    page.get_by_label("Add a set").select_option(label="Watch set 1")
    inspect_both(page, "admin-run-add")
    button(page, "Save").click()
    expect(page.locator("#progress")).to_contain_text("Simulations for Rivals: active")
    expect(page.get_by_text("All done.")).to_be_visible(timeout=120_000)
    row = page.get_by_role("row").filter(has_text="5x5, 3").filter(has_text="expert")
    expect(row.get_by_role("cell").last).to_have_text("1")
    inspect_both(page, "admin-run")


@pytest.mark.slow
def test_a_researcher_excludes_somebody_and_reads_a_report(
    new_page, researcher, make_study, run_jobs
):
    study = make_study(codes=["4x4, 3", "3x3, 2", "3x3, 3 L"], create_game=False)
    queue_participants(study, 10)
    run_jobs()
    page = log_in(new_page(), researcher)
    page.goto(study.get_absolute_url())
    link(page, "Exclusions").click()
    link(page, "Override").click()
    page.get_by_label("Note").fill("Their reasons were sound.")
    button(page, "Save the decision").click()
    expect(page.get_by_text("Overridden")).to_be_visible()
    link(page, "Reports").click()
    button(page, "Analyse").click()
    expect(page.locator("#progress")).to_contain_text("Report on pilot")
    report = page.get_by_role("link", name=re.compile(r"^Report \d"))
    expect(report).to_be_visible(timeout=120_000)
    urls = {"reports": page.url, "exclusions": f"{study.get_absolute_url()}exclusions/"}
    for name, url in (urls | {"report": report.get_attribute("href")}).items():
        page.goto(url)
        inspect_both(page, f"admin-{name}")
    expect(page.get_by_role("img").first).to_be_visible()


@pytest.mark.slow
def test_two_tabs_keep_each_others_work(new_page, researcher, colleague, make_play):
    study = make_play()
    study.members.add(colleague)
    first = log_in(new_page(), researcher)
    second = first.context.new_page()

    def in_both_tabs(url):
        for page in (first, second):
            page.goto(url)

    in_both_tabs(block_url(study))
    first.get_by_label("Judgements wanted").fill("7")
    first.get_by_label("Bonus for each win").clear()
    first.get_by_label("Bonus for each win").press_sequentially("0,75")
    button(first, "Save").click()
    expect(first.get_by_text("Saved the block")).to_be_visible()
    second.get_by_label("Judgements wanted").fill("8")
    button(second, "Save").click()
    expect(second.locator(".field-target")).to_contain_text("Somebody changed this to “7”")
    expect(second.get_by_label("Bonus for each win")).to_have_value("0.75")
    inspect_both(second, "admin-clash")
    button(second, "Save").click()
    expect(second.get_by_text("Saved the block")).to_be_visible()
    settings = settings_of(main_block(study))
    assert (settings.target, settings.win_bonus) == (8, 0.75)

    in_both_tabs(block_url(study, "quiz"))
    first.locator(".part summary").first.click()
    first.locator("#id_items-0-DELETE").check()
    button(first, "Save").click()
    expect(first.get_by_text("Saved the block")).to_be_visible()
    button(second, "New item").click()
    new_item = {"Prompt": "New", "Options": "a\nb", "Answer": "1", "Explanation": "As a."}
    for name, typed in new_item.items():
        second.locator(".part").last.get_by_label(name).fill(typed)
    button(second, "Save").click()
    expect(second.get_by_text("Saved the block")).to_be_visible()
    assert study.blocks.get(key="quiz").quiz_items.last().prompt == "New"
    changes = [entry.change_message for entry in history_of(study)]
    assert changes[1] == "Block “play”: target: from “7” to “8”."
    assert changes[3].startswith("Block “quiz”: quiz item “New”")
    assert ["Deleted quiz item" in change for change in changes[2:]] == [True, False]

    in_both_tabs(f"{study.get_absolute_url()}texts/")
    first.get_by_label("consent", exact=True).fill("Our form.\n\nIt is approved.")
    first.get_by_label("debrief", exact=True).fill("Thank you.\n\nGoodbye.")
    button(first, "Save the texts").first.click()
    expect(first.get_by_text("Saved the texts.")).to_be_visible()
    second.get_by_label("debrief", exact=True).fill("Farewell.")
    button(second, "Save the texts").first.click()
    expect(second.locator(".errorlist")).to_contain_text("Thank you.")
    inspect_both(second, "admin-texts-clash")
    button(second, "Save the texts").first.click()
    expect(second.get_by_text("Saved the texts.")).to_be_visible()
    assert history_of(study).last().change_message == (
        "debrief: from “Thank you.\n\nGoodbye.” to “Farewell.”."
    )

    in_both_tabs(study.get_absolute_url())
    button(first, "Close the study").click()
    expect(first.get_by_text("Closed the study.")).to_be_visible()
    button(second, "Pause intake").click()
    expect(second.get_by_text("has become closed")).to_be_visible()
    inspect_both(second, "admin-stale-button")
    second.get_by_label("second").check()
    button(second, "Clone the study").click()
    expect(second.get_by_text("Cloned from live")).to_be_visible()
    assert Study.objects.get(slug="live-2").members.get() == colleague
    link(second, "Settings").click()
    link(second, "Delete").click()
    inspect_both(second, "admin-delete")
    second.get_by_role("button", name="Yes").click()
    expect(second.get_by_text("was deleted successfully")).to_be_visible()


def test_back_brings_no_old_value_into_a_form(new_page, researcher, study):
    page = log_in(new_page(), researcher)
    quiz = study.blocks.get(key="quiz")
    items = quiz.quiz_items.count()
    page.goto(block_url(study, "quiz"))
    page.get_by_label("Attempts allowed").fill("7")
    page.locator(".part summary").first.click()
    page.locator("#id_items-0-DELETE").check()
    button(page, "Save").click()
    expect(page.get_by_text("Saved the block")).to_be_visible()
    change_settings(quiz, quiz_attempts=9, with_instructions=False)  # as a colleague might

    page.go_back()
    page.get_by_label("Short name of the block").press_sequentially("x")
    with page.expect_event("dialog") as warning:
        page.once("dialog", lambda dialog: dialog.dismiss())
        link(page, "Texts").click(no_wait_after=True)
    assert warning.value.type == "beforeunload"
    button(page, "Save").click()
    expect(page.get_by_text("Saved the block")).to_be_visible()
    quiz.refresh_from_db()
    settings = settings_of(quiz)
    assert ("x" in quiz.key, settings.quiz_attempts, settings.with_instructions) == (True, 9, False)
    assert quiz.quiz_items.count() == items - 1
