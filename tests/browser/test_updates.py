"""Researchers' pages that follow work in progress."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from playwright.sync_api import expect

from analysis.report.jobs import queue_report
from analysis.report.making import Options
from tests.browser.pages import button, inspect_both, link, log_in, pieces
from tests.support.people import Person
from tests.support.players import begin, pair_up, play


def test_a_job_ends_while_somebody_types(new_page, study, researcher):
    with transaction.atomic():  # held, so that the server's worker leaves it alone
        report = queue_report(study, [], Options())
        job = report.jobs.get()
        job.chunks.update(leased_until=timezone.now() + timedelta(days=1))
    page = log_in(new_page(), researcher)
    page.goto("/admin/studies/pilot/reports/")
    link(page, "Report on pilot").click()
    button(page, "Cancel").click()
    inspect_both(page, "job")
    job.status = "active"
    job.save()

    page.goto("/admin/studies/pilot/reports/")
    page.get_by_label("Agents").fill("depth3")
    report.archive = b"zip"
    report.save()
    job.chunks.update(done=True)
    expect(link(page, str(report))).to_be_visible()
    expect(link(page, "Report on pilot")).to_have_count(0)
    expect(page.get_by_label("Agents")).to_have_value("depth3")
    expect(page.get_by_label("Agents")).to_be_focused()
    inspect_both(page, "reports")


def test_the_replay_of_a_running_match_follows_it(new_page, make_play, researcher):
    page = log_in(new_page(), researcher)
    match, first, second = begin(pair_up(make_play()))
    play(match, [first, second], [0, 3])
    page.goto(match.get_absolute_url())
    position = page.locator(".position")
    play(match, [first, second], [1])
    expect(position).to_have_text("After move 3 of 3.")
    button(page, "Back").click()
    play(match, [first, second], [4])
    expect(position).to_have_text("After move 2 of 4.")
    expect(button(page, "Back")).to_be_focused()
    page.get_by_text("Is this pair stuck?").click()
    inspect_both(page, "running-match")


def test_a_scratchpad_is_replayed(new_page, study, researcher):
    person = Person(study).join()
    common = {"step": person.step["number"], "rows": 5, "cols": 5}
    actions = [("place", 7, "blue"), ("place", 8, "red"), ("undo", 8, "red"), ("clear", None, "")]
    events = [
        common | {"key": str(key), "action": action, "cell": cell, "colour": colour}
        for key, (action, cell, colour) in enumerate(actions)
    ]
    person.post("scratchpad/", {"events": events})
    person.finish()
    page = log_in(new_page(), researcher)
    page.goto(f"/admin/experiments/participant/{person.row.pk}/change/")
    page.get_by_text("instructions: 4 actions").click()
    expect(page.locator(".position")).to_contain_text("Action 4 of 4: clear")
    assert pieces(page) == {}
    for expected in ({7: "blue"}, {7: "blue", 8: "red"}):
        button(page, "Back").click()
        assert pieces(page) == expected
    inspect_both(page, "participant")
