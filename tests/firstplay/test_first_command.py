"""Django's own commands, on an installation that has no tables yet."""

import sqlite3
from contextlib import closing

from tests.support.installation import Installation


def test_createsuperuser_can_be_the_first_command(installation):
    installation.run("createsuperuser", "--no-input", "--username=first", "--email=")
    with closing(sqlite3.connect(installation.home / "firstplay.sqlite3")) as database:
        assert database.execute("SELECT username FROM auth_user").fetchall() == [("first",)]
        assert database.execute("SELECT count(*) FROM auth_group").fetchone() == (2,)


def test_a_database_that_cannot_be_opened_is_named_in_one_line(tmp_path):
    (tmp_path / "firstplay.sqlite3").mkdir()
    refused = Installation(tmp_path).run("axes_reset", check=False)
    assert refused.stderr == "The database failed: unable to open database file\n"
