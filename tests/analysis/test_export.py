import hashlib
import io
import json
import re
import sys
import zipfile
from contextlib import chdir, suppress
from functools import partial
from itertools import product

import frictionless
import openpyxl
import pandas as pd
import pytest
from django.core.management import call_command
from django.db import transaction
from django.db.models.signals import post_save
from django.utils import timezone

from analysis.export import archives
from analysis.export import folder as export
from analysis.export.cells import write_runs
from analysis.export.tables import tables_of
from analysis.export.tables.people import EVENTS
from analysis.models import ExportPiece
from experiments.blocks.runs import Runs
from experiments.models import Decision, Event
from experiments.participation.simulated import queue_participants
from experiments.recruiting.erasure import erase
from games import InputError, parse_code
from modeling import IntuitiveGamer, funness_features, simulate
from tests.support.fieldwork import TEXT
from tests.support.people import Person, at_once


def test_judgements_stand_beside_the_models_prediction(make_study, run_jobs, exported):
    study = make_study("both", model_seed=9)
    for _ in range(2):
        Person(study).join().finish()
    assert exported(study, "judgements").model_payoff.isna().all()
    run_jobs()
    rows = exported(study, "judgements")
    outcome, fun = (rows[rows.condition == condition] for condition in ("outcome", "fun"))
    assert outcome[["win", "draw", "payoff"]].values.tolist() == [[75, 20, 0.4]] * 3
    assert list(fun.fun) == [60] * 3
    assert fun[["win", "draw", "payoff"]].isna().all(axis=None)
    for row in rows.itertuples():
        assert row.model_payoff == simulate(parse_code(row.game), IntuitiveGamer(), seed=9).payoff
    for row in exported(study, "predictions").itertuples():
        features = funness_features(parse_code(row.game), IntuitiveGamer(), seed=9)
        exported_features = (row.balance, row.mean_length, row.reward_for_thinking)
        assert exported_features == pytest.approx(
            (features.balance, features.length, features.reward_for_thinking)
        )


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", 'a "quote",\r\nand 🎲'])
def test_text_stays_text_and_negative_numbers_stay_numbers(study, exported, text):
    person = Person(study).join().go_to("create")
    person.submit(rules=text)
    person.submit(win=0, draw=0)
    row = exported(study, "created_games").iloc[0]
    assert row.rules == (text if text.startswith("a") else f"'{text}")
    assert row.payoff == -1


def test_the_download_has_a_true_manifest_and_codebook_and_no_secrets(
    make_study, client, run_jobs, monkeypatch
):
    monkeypatch.setattr(archives, "_PIECE_BYTES", 1000)
    study = make_study(person_param="PID")
    study.exits.update(code="S3CRET")
    person = Person(study, PID="recruiters-id").join().finish().row
    client.force_login(study.owner)
    client.post("/admin/studies/pilot/data/")
    url = f"/admin/studies/pilot/data/{study.exports.get().pk}/export.zip"
    assert "not ready" in client.get(url, follow=True).text
    run_jobs()
    response = client.get(url)
    content = response.getvalue()
    assert int(response["Content-Length"]) == len(content)
    assert hashlib.sha256(content).hexdigest() == study.exports.get().sha256
    archive = zipfile.ZipFile(io.BytesIO(content))
    files = {name: archive.read(name) for name in archive.namelist()}

    manifest = json.loads(files.pop("manifest.json"))["files"]
    assert {name: entry["sha256"] for name, entry in manifest.items()} == {
        name: hashlib.sha256(data).hexdigest() for name, data in files.items()
    }
    codebook = pd.read_csv(io.BytesIO(files["codebook.csv"]))
    assert codebook.file.nunique() == len(tables_of(study))
    for name, described in codebook.groupby("file"):
        table = pd.read_csv(io.BytesIO(files[name]))
        assert (list(table), len(table)) == (list(described.column), manifest[name]["rows"])
    assert json.loads(files["study.json"])["games_per_person"] == 2
    for secret in ("recruiters-id", "S3CRET", person.token, person.join_key, "127.0.0.1"):
        assert not any(secret.encode() in data for data in files.values())


def test_an_export_is_one_snapshot_and_blocks_nobody(
    transactional_db, study, exported, monkeypatch
):
    Person(study).join().finish()
    write_csv = export.write_csv

    def with_an_arrival(file, *table):
        if file.name.endswith("judgements.csv"):
            at_once([lambda: Person(study).join().finish()])
        return write_csv(file, *table)

    monkeypatch.setattr(export, "write_csv", with_an_arrival)
    assert len(exported(study, "judgements")) == 3
    assert study.participants.count() == 2


def test_a_folder_that_cannot_be_made_is_named(study, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=r"Cannot write to .*file"):
        export.write_export(study, tmp_path / "file")


def test_results_never_mix_people_and_simulations(study, client, run_jobs):
    def page():
        return client.get("/admin/studies/pilot/results/")

    client.force_login(study.owner)
    assert "R² needs three games" in page().text
    queue_participants(study, 2)
    run_jobs()
    assert "These are not people" in page().text

    Person(study).join().finish()
    quitter = Person(study).join().go_to("rate")
    quitter.submit(win=0)
    quitter.post("withdraw/")
    assert "These are not people" not in page().text
    assert [row.means["payoff"] for row in page().context["games"] if row.means] == [0.4] * 3


def test_every_kinds_data_package_validates_and_shows_a_cut(fieldwork, tmp_path):
    def problems():
        with chdir(tmp_path):
            return frictionless.validate("datapackage.json").flatten(["type", "note"])

    for study, excel in zip(fieldwork.studies, (True, False, False), strict=True):
        export.write_export(study, tmp_path, excel=excel)
        assert problems() == []
    people = tmp_path / "participants.csv"
    people.write_bytes(people.read_bytes().partition(b"\n")[0])
    assert {"hash-count", "foreign-key"} <= {kind for kind, _ in problems()}


def test_no_cell_of_any_file_is_a_formula(fieldwork, tmp_path):
    for study in fieldwork.studies:
        export.write_export(study, folder := tmp_path / study.slug, excel=True)
        book = openpyxl.load_workbook(folder / "data.xlsx")
        cells = [cell for sheet in book for row in sheet for cell in row]
        assert {cell.data_type for cell in cells if cell.value == TEXT} == {"s"}
        assert "f" not in {cell.data_type for cell in cells}
        texts = set()
        for path in folder.glob("*.csv"):
            assert path.read_bytes().startswith(b"\xef\xbb\xbf")
            table = pd.read_csv(path)
            assert book[path.stem].max_row == len(table) + 1
            texts |= {cell for cell in table.to_numpy().flat if isinstance(cell, str)}
        assert f"'{TEXT}" in texts
        assert [text for text in texts if text.startswith(tuple("=+-@"))] == []


def test_a_full_sheet_continues_on_the_next(study, tmp_path, monkeypatch):
    monkeypatch.setattr("analysis.export.cells._ROWS_A_SHEET", 3)
    Person(study).join().finish()
    export.write_export(study, tmp_path, only=["judgements"], excel=True)
    sheets = pd.read_excel(tmp_path / "data.xlsx", ["judgements", "judgements 2"])
    assert pd.concat(sheets).trial.tolist() == [1, 2, 3]


def test_only_the_last_exports_are_kept(study, run_jobs):
    for _ in range(archives.KEPT):
        archives.queue_export(study, excel=False)
    with pytest.raises(InputError, match="already being made"):
        archives.queue_export(study, excel=False)
    run_jobs()
    newest = archives.queue_export(study, excel=False)
    assert (study.exports.count(), study.exports.first()) == (archives.KEPT, newest)


@pytest.mark.parametrize("event", ["crash", "rival", "erasure"])
def test_a_zip_is_stored_in_short_transactions_and_offered_only_whole(
    transactional_db, study, monkeypatch, request, event
):
    person = Person(study).join().row
    queued = archives.queue_export(study, excel=False)
    make = partial(archives.make_export, export_id=queued.pk)
    interruptions = {"crash": sys.exit, "rival": make, "erasure": partial(erase, person)}
    pending = [interruptions[event]]

    def after_a_piece():
        if pending and queued.pieces.count() == 2:
            assert not study.exports.get().finished_at
            pending.pop()()

    def on_save(**_):
        transaction.on_commit(after_a_piece)

    monkeypatch.setattr(archives, "_PIECE_BYTES", 3000)
    post_save.connect(on_save, ExportPiece)
    request.addfinalizer(partial(post_save.disconnect, on_save, ExportPiece))
    with suppress(SystemExit):
        make()
    make()
    assert not pending
    stored = b"".join(ExportPiece.objects.order_by("pk").values_list("data", flat=True))
    if event == "erasure":
        assert (stored, study.exports.count()) == (b"", 0)
    else:
        assert hashlib.sha256(stored).hexdigest() == study.exports.get().sha256


def test_runs_are_written_as_their_plain_rows_are():
    odd = [None, "", " =1", 'a,"b"\r\n', True, 1, 1.0, 0, False, 0.5, timezone.now()]
    names = ["before", "first", "second", "after"]
    own = list(product(odd, odd))
    runs = Runs(("first", "second"), [({"before": one, "after": one}, own) for one in odd])
    at_once, plain = io.StringIO(), io.StringIO()
    assert write_runs(at_once, names, runs) == len(odd) ** 3
    export.write_csv(plain, names, ([row[name] for name in names] for row in runs))
    assert at_once.getvalue() == plain.getvalue()
    assert "\r\n1.0,TRUE,1,1.0\r\n" in plain.getvalue()
    assert "\r\n' =1,,FALSE,' =1\r\n" in plain.getvalue()


def test_the_command_names_what_is_left_of_an_earlier_export(study, tmp_path, capsys):
    def left_over(*flags):
        call_command("export", "pilot", "--out", tmp_path, *flags)
        return re.findall(r"(\w+\.\w+) was there before", capsys.readouterr().err)

    assert left_over() == left_over("--excel", "--recruiter-ids") == []
    assert left_over() == ["data.xlsx", "recruiter_ids.csv"]


def test_every_table_of_answers_marks_who_is_excluded(fieldwork):
    def marks(study):
        return {
            name: {row["excluded"] for row in table.rows(study)}
            for name, table in tables_of(study).items()
            if "excluded" in [column.name for column in table.columns]
        }

    for study in fieldwork.studies:
        assert set().union(*marks(study).values()) == {None}
    Decision.objects.all().delete()
    for person in (fieldwork.rater, fieldwork.watcher, fieldwork.loser):
        Decision.objects.create(participant=person.row, verdict="exclude", note="No reason")
    rating, play, watch = map(marks, fieldwork.studies)
    for name in ("judgements", "created_games", "survey_answers", "quiz_answers", "demographics"):
        assert rating[name] == {"researcher"}, name
    assert "scratchpad_events" in rating
    assert watch["suggestions"] == watch["click_events"] == {"researcher"}
    assert play["matches"] == play["draw_offers"] == {"researcher"}
    assert play["moves"] == play["participants"] == {"researcher", None}

    # The codebook says which texts get the spreadsheet guard.
    for study in fieldwork.studies:
        for table in tables_of(study).values():
            rows = list(table.rows(study))
            for column in table.columns:
                if any(row[column.name] == TEXT for row in rows):
                    assert "apostrophe" in column.about, (table.name, column.name)


def test_the_codebook_names_every_kind_of_event():
    (about,) = [column.about for column in EVENTS.columns if column.name == "event"]
    assert [kind for kind in Event.Kind.values if kind not in about] == []
