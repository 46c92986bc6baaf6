import json
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from analysis.export.folder import write_export
from experiments.models import Participant
from firstplay.backup import write_backup
from groundwork.snapshot import one_snapshot
from tests.support.fieldwork import ids
from tests.support.installation import Installation
from tests.support.people import Person
from tests.support.services import wait_until

EXPORT_ALL = """
from pathlib import Path
from analysis.export.folder import write_export
from experiments.participation.simulated import queue_participants
from groundwork.jobs.worker import advance
for study in Study.objects.all():
    write_export(study, Path("out", study.slug))
queue_participants(Study.objects.get(slug="pilot"), 1)  # new rows must get new keys
while advance():
    pass
print(Participant.objects.filter(kind="simulated", exit="completed").count())
"""
# The tables as they were before recruiters and payments came.
OLDER_DATA = """
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from pathlib import Path
from firstplay.backup import write_backup
older = {
    "experiments": "0003_decision",
    "modeling": "0003_runs_and_proofs",
    "rating": "0001_initial",
    "admin": "0003_logentry_add_action_flag_choices",
    "auth": "0012_alter_user_first_name_max_length",
}
model = MigrationExecutor(connection).migrate(list(older.items())).apps.get_model
user = model("auth.User").objects.create(username="first")
study = model("rating.RatingStudy").objects.create(kind="rating", slug="old", reward="1.50")
study.exits.create(reason="full", code="FULL")
run = model("modeling.Run").objects.create(title="Old")
kind = model("contenttypes.ContentType").objects.create(app_label="modeling", model="run")
user.logentry_set.create(content_type=kind, object_id=run.pk, action_flag=1)
write_backup(Path("old.zip"))
"""


def files_in(folder):
    paths = (path for path in folder.rglob("*.*") if path.name != "manifest.json")
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def test_a_backup_under_load_restores_into_the_other_database_with_identical_exports(
    transactional_db, fieldwork, postgres_url, tmp_path
):
    stop, joined, backup = Event(), [], tmp_path / "backup.zip"

    def keep_arriving(first):
        for number in range(first, first + 1000):
            joined.append(person := Person(fieldwork.rating, **ids(number)).join())
            person.go_to("rate").submit()
            if stop.is_set():
                break
        connection.close()

    with ThreadPoolExecutor(2) as threads:
        load = [threads.submit(keep_arriving, first) for first in (1000, 2000)]
        try:
            wait_until(lambda: len(joined) > 3)
            with one_snapshot():  # so that these exports are of the backup's moment
                then = Participant.objects.count()
                write_backup(backup)
                for study in fieldwork.studies:
                    write_export(study, tmp_path / "before" / study.slug)
        finally:
            stop.set()
        assert [one.result() for one in load] == [None, None]
    assert Participant.objects.count() > then
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600

    other = {"DATABASE_URL": postgres_url} if connection.vendor == "sqlite" else {}
    restored = Installation(tmp_path / "home", **other)
    restored.run("restore", backup)
    assert restored.python(EXPORT_ALL) == "1"
    assert files_in(restored.home / "out") == files_in(tmp_path / "before")
    with zipfile.ZipFile(backup) as archive:
        key = json.loads(archive.read("backup.json"))["secret_key"]
        with zipfile.ZipFile(damaged := tmp_path / "damaged.zip", "w") as copy:
            for name in archive.namelist():
                copy.writestr(
                    name, archive.read(name)[: -20 if name == "play_move.jsonl" else None]
                )
    assert (restored.home / "secret-key").read_text() == key

    assert "add --replace" in restored.run("restore", backup, check=False).stderr
    assert "not a whole" in restored.run("restore", damaged, "--replace", check=False).stderr
    assert restored.python(EXPORT_ALL) == "2", "Neither refusal may lose anything"


@pytest.mark.slow
def test_an_older_backup_is_restored_over_what_is_there_and_migrated(installation):
    assert "nothing to back up" in installation.run("backup", "none.zip", check=False).stderr
    installation.python(OLDER_DATA)
    installation.run("restore", "old.zip", "--replace")
    facts = "Exit.objects.get(reason='barred').code, Run.objects.get().owner, "
    facts += "Study.objects.get().reward"
    assert installation.python(f"print({facts})") == "FULL first 1.50"
    assert "rows to new.zip" in installation.run("backup", "new.zip").stdout


def test_a_backup_says_that_it_replaces_a_file_and_a_failed_one_leaves_it(
    transactional_db, study, tmp_path, capsys
):
    backup = tmp_path / "backup.zip"
    call_command("backup", backup)
    assert capsys.readouterr().err == ""
    backup.write_bytes(b"last night's")

    recorder = MigrationRecorder(connection)
    recorder.record_applied("games", "9999_from_a_later_firstplay")
    try:
        with pytest.raises(CommandError, match="newer Firstplay"):
            call_command("backup", backup)
    finally:
        recorder.record_unapplied("games", "9999_from_a_later_firstplay")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"last night's"]

    call_command("backup", backup)
    assert capsys.readouterr().err == f"Replaced the earlier {backup}.\n"
    assert zipfile.is_zipfile(backup)


def test_a_backup_never_replaces_the_data_that_it_backs_up(transactional_db, settings, tmp_path):
    settings.HOME = tmp_path
    for name in ("firstplay.sqlite3", "secret-key"):
        (tmp_path / name).write_text("in use")
        with pytest.raises(CommandError, match="holds this installation's data"):
            call_command("backup", tmp_path / name)
        assert (tmp_path / name).read_text() == "in use"
