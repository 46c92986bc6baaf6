"""Factors in design files and on the Design page."""

import re

import pytest
import yaml

from experiments.design.files import write_design
from experiments.design.lifecycle import clone_study
from experiments.design.translating import translate_study
from experiments.models import Study
from groundwork.errors import InputError
from tests.support.blocks import study_from
from tests.support.designs import GAME, OTHER_GAME, page, playing, rating, watching
from tests.support.forms import form_at
from tests.support.people import Person

DESIGN = "/admin/studies/mixed/design/"
FAST = f"{DESIGN}factors/pace/fast/?block=rating"


def fast(**by_block):
    return {"factors": {"pace": {"slow": {}, "fast": by_block}}}


def factors_in(study):
    study.refresh_from_db()
    return yaml.safe_load(write_design(study))["factors"]


def test_factors_keep_their_order_and_values_through_a_file_and_a_clone(researcher):
    study = study_from(
        """
        firstplay_design: 2
        title: Pilot
        link_params: [course]
        factors:
          zeal:
            none: null
            some:
            10: {r: {think_seconds: 10, games_per_person: null, texts: {think.fun: Quick}}}
          bonus: {no: {p: {skip: yes}}, high: {p: {win_bonus: "1,5"}}}
        blocks:
          - {key: r, task: rating, games: ["3x3, 3"], games_per_person: 1, shuffle: s}
          - {key: p, task: play, games: ["3x3, 3"], shuffle: s}
        """
    )
    changes = {"games_per_person": "", "think_seconds": 10, "texts": {"think.fun": "Quick"}}
    assert list(factors_in(study).items()) == [
        ("zeal", {"none": {}, "some": {}, "10": {"r": changes}}),
        ("bonus", {"no": {"p": {"skip": True}}, "high": {"p": {"win_bonus": "1.50"}}}),
    ]
    for copy in (study_from(write_design(study)), clone_study(study, owner=researcher)):
        assert write_design(copy) == write_design(study).replace("pilot", copy.slug, 1)
        assert copy.link_names == ["course"]


SEVEN = {f"f{number}": {"a": {}, "b": {}} for number in range(7)}
TWICE = {name: {"a": {}, "b": {"rating": {"think_seconds": 5}}} for name in ("one", "two")}
NOWHERE = {"f": {level: {"rating": {"skip": True}} for level in "ab"}}
HEIR = rating("after", games_from="rating")
EACH_THEIR_OWN = rating(games=[GAME, OTHER_GAME], games_per_person=1)
REFUSED = [
    (
        [rating()],
        fast(rating={"think_second": 1}),
        "factors: pace: fast: block 'rating': The name 'think_second' is unknown. Did you mean "
        "'think_seconds'?",
    ),
    ([rating()], fast(ratin={}), "'ratin' is unknown. Did you mean 'rating'?"),
    ([rating()], fast(rating={"think_seconds": -1}), "block 'rating': think_seconds: Ensure"),
    ([rating()], fast(rating={"texts": {"nope": "x"}}), "texts: The name 'nope' is unknown"),
    ([rating()], fast(rating={"games": [GAME]}), "games cannot differ between arms"),
    ([watching()], fast(watch={"sample_seed": 3}), "sample_seed cannot differ between arms"),
    ([rating()], fast(rating={"ask": "both"}), "Block “rating”: A level cannot change a setting"),
    (
        [rating(think_seconds=20)],
        fast(rating={"think_limit_seconds": 10}),
        "Block “rating”: With pace “fast”: ",
    ),
    (
        [rating(), HEIR],
        fast(rating={"skip": True}),
        "Block “after”: It takes its games from “rating”, which is left out with pace “fast”.",
    ),
    ([rating()], {"factors": {"pace": {"only": {}}}}, "factors: pace: A factor has from 2 to 12"),
    ([rating()], {"factors": {"pace": ["a", "b"]}}, "factors: pace: This must be names with"),
    ([rating()], {"factors": {"my pace": {}}}, "factors: 'my pace': Enter a valid"),
    ([rating()], {"factors": SEVEN}, "at most 6 factors"),
    ([rating()], {"factors": {name: dict.fromkeys("abcdefghi") for name in "xy"}}, "makes 81 arms"),
    ([rating()], {"factors": TWICE}, "“one” and “two” both change think_seconds"),
    ([rating()], {"factors": NOWHERE}, "Block “rating”: Every arm leaves it out."),
    ([page(shuffle="s"), rating()], {}, "Block “page”: No other block is shuffled"),
    ([page(shuffle="s"), rating(), page("c", shuffle="s")], {}, "must be neighbours"),
    ([rating(shuffle="s"), HEIR | {"shuffle": "s"}], {}, "which shuffling may put after it"),
    (
        [EACH_THEIR_OWN, playing(games_from="rating")],
        {"people": 2},
        "Block “play”: Nobody could be paired",
    ),
    ([EACH_THEIR_OWN | {"target": 1}, playing(games_from="rating")], {}, "Nobody could be paired"),
    ([page()], {"link_params": ["a=b"]}, "link_params: 'a=b' must be"),
    ([page()], {"link_params": ["PROLIFIC_PID"], "recruiter": "prolific"}, "recruiter's id"),
]


@pytest.mark.parametrize(("blocks", "fields", "reason"), REFUSED, ids=range(len(REFUSED)))
def test_a_design_that_cannot_run_is_refused_with_its_place(make_blocks, blocks, fields, reason):
    with pytest.raises(InputError, match=re.escape(reason)):
        make_blocks(*blocks, **fields)
    assert not Study.objects.filter(status="open").exists()


def test_a_change_of_language_names_the_texts_of_levels(make_blocks):
    study = make_blocks(rating(), opened=False, **fast(rating={"texts": {"think.fun": "Quick"}}))
    study.language = "de"
    assert translate_study(study, source="en") == ["think.fun of block “rating” with pace “fast”"]


@pytest.fixture
def draft(make_blocks, client, researcher):
    client.force_login(researcher)
    return make_blocks(rating(think_seconds=30), opened=False)


def save(client, url, **typed):
    return client.post(url, form_at(client, url) | typed, follow=True)


def add_pace(client):
    return save(client, f"{DESIGN}factors/", name="pace", level_1="slow", level_2="fast")


def test_a_factor_is_built_renamed_and_removed_on_the_design_page(draft, client):
    add_pace(client)
    shown = save(client, FAST, think_seconds="5", **{"texts-think.fun": "Quick"}).text
    assert "Least seconds to think about each game: 5 · The text think.fun: “Quick”" in shown
    changes = {"rating": {"think_seconds": 5, "texts": {"think.fun": "Quick"}}}
    assert factors_in(draft) == {"pace": {"slow": {}, "fast": changes}}
    save(client, f"{DESIGN}factors/pace/", name="speed", level_1="calm", level_2="quick")
    assert factors_in(draft) == {"speed": {"calm": {}, "quick": changes}}
    save(client, f"{DESIGN}factors/speed/quick/?block=rating", think_seconds="30")
    assert factors_in(draft)["speed"]["quick"] == {"rating": {"texts": {"think.fun": "Quick"}}}
    save(client, f"{DESIGN}factors/speed/", remove="")
    assert (factors_in(draft), draft.blocks.get().overrides) == ({}, {})


@pytest.mark.parametrize(
    ("typed", "levels"),
    [
        (["fast", "slow", ""], [("fast", 5), ("slow", 9)]),
        (["fast", "other", ""], [("fast", 5), ("other", None)]),
        (["slow", "medium", "fast"], [("slow", 9), ("medium", None), ("fast", 5)]),
    ],
)
def test_a_level_that_moves_to_another_box_keeps_its_own_changes(draft, client, typed, levels):
    add_pace(client)
    save(client, FAST, think_seconds="5")
    save(client, FAST.replace("fast", "slow"), think_seconds="9")
    save(client, f"{DESIGN}factors/pace/", level_1=typed[0], level_2=typed[1], level_3=typed[2])
    assert list(factors_in(draft)["pace"].items()) == [
        (name, {"rating": {"think_seconds": seconds}} if seconds else {})
        for name, seconds in levels
    ]


def test_saving_a_level_says_at_once_that_it_cannot_run(draft, client):
    assert "Most seconds to think about each game</dt><dd>No limit" in add_pace(client).text
    shown = save(client, FAST, think_seconds="20", think_limit_seconds="10").text
    assert "cannot run yet. Block “rating”: With pace “fast”: The most time to think" in shown


def test_a_second_press_or_an_older_tab_changes_nothing(draft, client):
    add_pace(client)
    assert "Another factor is named" in add_pace(client).text
    older_factor = form_at(client, f"{DESIGN}factors/pace/")
    older_level = form_at(client, FAST)
    save(client, f"{DESIGN}factors/pace/", level_3="medium")
    save(client, FAST, think_seconds="5")
    assert "Somebody changed the levels" in client.post(f"{DESIGN}factors/pace/", older_factor).text
    client.post(FAST, older_level | {"practice_side": "4"})
    changes = {"rating": {"think_seconds": 5, "practice_side": 4}}
    assert factors_in(draft) == {"pace": {"slow": {}, "fast": changes, "medium": {}}}


def test_factors_freeze_with_the_design(draft, client):
    add_pace(client)
    level = form_at(client, FAST)
    client.post("/admin/studies/mixed/open/")
    Person(draft).join()
    client.post(FAST, level | {"think_seconds": "5"})
    client.post(f"{DESIGN}factors/pace/", {"remove": ""})
    client.post(f"{DESIGN}factors/", {"name": "other", "level_1": "a", "level_2": "b"})
    assert factors_in(draft) == {"pace": {"slow": {}, "fast": {}}}
    assert client.get(FAST).context["is_read_only"]
