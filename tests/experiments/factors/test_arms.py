"""Levels are drawn when needed, fill the arms evenly, and change what people meet."""

from collections import Counter

import pytest

from experiments.blocks.factors import arms_of
from experiments.design.launch import missing_for_launch
from experiments.participation.entry import preview_block
from experiments.participation.places import has_room, places_in
from experiments.participation.simulated import queue_participants
from experiments.recruiting.erasure import erase
from experiments.recruiting.links import preview_path
from tests.support.designs import GAME, OTHER_GAME, page, playing, questionnaire, quiz, rating
from tests.support.people import Person
from tests.support.players import Rival, arrive, begin, pair_up, tick

TITLES = {"tone": {"calm": {}, "urgent": {"page": {"title": "Hurry"}}}}
BONUS_TEXT = {"texts": {"instructions": "A win earns {bonus}."}}


def levels_in(people, factor):
    return Counter(person.row.levels.get(factor) for person in people)


def previewing(study, arm):
    person = Person(study)
    person.query = "?" + preview_path(study, arm).partition("?")[2]
    return person.join()


def test_a_level_changes_settings_texts_and_labels_and_leaves_blocks_out(make_blocks):
    texts = {"think.outcome": "Be quick.", "trial.title": "Race {number}"}
    fast = {"rating": {"think_seconds": 7, "texts": texts}, "page": {"skip": True}}
    factors = {"pace": {"slow": {}, "fast": fast}}
    study = make_blocks(page(), rating(instructions=False), factors=factors)
    people = [Person(study).join() for _ in range(2)]
    quick, slow = sorted(people, key=lambda person: person.row.levels["pace"])
    step = quick.step
    assert (step["name"], step["full_wait_ms"]) == ("think", 7000)
    assert step["html"] == "<p>Be quick.</p>\n"
    assert step["labels"]["trial.title"] == "Race {number}"
    assert quick.row.passages.get(block__key="page").state == "skipped"
    step = slow.advance(slow.step)
    assert (step["name"], step["full_wait_ms"]) == ("think", 0)
    assert step["labels"]["trial.title"] == "Game {number} of {count}"


def test_a_level_is_drawn_only_when_a_block_needs_it(make_blocks):
    study = make_blocks(questionnaire(), page(), factors=TITLES)
    person = Person(study).join()
    assert person.row.levels == {}
    person.go_to("page")
    assert person.row.levels.keys() == {"tone"}


def test_a_quiz_shows_the_instructions_of_the_persons_own_arm(make_blocks):
    factors = {"pace": {"slow": {"rating": {"think_seconds": 77}}, "fast": {}}}
    study = make_blocks(quiz(), rating(ask="both"), factors=factors, people=1)
    people = [Person(study).join() for _ in range(4)]
    assert len({(person.row.levels["pace"], person.row.condition) for person in people}) == 4
    for person in people:
        is_slow = person.row.levels["pace"] == "slow"
        assert ("77" in person.step["html"]) == is_slow
        assert ("77" in person.advance(person.step)["instructions"]) == is_slow
    assert not has_room(study)


def test_factors_drawn_at_different_blocks_fill_every_arm_and_replace_dropouts(make_blocks):
    late = {"a": {}, "b": {"late": {"title": "B"}}, "c": {"late": {"title": "C"}}}
    study = make_blocks(page(), page("late"), factors=TITLES | {"late": late}, people=2)
    assert (len(arms_of(study)), places_in(study)) == (6, 12)
    people = [Person(study).join() for _ in range(12)]
    assert "exit" in Person(study).greeting()
    for leaver in people[:5]:
        leaver.submit()
        leaver.post("withdraw/")
    people = people[5:] + [Person(study).join() for _ in range(5)]
    for person in people:
        person.finish()
    arms = Counter(tuple(sorted(person.row.levels.items())) for person in people)
    assert list(arms.values()) == [2] * 6
    assert not has_room(study)


def test_somebody_who_comes_back_late_cannot_overfill_their_arm(make_blocks, clock):
    study = make_blocks(page(), factors=TITLES, people=1)
    first, second = Person(study).join(), Person(study).join()
    clock.advance(31 * 60)
    newcomer = Person(study).join()
    replaced, other = sorted([first, second], key=lambda p: p.row.levels != newcomer.row.levels)
    assert replaced.state["exit"]["reason"] == "inactive"
    assert other.step["name"] == "page"


def test_without_a_number_of_people_each_arm_meets_the_targets(make_blocks):
    factors = {"pace": {"slow": {"rating": {"practice_side": 4}}, "fast": {}}}
    block = rating(games=[GAME, OTHER_GAME], games_per_person=1, target=1)
    study = make_blocks(block, factors=factors)
    people = [Person(study).join().row for _ in range(places_in(study))]
    cells = {(person.levels["pace"], person.trials.get().game.code) for person in people}
    assert (len(people), len(cells), has_room(study)) == (4, 4, False)


def test_the_seed_decides_the_levels(make_blocks):
    def drawn(slug, seed):
        study = make_blocks(page(), factors={"f": dict.fromkeys("abcdef")}, slug=slug, seed=seed)
        return [Person(study).join().row.levels["f"] for _ in range(4)]

    assert drawn("one", 1) == drawn("again", 1) != drawn("other", 2)


def test_a_factor_that_begins_at_a_play_block_belongs_to_the_pair(make_blocks):
    factors = {"read": {"short": {}, "long": {"play": {"read_seconds": 9}}}}
    study = make_blocks(playing(), factors=factors, people=2)
    people = arrive(study, 4)
    assert levels_in(people, "read") == {None: 4}
    tick(*people)
    assert levels_in(people, "read") == {"short": 2, "long": 2}
    for person in people:
        level = person.row.levels["read"]
        assert person.player.pair.levels == {"read": level}
        assert person.step["full_wait_ms"] == (9000 if level == "long" else 0)


def test_partners_share_a_level_that_they_needed_earlier(make_blocks):
    factors = {"stakes": {"low": {}, "high": {"play": {"win_bonus": 2}}}}
    study = make_blocks(playing(**BONUS_TEXT), factors=factors, people=2)
    people = [Rival(study).join() for _ in range(4)]
    levels = [person.row.levels["stakes"] for person in people]
    assert levels[0] == levels[1] != levels[2] == levels[3]
    for index in (0, 2):
        assert ("2.00" in people[index].step["html"]) == (levels[index] == "high")
        people[index].go_to("lobby")
    tick(people[0], people[2])
    assert not study.pairs.exists()
    for index in (1, 3):
        people[index].go_to("lobby")
    tick(*people)
    for pair in (people[:2], people[2:]):
        match, winner, loser = begin(pair)
        loser.act("surrender", match=match.pk)
        assert winner.bonuses == [200 if winner.row.levels["stakes"] == "high" else 50]


def test_todays_conditions_are_factors(make_blocks, exported):
    study = make_blocks(playing(ask="both", opponents="both"), people=2)
    assert list(arms_of(study)) == ["outcome/people", "outcome/model", "fun/people", "fun/model"]
    people = arrive(study, 8)
    assert levels_in(people, "opponents") == {"people": 4, "model": 4}
    tick(*people)
    rows = exported(study, "participants").query("factor_opponents == 'people'")
    assert Counter(rows.arm) == {"outcome/people": 2, "fun/people": 2}
    assert list(rows.factor_condition) == list(rows.condition)


def test_a_factor_of_the_studys_own_may_be_named_condition(make_blocks, exported):
    levels = {"outcome": {}, "fun": {"rating": {"ask": "fun"}}}
    study = make_blocks(rating(), factors={"condition": levels})
    for _ in range(2):
        Person(study).join().finish()
    arms = exported(study, "participants").set_index("participant").arm
    judged = exported(study, "judgements").set_index("participant").condition
    assert dict(arms) == dict(judged)
    assert set(arms) == {"outcome", "fun"}


def test_an_heir_knows_how_many_games_its_arm_brings(make_blocks):
    factors = {"load": {"one": {"rating": {"games_per_person": 1}}, "two": {}}}
    heir = rating("after", games_from="rating", texts={"instructions.outcome": "{games} games"})
    study = make_blocks(rating(games=[GAME, OTHER_GAME], instructions=False), heir, factors=factors)
    assert "1 games" in previewing(study, "one").go_to("instructions").step["html"]


@pytest.mark.parametrize(("arm", "title"), [("calm", "A pause"), ("urgent", "Hurry")])
def test_a_preview_picks_its_arm(make_blocks, arm, title):
    study = make_blocks(page(), factors=TITLES)
    assert previewing(study, arm).step["title"] == title
    assert preview_block(study.blocks.get(), arm).levels == {"tone": arm}


def test_a_text_that_quotes_another_blocks_varying_setting_is_pointed_out(make_blocks):
    factors = {"pace": {"slow": {"rating": {"think_seconds": 60}}, "fast": {}}}
    intro = page(text="You have {think_seconds} s.")
    study = make_blocks(intro, rating(), factors=factors, opened=False)
    assert any("{think_seconds} differs between arms" in line for line in missing_for_launch(study))


def test_simulated_partners_share_their_arm_and_order(make_blocks, run_jobs, exported):
    factors = {"stakes": {"low": {}, "high": {"play": {"win_bonus": 2}}}}
    blocks = page(shuffle="s"), playing(shuffle="s", ask="nothing", **BONUS_TEXT)
    study = make_blocks(*blocks, factors=factors)
    queue_participants(study, 8)
    run_jobs()
    people = exported(study, "participants")
    assert list(people.groupby(["arm", "order_s"]).size()) == [2] * 4
    assert {pair.played_by for pair in study.pairs.all()} == {"simulated-simulated"}


def test_monitor_and_a_participants_page_show_the_arms(make_blocks, client, researcher):
    study = make_blocks(page(), factors=TITLES, people=3)
    done = Person(study).join().finish()
    Person(study).join()
    client.force_login(researcher)
    [spread] = client.get("/admin/studies/mixed/monitor/").context["spreads"]
    level = done.row.levels["tone"]
    assert spread.counts.pop(level) == {"completed": 1}
    assert (list(spread.counts.values()), spread.wanted) == ([{"under_way": 1}], 3)
    page_of_theirs = client.get(f"/admin/experiments/participant/{done.row.pk}/change/")
    assert f"tone: {level}" in page_of_theirs.text


def test_link_parameters_are_kept_exported_and_erased(make_blocks, exported):
    study = make_blocks(page(), link_params=["course", "group"])
    person = Person(study, course="=PSY 101\0", group="{{%GROUP%}}", other="x").join().row
    row = exported(study, "participants").iloc[0]
    assert row.link_course == "'=PSY 101"
    assert row.isna().link_group
    assert "link_other" not in row
    erase(person)
    assert exported(study, "participants").link_course.isna().all()


def test_a_pair_keeps_its_version_when_a_partner_is_erased(make_blocks):
    stakes = {"a": {"play": {"win_bonus": 2}}, "b": {"play": {"win_bonus": 2}}}
    study = make_blocks(playing(), factors={"stakes": stakes})
    _, stayer, leaver = begin(pair_up(study))
    erase(leaver.row)
    assert stayer.bonuses == [200]


def test_a_dropout_at_the_last_questions_is_replaced_in_every_arm_and_may_finish(
    make_blocks, clock
):
    factors = {"f": {"both": {}, "one": {"b": {"skip": True}}}}
    blocks = rating("a", instructions=False), rating("b", instructions=False), questionnaire()
    study = make_blocks(*blocks, factors=factors, people=1)
    silent = [Person(study).join().go_to("survey") for _ in range(2)]
    clock.advance(3600)
    assert levels_in([Person(study).join().finish() for _ in range(2)], "f") == {
        "both": 1,
        "one": 1,
    }
    assert [person.finish().row.exit for person in silent] == ["completed"] * 2


def test_whoever_skips_a_play_block_still_has_a_whole_arm(make_blocks, exported):
    factors = {
        "training": {"some": {}, "none": {"play": {"skip": True}}},
        "pace": {"a": {}, "b": {"play": {"move_limit_seconds": 20}}},
    }
    study = make_blocks(playing(ask="both", opponents="both"), page(), factors=factors, people=2)
    for _ in range(4):
        Person(study).join()
    skipping = exported(study, "participants").query("factor_training == 'none'")
    assert len(skipping) > 0
    assert set(skipping.arm) <= arms_of(study).keys()


def test_instructions_that_a_level_turns_on_quote_the_persons_own_bonus(make_blocks):
    factors = {
        "told": {"no": {}, "yes": {"play": {"instructions": True}}},
        "pay": {"low": {"play": {"win_bonus": 1}}, "high": {"play": {"win_bonus": 2}}},
    }
    study = make_blocks(playing(instructions=False, **BONUS_TEXT), factors=factors)
    people = [Person(study).join() for _ in range(3)]
    told = next(person for person in people if person.row.levels["told"] == "yes")
    assert {"low": "1.00", "high": "2.00"}[told.row.levels["pay"]] in told.step["html"]


def test_simulated_partners_stay_together_where_an_arm_skips_the_matches(make_blocks, run_jobs):
    factors = {"training": {"some": {}, "none": {"play": {"skip": True}}}}
    study = make_blocks(playing(ask="nothing"), page(), factors=factors)
    queue_participants(study, 8)
    run_jobs()
    assert [pair.played_by for pair in study.pairs.all()] == ["simulated-simulated"] * 2
