"""When a study of several blocks is full, and what the check before launch says of that."""

from collections import Counter

import pandas as pd
import pytest

from analysis.export.folder import write_export
from analysis.results.by_game import results_by_game
from experiments.design.launch import missing_for_launch
from experiments.models import Decision
from experiments.participation.places import has_room, places_in
from modeling.statistics.data import read_export
from tests.support.designs import playing, quiz, rating
from tests.support.people import Person
from tests.support.players import Rival, arrive, pair_up, tick, wait


def test_each_arm_fills_in_whole_pairs(make_blocks):
    study = make_blocks(playing(ask="both"), people=3)
    assert places_in(study) == 8
    people = [person for _ in range(4) for person in pair_up(study)]
    assert Counter(person.row.condition for person in people) == {"outcome": 4, "fun": 4}
    assert not has_room(study)
    assert places_in(make_blocks(playing(opponents="model"), slug="alone", people=3)) == 3


def test_a_number_of_people_limits_those_who_complete_without_a_partner(make_blocks, clock):
    study = make_blocks(rating(), playing(lobby_seconds=20), people=2)
    for _ in range(2):
        [person] = arrive(study, 1)
        wait(clock, 24, person)
        assert person.finish().row.exit == "completed"
    assert Person(study).greeting()["exit"]["reason"] == "full"


def test_a_study_that_is_full_by_its_number_lets_in_a_partner_for_a_lone_waiter(make_blocks, clock):
    study = make_blocks(playing(), people=2)
    Rival(study).join()  # and never seen again
    clock.advance(1)
    assert has_room(study)
    [waiter] = arrive(study, 1)
    clock.advance(1)
    [partner] = arrive(study, 1)
    tick(waiter, partner)
    assert waiter.step["name"] == "read"
    assert not has_room(study)


def test_two_who_arrive_together_can_be_partners_in_a_later_block(make_blocks):
    study = make_blocks(rating(ask="both"), playing(ask="both"))
    pairs = [pair_up(study) for _ in range(2)]
    assert [person.step["name"] for pair in pairs for person in pair] == ["read"] * 4
    assert {pair[0].row.condition for pair in pairs} == {"outcome", "fun"}


@pytest.mark.parametrize(
    ("blocks", "people", "advice"),
    [
        ([rating(), playing()], None, ["To limit how many are paid"]),
        ([rating(), rating("again", games_from="rating")], None, ["dropouts could leave it short"]),
        ([rating(), playing(), rating("again", games_from="rating")], 2, []),
        ([rating(), quiz()], None, ["has already done a task"]),
        ([quiz(), rating()], None, []),
    ],
)
def test_the_launch_check_names_what_could_cost_money_or_data(make_blocks, blocks, people, advice):
    said = " ".join(missing_for_launch(make_blocks(*blocks, people=people, reward=4)))
    known = [
        "To limit how many are paid",
        "dropouts could leave it short",
        "has already done a task",
    ]
    assert [words for words in known if words in said] == advice


def test_whoever_found_no_partner_is_not_analysed_as_having_played(make_blocks, clock, tmp_path):
    study = make_blocks(rating(), playing(lobby_seconds=20), rating("after", games_from="rating"))
    [person] = arrive(study, 1)
    wait(clock, 24, person)
    person.finish()
    after = study.blocks.get(key="after")

    def analysed():
        write_export(study, tmp_path)
        on_results = results_by_game(after, "human")[0].counts.get("win", 0)
        return list(read_export(tmp_path).judgements), on_results

    assert analysed() == (["rating"], 0)
    assert list(pd.read_csv(tmp_path / "judgements.csv").excluded.fillna("")) == ["", "cut_short"]
    Decision.objects.create(participant=person.row, verdict="keep", note="Wanted")
    assert analysed() == (["rating", "rating_after"], 1)
