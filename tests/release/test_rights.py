"""The released database with edits: rights for one kind of study, and inventing switched off."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.release.test_stored_data import unpacked
from tests.support.installation import Installation

GROUPS = {
    "Raters": ["view_ratingstudy", "change_ratingstudy"],
    "Readers": ["view_ratingstudy", "view_playstudy", "view_watchstudy"],
    "Idle": ["change_study"],  # which allowed nothing
}
ASK = """
import json
from firstplay.database import prepare_database
prepare_database()
from experiments.researchers.access import may
found = {}
for group in Group.objects.filter(name__in=%r):
    user = User.objects.create_user(group.name)
    user.groups.add(group)
    kinds = ("rating", "play", "mixed")
    found[group.name] = {
        verb: [kind for kind in kinds if may(user, verb, kind)] for verb in ("view", "change")
    }
inventors = Passage.objects.filter(block__skip=True, state="current").count()
print(json.dumps({"rights": found, "inventors": inventors}))
"""


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    """What is found after upgrading. The tests share it, since that takes seconds."""
    installation = Installation(tmp_path_factory.mktemp("home"))
    path = installation.home / "firstplay.sqlite3"
    path.write_bytes(unpacked("sqlite.db.xz"))
    with closing(sqlite3.connect(path)) as database, database:
        for name, codenames in GROUPS.items():
            group = database.execute("INSERT INTO auth_group (name) VALUES (?)", [name]).lastrowid
            database.executemany(
                "INSERT INTO auth_group_permissions (group_id, permission_id) "
                "SELECT ?, id FROM auth_permission WHERE codename = ?",
                [(group, codename) for codename in codenames],
            )
        database.execute("UPDATE rating_ratingstudy SET create_game = 0")
    return json.loads(installation.python(ASK % list(GROUPS)))


@pytest.mark.slow
def test_it_opens_if_inventing_was_switched_off_while_somebody_was_at_it(upgraded):
    assert upgraded["inventors"] > 0


@pytest.mark.slow
def test_each_group_may_do_what_it_could_and_no_more(upgraded):
    assert upgraded["rights"] == {
        "Raters": {"view": ["rating"], "change": ["rating"]},
        "Readers": {"view": ["rating", "play", "mixed"], "change": []},
        "Idle": {"view": [], "change": []},
    }
