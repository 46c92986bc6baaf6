"""The admin pages that show what participants are doing, and what they did."""

from decimal import Decimal

from django.db import connection
from django.test.utils import CaptureQueriesContext

from experiments.recruiting.funnel import funnel
from experiments.recruiting.ledger import owe
from experiments.tasks.play.models import Match, Pair
from experiments.tasks.questionnaire.models import SurveyAnswer
from experiments.tasks.quiz.models import QuizItem
from tests.support import designs
from tests.support.people import Person
from tests.support.players import begin, pair_up, play
from tests.support.positions import positions


def words(response):
    return " ".join(response.text.split())


def test_live_counts_in_seconds(make_play, paymaster, clock):
    study = make_play()
    match, *people = begin(pair_up(study))
    play(match, people, [0])
    clock.advance(7)
    assert "Last move 7 s ago" in paymaster.get("/admin/studies/live/live/").text
    clock.advance(60)
    assert "Last move 1 min 7 s ago" in paymaster.get("/admin/studies/live/live/?part").text


def test_an_offer_is_dated_by_when_it_was_made(make_play, paymaster):
    match, first, second = begin(pair_up(make_play()))
    first.act("offer", match=match.pk, number=1)
    play(match, [first, second], [0])
    assert "a draw at 0 pieces: pending at 1 piece." in words(
        paymaster.get(match.get_absolute_url())
    )


def test_a_stale_page_does_not_end_a_pair_that_has_moved_on(make_play, paymaster):
    match, first, _ = begin(pair_up(make_play()))
    url = f"/admin/studies/live/pairs/{match.pair_id}/stop/"
    first.act("surrender", match=match.pk)
    refused = paymaster.post(url, {"match": match.pk}, follow=True)
    assert "moved on to match 2" in refused.text
    assert Pair.objects.get().ending == ""
    paymaster.post(url, {"match": refused.context["current"].pk})
    assert Pair.objects.get().ending == "stopped"
    assert "no match left" in paymaster.post(url, {"match": match.pk}, follow=True).text


def test_the_list_of_matches_filters_by_study(make_play, paymaster):
    for slug in ("live", "other"):
        begin(pair_up(make_play(slug=slug)))
    listed = paymaster.get("/admin/play/match/?study=other").context["cl"].result_list
    assert list(listed) == [Match.objects.reached().get(pair__study__slug="other")]


def test_a_participants_page_has_all_that_they_gave(make_study, paymaster):
    person = Person(make_study(reward="2.50")).join()
    placed = {"action": "place", "cell": 7, "colour": "blue", "rows": 5, "cols": 5}
    person.post("scratchpad/", {"events": [{"step": person.step["number"], "key": "a", **placed}]})
    person.finish()
    page = paymaster.get(f"/admin/experiments/participant/{person.row.pk}/change/")
    item = QuizItem.objects.get(pk=person.row.quiz_answers.first().item_id)
    assert f">{item.choices[item.answer - 1]}</td>" in page.text.replace("&#x27;", "'")
    assert "Four in a row wins." in page.text
    assert "<p>2.50 USD</p>" in page.text
    assert ">250<" not in page.text
    (rating,) = [section for section in page.context["sections"] if section.block.key == "rating"]
    ((_, scratchpad),) = {record.title: rows for record, rows in rating.records}["Scratchpads"]
    (action,) = scratchpad["actions"]
    assert action.items() >= placed.items()


def test_nobody_is_erased_who_is_owed_more_than_the_page_showed(study, paymaster):
    person = Person(study).join().row
    url = "/admin/studies/pilot/data/erase/"
    shown = paymaster.post(url, {"who": person.pseudonym}).context["unpaid"]
    confirm = {"who": person.pseudonym, "confirmed": person.pk}
    person.ledger.create(reason="adjustment:a", amount=50, currency=study.currency)
    assert "Pay first" in paymaster.post(url, confirm | {"unpaid": shown}).text
    assert not study.participants.get().erased_at
    paymaster.post(url, confirm | {"unpaid": 50})
    assert study.participants.get().erased_at


def test_a_studys_lists_keep_its_tabs(make_play, paymaster):
    make_play()
    for path, title in [("experiments/participant", "Participants"), ("play/match", "Matches")]:
        page = paymaster.get(f"/admin/{path}/?study=live").text
        assert f'aria-current="page">{title}</a>' in page
        assert "Select " not in page
        assert "This study" not in paymaster.get(f"/admin/{path}/").text


def test_a_participants_page_is_in_words_and_ends_with_the_consent_form(make_play, paymaster):
    study = make_play()
    Person(study).join()
    participant = study.participants.get()
    owe(participant, "lobby:5", Decimal(1))
    url = f"/admin/experiments/participant/{participant.pk}/change/"
    page = paymaster.get(url).text
    assert 'aria-current="page">Participants</a>' in page
    assert page.index("Waiting in the lobby") < page.index("We invite you")
    assert "Paid as" not in page
    study.participants.update(earned_exit="partner_left")
    assert "no fault of theirs" in paymaster.get(url).text


def test_the_list_of_participants_has_their_arms(make_blocks, paymaster):
    study = make_blocks(designs.rating(ask="both"), factors={"pace": {"slow": {}, "fast": {}}})
    url = "/admin/experiments/participant/?study=mixed"

    def queries():
        with CaptureQueriesContext(connection) as made:
            paymaster.get(url)
        return len(made)

    first = Person(study).join().row
    queries()  # the first request fills caches
    for_one = queries()
    for _ in range(3):
        Person(study).join()
    assert queries() == for_one
    arm = f"{first.levels['pace']}/{first.condition}"
    page = paymaster.get(f"{url}&arm={arm}")
    assert list(page.context["cl"].result_list) == [first]
    assert f'"field-arm">{arm}<' in page.text
    assert not paymaster.get(f"{url}&arm=other").context["cl"].result_list


def test_options_and_orders_are_shown_in_words(make_blocks, paymaster):
    survey = designs.questionnaire("a", shuffle="ways")
    survey["items"] = [{"key": "mood", "kind": "likert", "prompt": "It was fun."}]
    study = make_blocks(survey, designs.page("b", shuffle="ways"))
    person = Person(study).join().row
    block = study.blocks.get(key="a")
    SurveyAnswer.objects.create(participant=person, block=block, question="mood", choice="5")
    page = paymaster.get(f"/admin/experiments/participant/{person.pk}/change/").text
    assert "Strongly agree (5)" in page
    assert "order of ways: a, then b" in page or "order of ways: b, then a" in page


def test_the_funnel_calls_rounds_matches_and_positions_positions(make_blocks, make_play):
    puzzles = make_blocks(positions())
    Person(puzzles).join()
    rounds = make_play(rounds=2)
    begin(pair_up(rounds))
    for study, name in [(puzzles, "position 1"), (rounds, "match 1")]:
        assert name in [level.name for level in funnel(study, study.participants.all())]
