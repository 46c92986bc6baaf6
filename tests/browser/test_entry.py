"""The entry page, for those who come back or get no place."""

import re
from urllib.parse import urlencode

from playwright.sync_api import expect

from experiments.design.lifecycle import open_study, pause_study
from experiments.models import Participant
from experiments.recruiting.monitor import turnaways
from experiments.recruiting.recruiters import SONA, use_recruiter
from tests.browser.pages import PHONE, button, consent, heading, inspect, open_link
from tests.support.fieldwork import ids, on_prolific


def test_an_open_link_offers_to_go_on_or_to_start_as_somebody_else(new_page, make_study):
    study = make_study(codes=[], games_per_person=0, target=2)
    page = new_page(**PHONE)
    consent(page, study.entry_path)
    first = page.url
    page.goto(study.entry_path)
    heading(page, "Welcome back")
    inspect(page, "entry-again")
    button(page, "Continue where I left off").dblclick()
    expect(page).to_have_url(first)

    page.goto(study.entry_path)
    button(page, "Start as somebody else").click()
    for box in page.get_by_role("checkbox").all():
        box.check()
    button(page, "Take part").click()
    heading(page, "Instructions")
    second = page.url
    page.goto(study.entry_path)  # which is full by now
    button(page, "Continue where I left off").click()
    expect(page).to_have_url(second)
    assert (Participant.objects.count(), turnaways(study)) == (2, {})


def test_a_survey_code_leads_back_only_in_the_browser_that_started(new_page, study):
    use_recruiter(study, SONA)
    link = f"{study.entry_path}?survey_code=12345"
    owner, stranger = new_page(), new_page(**PHONE)
    consent(owner, f"{link}?survey_code=12345")
    stranger.goto(link)
    button(stranger, "Continue where I left off").click()
    expect(stranger.get_by_text("ask the researchers for your personal link")).to_be_visible()
    inspect(stranger, "entry-elsewhere")
    owner.goto(link)
    button(owner, "Continue where I left off").click()
    heading(owner, "Instructions")


def test_a_lost_reply_and_a_closed_tab_shut_nobody_out(new_page, study):
    use_recruiter(study, SONA)
    link = f"{study.entry_path}?survey_code=12345"
    page = new_page()
    page.route(re.compile("/join/"), lambda route: (route.fetch(), route.abort()))
    open_link(page, link)
    for box in page.get_by_role("checkbox").all():
        box.check()
    button(page, "Take part").click()
    expect(page.get_by_text("connection is down")).to_be_visible()
    later = page.context.new_page()
    page.close()
    later.goto(link)
    button(later, "Continue where I left off").click()
    heading(later, "Instructions")


def test_a_pause_has_a_way_back_and_a_visit_counts_once(new_page, study):
    link = f"{on_prolific(study).entry_path}?{urlencode(ids(1))}"
    pause_study(study)
    page = new_page(**PHONE)
    with page.expect_response(re.compile("turned-away")):
        page.goto(link)
    inspect(page, "entry-paused")
    with page.expect_response(re.compile("turned-away")):
        button(page, "Try again").click()
    button(page, "Leave the study").click()
    expect(page.locator(".code")).to_contain_text(study.exits.get(reason="full").code)
    assert turnaways(study) == {"Study paused": 1}

    open_study(study)
    for _ in range(2):
        page.reload()
        button(page, "I do not want to take part").click()
        expect(page.get_by_text("return your submission")).to_be_visible()
    inspect(page, "entry-declined")
    assert turnaways(study) == {"No Consent": 1}
