"""The export and the API's tables of a study of several blocks."""

from contextlib import chdir
from dataclasses import replace
from functools import partial

import frictionless
import pandas as pd
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from knox.models import AuthToken

from analysis.export.folder import write_export
from analysis.export.tables import tables_of
from benchmarks.crowd import multiply
from experiments.models import Judgement
from experiments.tasks.questionnaire.tables import SURVEY_ANSWERS
from experiments.tasks.questionnaire.task import Questionnaire
from games import InputError
from games.models import Game
from tests.support.mixed import GAMES, TABS, long_study_of, open_design, simulate
from tests.support.players import begin, pair_up

NO_JUDGEMENTS = """
firstplay_design: 2
title: One question
slug: learning
blocks:
  - {key: about, task: questionnaire, items: [{key: note, kind: text, prompt: Anything else}]}
"""
OF_TRIALS = ("judgements", "matches", "moves", "draw_offers", "suggestions", "steps")
OF_NO_BLOCK = {
    *("participants", "predictions", "quality_flags", "demographics"),
    *("ledger", "payments", "history"),
}


@pytest.fixture
def long_study(replayed, researcher, run_jobs):
    """Three people: a pair, and one whose opponent is the model in both play blocks."""
    return replayed("three in many blocks", partial(long_study_of, 3, researcher, run_jobs))


def read_valid_export(study, folder):
    """Its tables, once the package, the codebook and the workbook agree with them."""
    write_export(study, folder, excel=True)
    with chdir(folder):
        assert frictionless.validate("datapackage.json").flatten(["type", "note"]) == []
    tables = {path.stem: pd.read_csv(path) for path in folder.glob("*.csv")}
    sheets = pd.read_excel(folder / "data.xlsx", sheet_name=None)
    shapes = {name: table.shape for name, table in tables.items()}
    assert {name: sheet.shape for name, sheet in sheets.items()} == shapes
    described = tables.pop("codebook").groupby("file").column.agg(list).to_dict()
    assert described == {f"{name}.csv": list(table) for name, table in tables.items()}
    return tables


def test_a_mixed_export_is_valid_and_names_each_rows_block(long_study, tmp_path):
    tables = read_valid_export(long_study, tmp_path)
    assert {name for name, table in tables.items() if "block" not in table} == OF_NO_BLOCK
    assert [name for name in OF_TRIALS if "round" not in tables[name]] == []
    judged = tables["judgements"]
    in_blocks = judged.block.value_counts().to_dict()
    assert in_blocks == {"before": 6, "matches": 6, "watching": 6, "after": 6, "rewatch": 3}
    assert set(judged["round"]) == {1}
    assert not judged.duplicated(["participant", "block", "game"]).any()
    assert set(judged.dropna(subset="opponent_skill").block) == {"matches"}
    assert set(judged.dropna(subset="p1_skill").block) == {"watching", "rewatch"}
    assert tables["matches"].block.value_counts().to_dict() == {"matches": 4, "again": 2}
    assert set(tables["suggestions"].block) == {"watching", "rewatch"}

    about = pd.read_csv(tmp_path / "codebook.csv").set_index(["file", "column"]).description
    assert about["judgements.csv", "seat"].endswith("“Rate games” and “Watch and predict”.")
    assert "In the block “matches”" in about["participants.csv", "played_by"]


def test_each_play_block_has_its_own_pairs(long_study, exported):
    passages = exported(long_study, "passages").dropna(subset="pair")
    pairs = passages.groupby("block").pair.agg(set).to_dict()
    assert pairs == exported(long_study, "matches").groupby("block").pair.agg(set).to_dict()
    assert len(pairs["matches"] | pairs["again"]) == 4
    first_pairs = list(passages[passages.block == "matches"].pair)
    assert list(exported(long_study, "participants").pair) == first_pairs


def test_a_study_without_judgements_exports_its_answers(researcher, run_jobs, tmp_path):
    study = open_design(researcher, run_jobs, NO_JUDGEMENTS)
    simulate(study, 2, run_jobs)
    tables = read_valid_export(study, tmp_path)
    assert "judgements" not in tables
    assert list(tables["survey_answers"].block) == ["about"] * 2


def test_a_tasks_table_cannot_take_the_name_of_a_common_one(researcher, run_jobs, monkeypatch):
    study = open_design(researcher, run_jobs, NO_JUDGEMENTS)
    monkeypatch.setattr(Questionnaire, "tables", [replace(SURVEY_ANSWERS, name="steps")])
    with pytest.raises(InputError, match="questionnaire has a table named steps"):
        tables_of(study)


def test_an_outlier_in_one_block_stays_in_the_other(researcher, run_jobs, exported, paymaster):
    study = open_design(researcher, run_jobs)
    for number in range(10):
        person = study.participants.create(pseudonym=f"p{number}", kind="human")
        for key, outlier in (("before", 3), ("after", 7)):
            block = study.blocks.get(key=key)
            trial = person.trials.create(block=block, game=Game.of(GAMES[0]), condition="outcome")
            Judgement.objects.create(trial=trial, win=0 if number == outlier else 70, draw=20)
    expected = [("p3", "before"), ("p7", "after")]
    judged = exported(study, "judgements").dropna(subset="excluded")
    assert list(zip(judged.participant, judged.block, strict=True)) == expected
    flags = paymaster.get(f"{TABS}exclusions/")
    assert [(flag["participant"], flag["block"]) for flag in flags.context["flags"]] == expected
    assert "<td>after</td>" in flags.text


def test_the_skill_of_an_opponent_counts_once_among_standard_answers(make_play, exported):
    """Ten of their 12 sliders are standard. With each skill twice, it would be 12 of 16."""
    study = make_play(rounds=2)
    people = pair_up(study)
    for skill in (50, 30, 50, 30):
        match, *_ = begin(people)
        people[0].act("surrender", match=match.pk)
        people[0].go_to("rate").submit(win=50, draw=0)
        people[0].submit(skill=skill)
        people[1].go_to("rate")
    assert list(exported(study, "exclusions").reason) == ["standard_answers"]


def test_the_api_gives_the_rows_of_the_export(long_study, researcher, client, tmp_path):
    counts = write_export(long_study, tmp_path)
    headers = {"Authorization": f"Token {AuthToken.objects.create(researcher)[1]}"}
    url = "/api/v1/studies/learning/tables/"
    listed = client.get(url, headers=headers).json()
    assert {f"{table['name']}.csv" for table in listed} == set(counts) - {"codebook.csv"}
    for table in listed:
        rows = client.get(f"{url}{table['name']}/?limit=1000", headers=headers).json()["results"]
        stored = pd.read_csv(tmp_path / f"{table['name']}.csv")
        assert len(rows) == len(stored)
        assert all(list(row) == list(stored) for row in rows)


def test_more_people_take_no_more_queries(long_study, paymaster, tmp_path):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            write_export(long_study, tmp_path)
            for tab in ("results", "monitor", "exclusions", "live", "boards", "data"):
                assert paymaster.get(f"{TABS}{tab}/").status_code == 200
            assert paymaster.get("/admin/play/match/?study=learning").status_code == 200
        return len(captured)

    few = queries()
    multiply(10)
    assert long_study.participants.count() == 30
    assert queries() == few
