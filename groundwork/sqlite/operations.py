from datetime import datetime
from typing import Any

from django.db.backends.sqlite3 import operations


class DatabaseOperations(operations.DatabaseOperations):
    def convert_datetimefield_value(self, value: Any, expression: Any, connection: Any) -> Any:
        """As Django does it, in a fraction of the time. An export reads very many."""
        if isinstance(value, datetime) and value.tzinfo is None:
            return datetime.combine(value, value.time(), connection.timezone)
        return super().convert_datetimefield_value(value, expression, connection)
