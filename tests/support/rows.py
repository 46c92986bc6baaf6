"""Putting the test database back as it was, much faster than emptying and preparing it again."""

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
