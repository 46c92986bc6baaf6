"""For the few queries that nearly every request makes.

Django takes several times as long to turn a queryset into SQL as the database takes to run it.
"""

import copy
import inspect
from collections.abc import Callable
from datetime import datetime
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.db import connection, connections, models

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")


class _Blank(models.Expression):
    """Stands for an argument while the SQL is written."""

    def __init__(self, index: int) -> None:
        super().__init__(output_field=models.Field())
        self.index = index

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


def prepared(
    build: Callable[Arguments, "models.QuerySet[Any, Row]"],
) -> Callable[Arguments, list[Row]]:
    """The function then returns the rows of its queryset, whose SQL is written only once.

    So it may only pass its arguments to filters, and must not look at them or at the time.
    They are whole numbers, text or times, and are given by position.
    """

    @cache
    def compiled() -> tuple[Any, Any, str, list[Any]]:
        blanks: Any = map(_Blank, range(len(inspect.signature(build).parameters)))
        queryset = build(*blanks)  # type: ignore[call-arg]
        compiler = queryset.query.get_compiler(queryset.db)
        sql, parameters = compiler.as_sql()
        return queryset, compiler, sql, list(parameters)

    @wraps(build)
    def run(*arguments: Any) -> list[Row]:
        template, first_compiler, sql, parameters = compiled()
        values = [
            _for_the_database(arguments[value.index]) if isinstance(value, _Blank) else value
            for value in parameters
        ]
        # Threads share the template, so each call changes only its own copies.
        compiler = copy.copy(first_compiler)
        compiler.connection = connections[template.db]
        compiler.as_sql = lambda: (sql, values)
        queryset = template.all()
        queryset.query.get_compiler = lambda *_, **__: compiler
        return list(queryset)

    return run  # type: ignore[return-value]


def _for_the_database(value: Any) -> Any:
    return connection.ops.adapt_datetimefield_value(value) if isinstance(value, datetime) else value
