"""Uploading, previewing and confirming a file."""

import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from experiments.models import Study, Upload
from experiments.outside import match_rows, uploads
from firstplay.backup import write_backup
from groundwork.jobs.chunks import run_next_chunk
from groundwork.jobs.models import Job
from groundwork.jobs.queue import cancel_job
from tests.support.outside import MOVES_HEADER, moves_of
from tests.support.sheets import as_csv

PAGE = "/admin/import-matches/"
ROWS = [MOVES_HEADER, *moves_of("<b>")]


def send(client, rows=ROWS, url=PAGE, **options):
    file = {"file": SimpleUploadedFile("moves.csv", as_csv(rows))} if rows else {}
    return client.post(url, {"study": "club", **file, **options}).url


def test_nothing_is_stored_until_it_is_confirmed_and_then_once(paymaster, researcher):
    url = send(paymaster)
    page = paymaster.get(url).text
    assert "5 moves in 1 match of 1 game" in page
    assert "<b>" not in page
    assert not Study.objects.exists()
    for _ in range(2):
        assert paymaster.post(url, {"confirm": ""}).url == "/admin/studies/club/"
    assert Study.objects.get().owner == researcher
    assert not Upload.objects.get().content


def test_a_refused_file_is_read_again_with_an_option(paymaster):
    refused = send(paymaster, [MOVES_HEADER, *moves_of("a", (4, 1))])
    assert "count from 0 or from 1" in paymaster.get(refused).text
    paymaster.post(refused, {"confirm": ""})
    from_0 = send(paymaster, None, refused, count_from="0")
    from_1 = send(paymaster, None, from_0, count_from="1")
    assert "was replaced" in paymaster.post(from_0, {"confirm": ""}, follow=True).text
    assert not Study.objects.exists()
    paymaster.post(from_1, {"confirm": ""})
    assert Study.objects.get().pairs.get().matches.get().cells == [3, 0]


def test_an_upload_is_private_and_does_not_stay(paymaster, colleague, clock, tmp_path):
    url = send(paymaster)
    other = Client()
    other.force_login(colleague)
    assert "id-one" not in other.get(url, follow=True).text
    other.post(url, {"confirm": ""})
    assert not Study.objects.exists()
    write_backup(tmp_path / "backup.zip")
    assert "upload" not in " ".join(zipfile.ZipFile(tmp_path / "backup.zip").namelist())
    paymaster.post(url, {"discard": ""})
    assert not Upload.objects.exists()
    send(paymaster)
    clock.advance(25 * 3600)
    other.force_login(colleague)
    other.get(PAGE)
    assert not Upload.objects.exists()


@pytest.fixture
def confirmed(paymaster, monkeypatch):
    """The page of a file that counts as large, whose job has not begun."""
    monkeypatch.setattr(uploads, "_SMALL_BYTES", 10)
    url = send(paymaster)
    assert "being checked" in paymaster.get(url).text
    run_next_chunk()
    assert "being imported" in paymaster.post(url, {"confirm": ""}, follow=True).text
    return url


def test_a_large_file_is_a_job(confirmed, paymaster):
    paymaster.post(confirmed, {"confirm": ""})
    assert "already been confirmed" in paymaster.post(confirmed, {"discard": ""}, follow=True).text
    assert Job.objects.filter(status="active").count() == 1
    run_next_chunk()
    assert "/admin/studies/club/" in paymaster.get(confirmed).text


def test_a_cancelled_job_leaves_no_study(confirmed, paymaster, monkeypatch):
    monkeypatch.setattr(match_rows, "insert_rows", lambda *_: cancel_job(Upload.objects.get().job))
    run_next_chunk()
    assert not Study.objects.exists()
    assert "Nothing was imported" in paymaster.get(confirmed).text
