"""A study from its draft to its last payment, against the stand-in for Prolific."""

import pytest
from playwright.sync_api import expect

from experiments.models import PaymentBatch
from tests.browser.pages import PHONE, button, heading, inspect_both, link, log_in, open_link
from tests.support.fieldwork import on_prolific
from tests.support.installation import Installation
from tests.support.people import Person
from tests.support.prolific import PAY, TOKEN, StandIn, after_acting, hangs_up
from tests.support.services import wait_until


@pytest.fixture
def prolific():
    with StandIn() as stand_in:
        yield stand_in


@pytest.fixture
def server(_shared_server, transactional_db, prepared, prolific):
    _shared_server.stop()
    with Installation.on_the_test_database(FIRSTPLAY_PROLIFIC_URL=prolific.url) as installation:
        installation.url = installation.serve()
        yield installation


def says(page, words):
    expect(page.locator(".messagelist")).to_contain_text(words)


def publish(page, study):
    link(page, "Prolific token").click()
    page.get_by_label("Token").fill(TOKEN)
    button(page, "Check and save").click()
    says(page, "lab@example.org")
    inspect_both(page, "prolific-token")
    page.goto(f"{study.get_absolute_url()}recruit/")
    link(page, "make the study on Prolific, and run it from here").click()
    link(page, "Make the draft").click()
    page.get_by_label("Description").fill("Rate some new games.")
    inspect_both(page, "prolific-draft")
    button(page, "Save the draft").dblclick()
    link(page, "See the cost, and publish").click()
    expect(page.locator("#content")).to_contain_text("3 places at 3.00 USD cost 12.00 USD")
    inspect_both(page, "prolific-cost")
    button(page, "Publish").dblclick()
    expect(page.locator("#content")).to_contain_text("On Prolific: active")
    page.go_back()
    says(page, "published already")


def take_part(new_page, study, prolific):
    """Return the ids of those who completed, timed out, withdrew and declined."""

    def code(reason):
        return study.exits.get(reason=reason).code

    decliner = prolific.accept()
    phone = new_page(**PHONE)
    address = prolific.study["external_study_url"]
    for name, value in decliner.items():
        address = address.replace(f"{{{{%{name}%}}}}", value)
    open_link(phone, address)
    button(phone, "I do not want to take part").click()
    expect(phone.locator("main")).to_contain_text(code("no_consent"))
    prolific.submit(decliner, code("no_consent"))

    withdrawer = prolific.accept()
    Person(study, **withdrawer).join().post("withdraw/")
    prolific.submit(withdrawer, "NOCODE")
    first, second, late, leaver = (prolific.accept() for _ in range(4))
    for ids in (first, second):
        Person(study, **ids).join().finish()
        prolific.submit(ids, code("completed"))
    Person(study, **leaver).join()
    replacement = Person(study, **late)
    assert replacement.greeting()["exit"]["reason"] == "full"
    prolific.set_status(leaver, "RETURNED")
    wait_until(lambda: "consent" in replacement.greeting())  # with no researcher's help
    replacement.join().finish()
    prolific.set_status(late, "TIMED-OUT")
    return first, second, late, withdrawer, decliner


@pytest.mark.slow
def test_from_the_draft_to_everybody_approved_returned_or_paid(
    new_page, make_study, paymaster, researcher, prolific, exported
):
    study = on_prolific(make_study(reward=3, people=3, pool_size=10))
    study.exits.filter(reason="withdrew").update(amount="0.45")
    page = log_in(new_page(), researcher)
    publish(page, study)
    first, second, late, withdrawer, decliner = take_part(new_page, study, prolific)

    button(page, "Check now").click()
    expect(button(page, "Owe the reward by batch")).to_be_visible()
    inspect_both(page, "prolific-submissions")
    page.locator("#to_return").get_by_role("checkbox").first.check()
    button(page, "Ask for returns").dblclick()
    expect(page.locator("#return_asked")).to_contain_text("Asked to return: 2")
    assert len(prolific.messages) == 2
    for ids in (withdrawer, decliner):
        prolific.set_status(ids, "RETURNED")
    page.locator("#to_approve").get_by_label("All of these").check()
    button(page, "Approve").click()
    says(page, "Prolific is approving submissions: 2.")
    page.locator("#unpaid").get_by_label("All of these").check()
    button(page, "Owe the reward by batch").click()
    button(page, "Close the study").click()
    says(page, "On Prolific it is now completed")
    expect(page.locator("#prolific-submissions h2")).to_have_text(["In agreement: 5"])
    expect(page.locator("#content")).to_contain_text("Rewards approved: 6.00 USD")

    link(page, "Pay").click()
    button(page, "Make a batch").click()
    inspect_both(page, "prolific-batch")
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    for tab in (page, other_tab):
        button(tab, "See Prolific's total, and pay").click()
        tab.get_by_label("Nobody has paid this list by hand").check()
    inspect_both(page, "prolific-pay")
    prolific.fail(PAY, after_acting(hangs_up))
    button(page, "Pay 4.60 USD").dblclick()
    link(page, "Find out").click()
    button(other_tab, "Pay 4.60 USD").click()
    says(other_tab, "may have paid it")
    inspect_both(page, "prolific-outcome")
    page.get_by_label("Prolific has paid it").check()
    button(page, "Mark as paid").click()
    heading(page, "Pilot")
    expect(page.locator("#content")).to_contain_text("paid through Prolific")

    assert prolific.bonuses == {late["PROLIFIC_PID"]: 300, withdrawer["PROLIFIC_PID"]: 45}
    assert [prolific.status_of(ids) for ids in (first, second)] == ["APPROVED"] * 2
    assert PaymentBatch.objects.get().times_sent == 1
    owed = exported(study, "ledger").minor_units.sum()
    assert owed == 2 * prolific.study["reward"] + sum(prolific.bonuses.values())
