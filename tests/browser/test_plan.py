"""A researcher writes an analysis plan by clicking."""

from playwright.sync_api import expect

from experiments.design.examples import import_example
from experiments.design.lifecycle import open_study
from tests.browser.pages import button, inspect_both, link, log_in
from tests.support.people import Person


def test_a_researcher_edits_a_plan_in_two_tabs_until_it_freezes(new_page, researcher):
    study = import_example("time-pressure", owner=researcher)
    page = log_in(new_page(), researcher)
    page.goto("/admin/studies/time-pressure/design/")
    link(page, "Plan").click()
    other_tab = page.context.new_page()
    other_tab.goto(page.url)

    page.get_by_label("People who do not complete the study").uncheck()
    page.get_by_role("group", name="Judged payoff").get_by_label("×").first.check()
    page.get_by_label("Agents").fill("clever")
    button(page, "Save the plan").click()
    expect(page.get_by_text("Bad agent")).to_be_visible()
    inspect_both(page, "plan")
    page.get_by_label("Agents").fill("depth3")
    button(page, "Save the plan").dblclick()
    expect(page.get_by_text("Saved the analysis plan.").first).to_be_visible()
    other_tab.get_by_label("Seed").fill("5")
    button(other_tab, "Save the plan").click()
    expect(other_tab.get_by_label("Agents")).to_have_value("depth3")

    study.refresh_from_db()
    assert (study.plan["exclude"], study.plan["seed"]) == (["missed_checks", "outlier"], 5)
    assert (
        study.plan["contrasts"][0] == "payoff: time 10s vs 60s × board none vs scratchpad in rating"
    )
    open_study(study)
    Person(study).join()
    page.reload()
    expect(page.get_by_text("too late to change the plan")).to_be_visible()
    inspect_both(page, "frozen-plan")
