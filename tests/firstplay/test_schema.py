import json

import pytest

from tests.support.installation import Installation

# Names of indexes and the order of columns depend on a table's history, and nothing relies on them.
DESCRIBE = """
import json
from django.db import connection
from firstplay.database import prepare_database
prepare_database()
look, cursor, tables = connection.introspection, connection.cursor(), {}
for table in look.table_names(include_views=True):
    columns = sorted(map(str, look.get_table_description(cursor, table)))
    constraints = sorted(map(str, look.get_constraints(cursor, table).values()))
    rows = cursor.execute(f"SELECT count(*) FROM {table}").fetchone()
    tables[table] = [columns, constraints, rows]
triggers = {"sqlite": "sqlite_master WHERE type = 'trigger'"}
triggers = triggers.get(connection.vendor, "information_schema.triggers")
tables["triggers"] = cursor.execute(f"SELECT count(*) FROM {triggers}").fetchone()
print(json.dumps(tables))
"""


@pytest.mark.slow
@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_tables_made_at_once_are_those_that_the_migrations_give(database, tmp_path, request):
    at_once, replayed = Installation(tmp_path / "a").migrated(), Installation(tmp_path / "b")
    if database == "postgres":
        at_once.env["DATABASE_URL"] = request.getfixturevalue("prepared_postgres_url")
        replayed.env["DATABASE_URL"] = request.getfixturevalue("postgres_url")
    replay = "from django.core.management import call_command; call_command('migrate', verbosity=0)"
    expected = json.loads(replayed.python(replay + DESCRIBE))
    assert "experiments_participant" in expected
    assert json.loads(at_once.python(DESCRIBE)) == expected
