"""The exclusion rules, and a plan's choice among them."""

import json
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection

from analysis.export.folder import write_export
from experiments.models import Judgement, Study
from games.models import Game
from modeling.statistics.exclusions import flag_exclusions, trimmed_by
from tests.support.made_up import GAMES, Export, ratings

PLAY = [{"key": "matches", "task": "play"}]


def flags_of(export, **plan):
    flags = flag_exclusions(
        export.people,
        export.tables.get("judgements", ()),
        export.settings | {"plan": plan},
        answers=export.tables.get("survey_answers", ()),
    )
    return [(flag.participant, flag.reason, flag.applied) for flag in flags]


@pytest.mark.parametrize(
    ("sliders", "rounds", "flagged"),
    [
        ({"win": 50, "draw": 100}, 1, False),
        ({"win": 50, "draw": 100}, 2, False),
        ({"win": 50, "draw": 100}, 3, True),
        ({"win": None, "draw": None, "fun": 0}, 3, False),
        ({"win": None, "draw": None, "fun": 0}, 4, True),
    ],
)
def test_standard_answers_need_eight_sliders(tmp_path, sliders, rounds, flagged):
    export = Export(tmp_path, PLAY, [{"status": "dropped_out"}])
    for number in range(rounds):
        export.judge("matches", export.people[0], 50, GAMES[:1], round=number, opponent_skill=50)
        export.tables["judgements"][-1] |= sliders
    assert flags_of(export) == [("p0", "standard_answers", True)] * flagged


@pytest.fixture
def troubled(tmp_path):
    """Each of the first five people has something against them."""
    people = [{}, {}, {"status": "dropped_out"}, {}, {}, *[{}] * 10]
    export = Export(tmp_path, PLAY, people)
    for name, misses in (("p0", 2), ("p1", 1)):
        for correct in [None, True, *[False] * misses]:
            export.add("survey_answers", participant=name, correct=correct)
    for number in range(3):
        standard = {"round": number + 2, "opponent_skill": 50}
        export.judge("matches", export.people[3], 100, GAMES[:1], **standard)
    export.judge("matches", export.people[4], 30, GAMES[:1], after_cut_short=True)
    for number, person in enumerate(export.people[5:]):
        export.judge("matches", person, 30 if number else 80, GAMES[1:2])
    return export


@pytest.mark.parametrize(
    ("plan", "expected"),
    [
        ({}, {"p3": "standard_answers", "p4": "cut_short", "p5": "outlier"}),
        ({"exclude": []}, {}),
        ({"exclude": ["missed_checks"]}, {"p0": "missed_checks", "p1": "missed_checks"}),
        ({"exclude": ["missed_checks"], "missed_checks_allowed": 1}, {"p0": "missed_checks"}),
        ({"exclude": ["incomplete"]}, {"p2": "incomplete"}),
        ({"exclude": ["standard_answers"]}, {"p3": "standard_answers"}),
        ({"exclude": ["cut_short"]}, {"p4": "cut_short"}),
        ({"exclude": ["outlier"]}, {"p5": "outlier"}),
    ],
)
def test_only_the_planned_rules_apply(troubled, plan, expected):
    assert flags_of(troubled, **plan) == [(*flag, True) for flag in expected.items()]


def test_keep_overrides_each_planned_rule_and_a_withdrawal_comes_first(troubled):
    troubled.people[0] |= {"decision": "keep", "status": "dropped_out"}
    troubled.people[1] |= {"decision": "keep", "status": "withdrew"}
    assert flags_of(troubled, exclude=["missed_checks", "incomplete"]) == [
        ("p0", "missed_checks", False),
        ("p0", "incomplete", False),
        ("p1", "withdrew", True),
        ("p2", "incomplete", True),
    ]


@pytest.mark.parametrize(
    ("settings", "trimmer"),
    [
        ({"citation": "From a file", "already_filtered": False}, "us"),
        ({"citation": "Collins et al.", "already_filtered": True}, "authors"),
        ({"already_filtered": False, "plan": {"exclude": []}}, None),
        # Older exports
        ({"citation": "Collins et al."}, "authors"),
        ({"citation": "Collins et al.", "kind": "play"}, "us"),
        ({}, "us"),
    ],
)
def test_who_trims_a_study(tmp_path, settings, trimmer):
    export = Export(tmp_path, ratings("rating"), [{}] * 10)
    export.settings |= {"kind": "rating"} | settings
    for person in export.people:
        export.judge("rating", person, 50, GAMES[:1])
    assert trimmed_by(export.settings) == trimmer
    assert len(export.read().judgements["rating"]) == (9 if trimmer == "us" else 10)


@pytest.mark.parametrize(("filtered", "outliers"), [(False, 1), (True, 0)])
def test_an_imported_study_is_trimmed_unless_its_authors_did_that(
    study, exported, tmp_path, filtered, outliers
):
    about = {"block": study.blocks.get(key="rating"), "game": Game.of(GAMES[0])}
    for number, win in enumerate([30] * 9 + [90]):
        person = study.participants.create(pseudonym=f"p{number}", kind="human")
        trial = person.trials.create(condition="outcome", **about)
        Judgement.objects.create(trial=trial, win=win, draw=0)
    Study.objects.update(citation="Another lab", already_filtered=filtered)
    assert len(exported(study, "exclusions")) == outliers
    write_export(study, tmp_path / "whole")
    assert json.loads((tmp_path / "whole/study.json").read_text())["already_filtered"] == filtered


def test_the_migration_marks_the_published_ratings_alone(db):
    for slug, kind, citation in [
        ("a", "rating", "Paper"),
        ("b", "play", "Paper"),
        ("c", "rating", ""),
    ]:
        Study.objects.create(slug=slug, kind=kind, citation=citation)
    migration = import_module("experiments.migrations.0016_analysis_plans")
    migration.mark_the_published_ratings(apps, connection.schema_editor())
    assert Study.objects.get(already_filtered=True).slug == "a"
