"""Analyses of export folders that hold several blocks."""

import json
import re
import shutil

import pandas as pd
import pytest
from django.core.management import call_command

from analysis.export.folder import write_export
from analysis.report.writing import write_report
from groundwork.errors import InputError
from modeling import RandomGamer
from modeling.statistics.blocks import TABLES, blocks_of
from modeling.statistics.data import read_export
from modeling.statistics.exclusions import flag_exclusions
from modeling.statistics.predictions import Predictions
from modeling.statistics.suite import analyse
from tests.release.comparing import FROZEN
from tests.support import blocks as designs
from tests.support.figures import draw_only

RELEASED = {"rating": "rating-prolific", "play": "play-prolific", "watch": "watch-other"}
FOUR_BLOCKS = {"before": "rating", "matches": "play", "films": "watch", "after": "rating"}


class WithoutProofs(Predictions):
    def values(self, games):
        return dict.fromkeys(games, 0)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    shutil.unpack_archive(FROZEN / "exports.zip", folder)
    return {task: folder / slug for task, slug in RELEASED.items()}


@pytest.fixture
def export(released, tmp_path):
    """Writes an export in which each block holds the data of a released study of its task."""

    def read(task, name):
        return pd.read_csv(released[task] / f"{name}.csv", dtype=str)

    def write(slug, blocks):
        parts = {"participants": [read(task, "participants") for task in RELEASED]}
        for key, task in blocks.items():
            for name in TABLES.get(task, ()):
                table = read(task, name).assign(block=key)
                for column in table.columns.intersection(["match", "board", "stimulus"]):
                    table[column] = key + table[column]
                parts.setdefault(name, []).append(table)
        folder = tmp_path / slug
        folder.mkdir()
        for name, tables in parts.items():
            pd.concat(tables).to_csv(folder / f"{name}.csv", index=False)
        listed = [{"key": key, "task": task} for key, task in blocks.items()]
        settings = {"slug": slug, "title": slug, "kind": "mixed", "citation": "", "blocks": listed}
        (folder / "study.json").write_text(json.dumps(settings))
        return folder

    return write


def analysed(data):
    return analyse(data, WithoutProofs(), [RandomGamer()])


def test_each_block_gives_the_results_that_it_would_as_a_study(
    export, released, tmp_path, monkeypatch
):
    data = read_export(export("learning", {"about": "questionnaire"} | FOUR_BLOCKS))
    assert list(data.judgements) == ["rating", "play", "watch", "rating_after"]
    done = analysed(data)
    apart = analysed(read_export(*released.values()))
    assert set(done.findings) - set(apart.findings) == {"contrasts", "payoff_in_rating_after"}
    for name in set(apart.findings) - {"cost"}:
        assert done.findings[name].rows == apart.findings[name].rows, name
    assert done.findings["payoff_in_rating_after"].rows == apart.findings["payoff"].rows

    draw_only(monkeypatch)
    (tmp_path / "report").mkdir()
    write_report(data, done, {}, tmp_path / "report")
    page = (tmp_path / "report/report.html").read_text()
    assert "Expected payoff, zero-shot (block “before”)" in page
    assert "Expected payoff, after playing and watching (block “after”)" in page
    assert "“matches”: a play block. Judgements: after playing." in page


def test_ratings_after_play_are_never_taken_for_zero_shot(export, released):
    late = export("late", {"matches": "play", "2": "rating"})
    data = read_export(late)
    assert data.blocks["rating"][0].when == "after playing"
    assert "people" not in set(analysed(data).findings["optimal"].results.agent)

    both = read_export(late, released["rating"])
    assert list(both.judgements) == ["rating", "play", "rating_late_2"]
    assert [block.study for block in both.blocks["rating"]] == ["rating-prolific"]


def test_the_same_block_of_two_studies_is_pooled(export):
    first = export("first", FOUR_BLOCKS)
    alone = read_export(first).judgements
    pooled = read_export(first, export("second", FOUR_BLOCKS)).judgements
    assert {name: len(table) for name, table in pooled.items()} == {
        name: 2 * len(table) for name, table in alone.items()
    }


def test_two_play_blocks_pool_their_moves_and_say_so(export, released):
    data = read_export(export("twice", {"slow": "play", "null": "play"}))
    assert list(data.judgements) == ["play", "play_null"]
    assert len(data.moves) == 2 * len(read_export(released["play"]).moves)
    assert "blocks slow and null are pooled" in analysed(data).notes[0]


def test_a_study_with_nothing_to_judge_is_read_and_a_missing_table_is_named(export):
    data = read_export(export("survey", {"about": "questionnaire", "memory": "recall"}))
    assert data.judgements == {}
    assert list(analysed(data).findings) == ["sample"]

    folder = export("cut", FOUR_BLOCKS)
    (folder / "moves.csv").unlink()
    with pytest.raises(InputError, match=r"moves\.csv is unreadable"):
        read_export(folder)
    with pytest.raises(InputError, match="Unzip the export"):
        read_export(folder / "participants.csv")


def test_an_outlier_is_found_and_left_out_within_its_block(export):
    folder = export("twice", {"before": "rating", "after": "rating"})
    person = {"participant_kind": "human", "status": "completed", "decision": None}
    people = [person | {"participant": f"p{n}", "decision_note": None} for n in range(10)]
    wins = {"before": [60] + [20] * 9, "after": [80] * 9 + [60]}
    rows = [
        person | {"block": block, "game": "4x4, 3", "condition": "outcome", "win": win, "draw": 0}
        for block in wins
        for person, win in zip(people, wins[block], strict=True)
    ]
    flags = flag_exclusions(people, rows, json.loads((folder / "study.json").read_text()))
    assert [(flag.participant, flag.block) for flag in flags] == [("p0", "before"), ("p9", "after")]

    pd.DataFrame(people).to_csv(folder / "participants.csv", index=False)
    pd.DataFrame(rows).to_csv(folder / "judgements.csv", index=False)
    judgements = read_export(folder).judgements
    assert list(judgements["rating"].win) == [20] * 9
    assert list(judgements["rating_after"].win) == [80] * 9


@pytest.mark.slow
@pytest.mark.once
def test_one_report_covers_simulated_participants_in_four_blocks(
    transactional_db, run_jobs, tmp_path
):
    games = '"3x3, 3", "3x4, 3", "4x4, 3", "3x3, 3 L"'
    study = designs.study_from(designs.FOUR_BLOCKS.replace('"3x3, 3", "3x4, 3"', games))
    run_jobs()
    call_command("simulate_participants", study.slug, n=6)  # contrasts need three pairs
    call_command("analyze", study.slug, "--agent", "random", "--out", tmp_path / "report")

    write_export(study, tmp_path / "export")
    exported = pd.read_csv(tmp_path / "export/judgements.csv")
    analyses = {
        "before": "payoff",
        "matches": "payoff_after_play",
        "watching": "payoff_after_watching",
        "after": "payoff_in_rating_after",
    }
    for block, analysis in analyses.items():
        given = exported[(exported.block == block) & exported.excluded.isna()]
        drawn = pd.read_csv(tmp_path / f"report/figures/{analysis}-games.csv")
        means = dict(zip(drawn.game, drawn.people, strict=True))
        assert len(means) == 4
        assert means == pytest.approx(given.groupby("game").payoff.mean().to_dict()), block

    page = (tmp_path / "report/report.html").read_text()
    titles = re.findall(r"<h2[^>]*>(.*?)</h2>", page)
    assert titles[:6] == [
        "Participants",
        "Contrasts",
        "Expected payoff, zero-shot (block “before”)",
        "Expected payoff, after playing (block “matches”)",
        "Expected payoff, after playing and watching (block “watching”)",
        "Expected payoff, after playing and watching (block “after”)",
    ]
    assert {"Moves", "Watchers", "Against real matches"} <= set(titles)


def test_a_block_that_is_left_out_gives_nobody_experience():
    blocks = [{"key": "a", "task": "play", "skip": True}, {"key": "b", "task": "rating"}]
    [rating] = blocks_of({"slug": "pilot", "kind": "rating", "blocks": blocks})
    assert rating.when == "zero-shot"
