"""A play block is checked with the games that each arm brings from an earlier block."""

from decimal import Decimal

from experiments.blocks.checks import problems_of
from experiments.blocks.registry import task_of
from tests.support.designs import GAME, OTHER_GAME, playing, rating

GAMES = [GAME, OTHER_GAME, "4x4, 3", "4x4, 4"]


def with_games_each(count, **changes):
    return {"size": {"usual": {}, "other": {"rating": {"games_per_person": count}, **changes}}}


def test_one_arm_that_could_never_be_paired_is_refused(make_blocks):
    blocks = rating(games=GAMES), playing(games_from="rating")
    study = make_blocks(*blocks, factors=with_games_each(1), people=2, opened=False)
    [problem] = problems_of(study)
    assert problem.startswith("Block “play”: Nobody could be paired")


def test_an_arm_that_does_not_play_needs_no_partners(make_blocks):
    blocks = rating(games=GAMES), playing(games_from="rating")
    factors = with_games_each(1, play={"skip": True})
    assert problems_of(make_blocks(*blocks, factors=factors, people=2, opened=False)) == []


def test_partners_of_an_earlier_block_can_be_paired_again(make_blocks):
    first = playing("first", sets={"a": [GAME], "b": [OTHER_GAME]})
    study = make_blocks(first, playing(games_from="first"), people=2, opened=False)
    assert problems_of(study) == []


def test_the_arm_with_the_most_games_sets_the_matches_and_the_earnings(make_blocks):
    play = playing(games_from="rating", opponents="model", rounds=50, practice_rounds=1)
    blocks = rating(games=GAMES, games_per_person=1), play
    study = make_blocks(*blocks, factors=with_games_each(4), opened=False)
    [problem] = problems_of(study)
    assert "would play 204 matches" in problem
    assert task_of(study.blocks.get(key="play")).most_earned() == 200 * Decimal("0.50")
