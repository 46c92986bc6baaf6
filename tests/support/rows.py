"""Putting rows back into the test database, which is much faster than making them again."""

import time
from copy import deepcopy

from django.db import IntegrityError, OperationalError, connection, transaction

from tests.support.services import wait_until


def read_rows():
    """Every row of every table."""
    rows = {}
    with connection.cursor() as cursor:
        for table in connection.introspection.django_table_names():
            cursor.execute(f"SELECT * FROM {table} ORDER BY 1")
            rows[table] = cursor.fetchall()
    return rows


def restore_rows(wanted):
    """Keys go on counting up, so a running server never takes a new row for an old one."""

    def succeeds():
        try:
            _replace_changed_tables(wanted)
        except (IntegrityError, OperationalError):  # on PostgreSQL, a server wrote meanwhile
            if connection.vendor == "sqlite":
                raise
            return False
        return True

    wait_until(succeeds)


@transaction.atomic
def _replace_changed_tables(wanted):
    present = read_rows()
    with connection.cursor() as cursor:
        for table, rows in wanted.items():
            if rows != present[table]:
                cursor.execute(f"DELETE FROM {table}")
                _insert(cursor, table, rows)


def _insert(cursor, table, rows):
    if rows:
        places = ", ".join(["%s"] * len(rows[0]))
        cursor.executemany(f"INSERT INTO {table} VALUES ({places})", rows)


class Replay:
    """Builds something once, and then gives later tests copies of it and of its rows."""

    _FRESH_SECONDS = 300  # the rows hold deadlines

    def __init__(self):
        self._keys_before, self._stale_at = None, 0
        self._built, self._written = None, {}

    def of(self, build):
        before = self._lasting_rows()
        keys = {table: [row[0] for row in rows] for table, rows in before.items()}
        if keys == self._keys_before and time.monotonic() < self._stale_at:
            restore_rows(self._written)
        else:
            self._built = build()
            after = self._lasting_rows()
            self._written = {table: rows for table, rows in after.items() if rows != before[table]}
            self._keys_before, self._stale_at = keys, time.monotonic() + self._FRESH_SECONDS
        return deepcopy(self._built)

    @staticmethod
    def _lasting_rows():
        """Each test logs in anew, and puts its researcher in groups."""
        renewed = ("django_session", "auth_user_groups")
        return {table: rows for table, rows in read_rows().items() if table not in renewed}
