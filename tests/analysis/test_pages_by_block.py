"""A researcher's pages on a study of several blocks."""

from functools import partial

import pytest
from django.contrib.auth.models import Permission, User

from analysis.results.funness import best_fit
from experiments.models import Judgement, Study
from experiments.predictions.stored import stored_predictions
from experiments.recruiting.quality import signs_in
from experiments.tasks.play.models import Match
from tests.support.blocks import FOUR_BLOCKS, study_from
from tests.support.mixed import (
    MORE_BLOCKS,
    TABS,
    long_study_of,
    open_design,
    pair_after_rating,
    play_out,
    rate,
    simulate,
)
from tests.support.people import Person
from tests.support.players import Rival, begin, tick, wait
from tests.support.ratings import RATED

WELCOME = {"key": "hello", "task": "page", "text": "Welcome"}


@pytest.fixture
def mixed(researcher, run_jobs):
    return open_design(researcher, run_jobs)


@pytest.fixture
def long_study(replayed, researcher, run_jobs):
    return replayed("two in many blocks", partial(long_study_of, 2, researcher, run_jobs))


def wins(client, block):
    rows = client.get(f"{TABS}results/", {"block": block}).context["games"]
    return [(row.means.get("win"), row.counts.get("win")) for row in rows]


def test_results_show_each_block_by_itself(mixed, paymaster):
    for person in play_out(pair_after_rating(mixed, win=10), win=20):
        rate(rate(person, win=30), win=40)
    for block, win in {"": 10, "before": 10, "matches": 20, "watching": 30, "after": 40}.items():
        assert wins(paymaster, block) == [(win, 2)] * 2
    assert paymaster.get(f"{TABS}results/?block=other").status_code == 404


def test_a_model_opponent_takes_out_only_the_judgements_of_its_matches(mixed, paymaster, run_jobs):
    simulate(mixed, 3, run_jobs)
    assert [count for _, count in wins(paymaster, "matches")] == [2, 2]
    assert [count for _, count in wins(paymaster, "before")] == [3, 3]
    page = paymaster.get(f"{TABS}results/?block=matches")
    assert "and 2 judgements of matches against a model" in page.text


def test_every_page_opens_for_a_study_without_games(researcher, paymaster, run_jobs, clock):
    design = f"firstplay_design: 2\ntitle: Read\nslug: learning\nblocks: {[WELCOME]}"
    person = Person(open_design(researcher, run_jobs, design)).join().finish().row
    assert "No block of this study asks" in paymaster.get(f"{TABS}results/").text
    for tab in ("monitor", "exclusions", "data", "reports"):
        assert paymaster.get(f"{TABS}{tab}/").status_code == 200
    assert "finished" in paymaster.get(f"/admin/experiments/participant/{person.pk}/change/").text
    for tab in ("stimuli", "boards"):
        assert paymaster.get(f"{TABS}{tab}/").status_code == 404
    paymaster.post(f"{TABS}reports/", {"seed": 0, "outliers": "sliders"})
    run_jobs()
    clock.advance(5)
    run_jobs()
    report = paymaster.get(f"{TABS}reports/{person.study.reports.get().pk}/report.html")
    assert "Nobody has judged" in report.text


def test_the_funnel_and_coverage_go_block_by_block(mixed, paymaster):
    first, second = play_out(pair_after_rating(mixed))
    first.finish()
    rate(second).go_to("rate").post("withdraw/")
    Rival(mixed).join().go_to("rate").submit()

    page = paymaster.get(f"{TABS}monitor/").context
    assert [
        (str(level.block), level.name, level.reached, level.here, level.stopped)
        for level in page["funnel"]
    ] == [
        ("before", "instructions", 3, 0, 0),
        ("before", "game 1", 3, 0, 0),
        ("before", "game 2", 3, 1, 0),
        ("matches", "instructions", 2, 0, 0),
        ("matches", "lobby", 2, 0, 0),
        ("matches", "game 1", 2, 0, 0),
        ("matches", "game 2", 2, 0, 0),
        ("watching", "instructions", 2, 0, 0),
        ("watching", "game 1", 2, 0, 0),
        ("watching", "game 2", 2, 0, 0),
        ("after", "game 1", 2, 0, 1),
        ("after", "game 2", 1, 0, 0),
        ("None", "debrief", 1, 0, 0),
    ]
    judged = {
        covered.task.block.key: sorted(counts["outcome"] for counts in covered.games.values())
        for covered in page["coverage"]
    }
    assert judged == {"before": [1, 2], "matches": [1, 1], "watching": [1, 1], "after": [1, 1]}


def test_where_nothing_is_judged_coverage_counts_who_reached_the_game(long_study, paymaster):
    page = paymaster.get(f"{TABS}monitor/")
    (again,) = [block for block in page.context["coverage"] if block.task.block.key == "again"]
    assert list(again.games.values()) == [{"": 2}]
    assert page.text.count("of a target of 20") == 3


def test_somebody_whose_block_was_cut_short_is_not_flagged_as_fast(mixed, clock):
    people = pair_after_rating(mixed)
    clock.advance(1)
    play_out(people)
    clock.advance(1500)
    for person in people:
        person.finish()
    alone = Rival(mixed).join().go_to("lobby")
    wait(clock, mixed.blocks.get(key="matches").settings["lobby_seconds"] + 20, alone)
    assert alone.finish().row.exit == "completed"
    assert "fast" not in {row["sign"] for row in signs_in(mixed)}


def test_live_shows_people_in_their_blocks(mixed, paymaster):
    begin(pair_after_rating(mixed))
    waiting = Rival(mixed).join().go_to("lobby")
    tick(waiting)
    Rival(mixed).join().go_to("rate")
    page = paymaster.get(f"{TABS}live/")
    assert sorted(page.context["steps"]) == [
        ("before", "rate", 1),
        ("matches", "lobby", 1),
        ("matches", "play", 2),
    ]
    assert [list(lobby) for lobby in page.context["lobbies"].values()] == [[waiting.player]]
    assert (page.text.count("play, match 1"), page.text.count("rate, game 1")) == (2, 1)


def test_ending_a_pair_says_where_its_players_go(mixed, paymaster):
    match, first, _ = begin(pair_after_rating(mixed))
    promise = "go on with the rest of the study"
    assert promise in paymaster.get(match.get_absolute_url()).text
    ended = paymaster.post(f"{TABS}pairs/{match.pair_id}/stop/", {"match": match.pk}, follow=True)
    assert promise in ended.text
    tick(first)
    assert first.finish().row.exit == "completed"
    page = paymaster.get(f"/admin/experiments/participant/{first.row.pk}/change/")
    assert "cut short: technical fault" in page.text


def test_stimuli_and_boards_are_those_of_the_chosen_block(long_study, paymaster):
    for key, codes in (("", ["3x3, 3", "3x4, 3"]), ("rewatch", ["4x4, 4"])):
        games = paymaster.get(f"{TABS}stimuli/?block={key}").context["games"]
        assert {game.code: len(cards) for game, cards in games.items()} == dict.fromkeys(codes, 1)
        stops = paymaster.get(f"{TABS}boards/?block={key}").context["stops"]
        assert [stop.stimulus.game.code for stop, _ in stops] == codes[:1] * 3


def test_a_swap_returns_to_its_own_block(researcher, paymaster, run_jobs):
    study = study_from(FOUR_BLOCKS + MORE_BLOCKS, researcher)
    run_jobs()
    stimulus = study.blocks.get(key="rewatch").stimuli.get()
    url = f"{TABS}stimuli/{stimulus.pk}/swap/"
    page = paymaster.post(url, {"rank": stimulus.rank}, follow=True)
    assert page.context["chosen_block"] == stimulus.block
    assert "playing another match" in page.text
    assert "playing another match" not in paymaster.get(f"{TABS}stimuli/").text


def test_the_lists_name_the_block_and_filter_by_it(long_study, paymaster):
    url = "/admin/play/match/?study=learning"
    assert "block=again" in paymaster.get(url).text
    listed = paymaster.get(f"{url}&block=again").context["cl"].result_list
    assert set(listed) == set(Match.objects.filter(pair__block__key="again"))
    assert len(listed) == 1
    assert ">idea<" in paymaster.get("/admin/rating/createdgame/?study=learning").text


def test_a_participants_page_has_what_they_did_in_each_block(long_study, client, researcher):
    def shown():
        url = f"/admin/experiments/participant/{long_study.participants.first().pk}/change/"
        return {
            section.block.key: {record.title: len(rows) for record, rows in section.records}
            for section in client.get(url).context["sections"]
        }

    client.force_login(researcher)
    assert list(shown().items()) == [
        ("before", {"Games": 2, "Scratchpads": 2}),
        ("matches", {"Games": 2, "Matches": 2}),
        ("watching", {"Games": 2, "Suggestions": 6}),
        ("after", {"Games": 2, "Scratchpads": 2}),
        ("again", {"Games": 1, "Matches": 1}),
        ("rewatch", {"Games": 1, "Suggestions": 3}),
        ("idea", {"Invented game": 1}),
        ("about", {"Answers": 1}),
    ]
    assistant = User.objects.create_user("assistant", is_staff=True)
    assistant.user_permissions.add(Permission.objects.get(codename="view_participant"))
    long_study.members.add(assistant)
    client.force_login(assistant)
    assert {title for records in shown().values() for title in records} == {"Scratchpads"}


def test_funness_is_fitted_to_the_ratings_that_come_before_any_other_games(researcher, run_jobs):
    def rated(slug, blocks):
        design = f"firstplay_design: 2\ntitle: Fun\nslug: {slug}\npool_size: 10\nblocks: {blocks}"
        study = open_design(researcher, run_jobs, design)
        run_jobs()
        person = study.participants.create(pseudonym="p", kind="human")
        for block in study.blocks.filter(task="rating"):
            for game in stored_predictions(study):
                trial = person.trials.create(block=block, game=game)
                Judgement.objects.create(trial=trial, fun=10 * block.order)
        return Study.objects.filter(pk=study.pk)

    first = {"key": "a", "task": "rating", "ask": "fun", "games": RATED}
    second = {"key": "b", "task": "rating", "ask": "fun", "games_from": "a"}
    played = rated("played", [first | {"task": "play"}, second])
    assert not best_fit(played).zero_shot
    twice = rated("twice", [WELCOME, first, second])
    fit = best_fit(played | twice)
    assert (fit.study, fit.zero_shot) == ("twice", True)
    features = next(iter(stored_predictions(twice.get()).values())).features
    assert fit.model.predict(features) == pytest.approx(20)
