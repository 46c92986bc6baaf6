import codecs
import csv
import io
import json
import shutil

import pytest

from experiments.design.lifecycle import open_study
from experiments.models import Participant, Study
from experiments.predictions.self_play import queue_predictions
from experiments.published.rating_file import RATINGS, read_ratings
from experiments.published.ratings import import_ratings
from experiments.published.source import STIMULI
from games import InputError
from tests.support.docs import blocks, page


@pytest.fixture
def clone(published_data, tmp_path):
    for name in (RATINGS, STIMULI):
        (tmp_path / name).parent.mkdir(parents=True)
        shutil.copyfile(published_data / name, tmp_path / name)
    return tmp_path


@pytest.mark.slow
def test_the_import_reproduces_the_paper(
    prepared, published_data, run_jobs, exported, tmp_path, monkeypatch, capsys
):
    study, created = import_ratings(published_data)
    assert (created, import_ratings(published_data)[1]) == (True, False)
    queue_predictions(study)
    run_jobs()

    rows = exported(study, "judgements")
    assert dict(rows.condition.value_counts()) == {"outcome": 2376, "fun": 2464}
    assert dict(rows.groupby("condition").participant.nunique()) == {"outcome": 238, "fun": 246}
    means = rows.groupby("game")[["payoff", "model_payoff"]].mean().dropna()
    assert len(means) == 121
    assert means.payoff.corr(means.model_payoff) ** 2 == pytest.approx(0.87, abs=0.015)
    assert means.payoff["3x3, 3"] == pytest.approx(0.1208, abs=5e-5)
    monkeypatch.chdir(tmp_path)
    exec(blocks("data.md", "python")[0])  # on that export
    assert f"R² {float(capsys.readouterr().out):.3f}" in page("models.md")

    text, pad = (published_data / RATINGS).read_text(), exported(study, "scratchpad_events")
    marks = {"place": text.count("'blue']") + text.count("'red']")}
    marks |= {action: text.count(f"['{action.upper()}'") for action in ("undo", "clear")}
    assert dict(pad.action.value_counts()) == marks
    assert set(pad[pad.game.str.startswith("inf")].cols) == {13}

    assert "doi:10.1038/s41586-026-10722-1" in study.citation
    with pytest.raises(InputError, match="imported"):
        open_study(study)


def edit_cell(line, column, change):
    def edit(data):
        rows = list(csv.reader(io.StringIO(data.decode())))
        at = rows[0].index(column)
        rows[line - 1][at] = change(rows[line - 1][at])
        out = io.StringIO()
        csv.writer(out).writerows(rows)
        return out.getvalue().encode()

    return edit


def with_other_target(data):
    stimuli = json.loads(data)
    next(iter(stimuli.values()))["N"] = 7
    return json.dumps(stimuli).encode()


def with_first(value):
    return lambda cell: f"[{value}, {cell.partition(',')[2]}"


@pytest.mark.parametrize(
    ("name", "damage", "named"),
    [
        (RATINGS, None, "No such file"),
        (RATINGS, lambda data: b"", "the header lacks"),
        (RATINGS, lambda data: data[:30_000], r"line \d+: the row is cut off"),
        (RATINGS, lambda data: b"\n".join(data.split(b"\n")[:4]), "entries are missing, 239"),
        (RATINGS, lambda data: data.replace(b"all_scores", b"scores"), "lacks all_scores"),
        (RATINGS, edit_cell(2, "all_scores", with_first(101)), "line 2: all_scores holds 101"),
        (RATINGS, edit_cell(2, "time_read", with_first(1)), "line 2: .* not the published ones"),
        (RATINGS, edit_cell(3, "user_ids", lambda _: "['x']"), "line 3: .* user_ids has 1"),
        (RATINGS, edit_cell(3, "all_scores", lambda _: "[exit()]"), "line 3: all_scores"),
        (RATINGS, edit_cell(3, "scratchpad", lambda _: "[" * 9999), "line 3: scratchpad"),
        (RATINGS, edit_cell(4, "game_id", lambda _: "chess"), "line 4: game_id 'chess'"),
        (STIMULI, None, "No such file"),
        (STIMULI, lambda data: data[:500], r"line 1, column \d+"),
        (STIMULI, with_other_target, "its rules are '3x3, 7'"),
    ],
)
def test_damage_is_named_and_changes_nothing(prepared, clone, name, damage, named):
    if damage:
        (clone / name).write_bytes(damage((clone / name).read_bytes()))
    else:
        (clone / name).unlink()
    with pytest.raises(InputError, match=rf"{name.name}.*{named}"):
        import_ratings(clone)
    assert Study.objects.count() == Participant.objects.count() == 0


def test_a_file_saved_by_a_spreadsheet_reads_like_the_clean_one(clone):
    clean = read_ratings(clone)
    header, *rows = csv.reader(io.StringIO((clone / RATINGS).read_text()))
    out = io.StringIO()
    csv.writer(out, delimiter=";").writerows(
        [["Ratings"], [], map(str.upper, header), *rows, [""] * 9]
    )
    (clone / RATINGS).write_bytes(codecs.BOM_UTF8 + out.getvalue().encode())
    assert read_ratings(clone) == clean
