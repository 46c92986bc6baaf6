"""When a study of several blocks is full, and what the check before launch says of that."""

from collections import Counter

from experiments.design.launch import missing_for_launch
from experiments.design.lifecycle import open_study
from experiments.participation.places import has_room, places_in
from tests.support.blocks import study_from
from tests.support.people import Person
from tests.support.players import Rival, arrive, pair_up, tick, wait

GAME = 'games: ["3x3, 3"]'
RATING = f"task: rating, {GAME}, think_seconds: 0"
PLAY = f"task: play, {GAME}, read_seconds: 0, lobby_seconds: 20"
QUIZ = "task: quiz, items: [{prompt: Sure, options: [No, Yes], answer: 2, explanation: Be}]"


def opened(*blocks, people="null"):
    listed = ", ".join(f"{{{block}}}" for block in blocks)
    settings = f"title: Pilot\nreward: 4\npool_size: 5\npeople: {people}"
    study = study_from(f"firstplay_design: 2\n{settings}\nblocks: [{listed}]")
    open_study(study)
    return study


def warns(study, words):
    return any(words in line for line in missing_for_launch(study))


def test_each_arm_fills_in_whole_pairs(prepared):
    study = opened(f"{PLAY}, ask: both", people=3)
    assert places_in(study) == 8
    people = [person for _ in range(4) for person in pair_up(study)]
    assert Counter(person.row.condition for person in people) == {"outcome": 4, "fun": 4}
    assert not has_room(study)
    assert places_in(opened(f"{PLAY}, opponents: model", people=3)) == 3


def test_a_number_of_people_limits_those_who_complete_without_a_partner(prepared, clock):
    study = opened(RATING, PLAY, people=2)
    for _ in range(2):
        [person] = arrive(study, 1)
        wait(clock, 24, person)
        assert person.finish().row.exit == "completed"
    assert Person(study).greeting()["exit"]["reason"] == "full"


def test_a_study_that_is_full_by_its_number_lets_in_a_partner_for_a_lone_waiter(prepared, clock):
    study = opened(PLAY, people=2)
    Rival(study).join()  # and never seen again
    clock.advance(1)
    assert has_room(study)
    [waiter] = arrive(study, 1)
    clock.advance(1)
    [partner] = arrive(study, 1)
    tick(waiter, partner)
    assert waiter.step["name"] == "read"
    assert not has_room(study)


def test_two_who_arrive_together_can_be_partners_in_a_later_block(prepared):
    study = opened(f"{RATING}, ask: both", f"{PLAY}, ask: both")
    pairs = [pair_up(study) for _ in range(2)]
    assert [person.step["name"] for pair in pairs for person in pair] == ["read"] * 4
    assert {pair[0].row.condition for pair in pairs} == {"outcome", "fun"}


def test_the_check_before_launch_names_what_could_cost_money_or_data(prepared):
    again = "task: rating, games_from: rating"
    assert warns(opened(RATING, PLAY), "To limit how many are paid")
    assert not warns(opened(RATING, PLAY, people=2), "To limit how many are paid")
    assert warns(opened(RATING, again), "dropouts could leave it short")
    assert not warns(opened(RATING, again, people=2), "dropouts could leave it short")
    assert warns(opened(RATING, QUIZ), "has already done a task")
    assert not warns(opened(QUIZ, RATING), "has already done a task")
