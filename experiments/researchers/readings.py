"""Reading a table page by page. Its rows are computed in order, so no page can be had by itself.

The second page therefore puts all later rows in a file. The file is named after the row that comes
next, and serves only the reader who asks for that row: a bookmark, and never an answer to a new
question. Without it, a page is computed afresh.
"""

import json
import logging
import os
import secrets
import shutil
import time
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from rest_framework.utils.encoders import JSONEncoder

from experiments.blocks.tables import Row
from experiments.models import Study
from experiments.researchers.history import history_of
from groundwork.portions import portions

logger = logging.getLogger(__name__)

KEPT_SECONDS = 120  # after a page
_ROWS_A_PART = 1000


class Reading:
    """One researcher's way through one table."""

    def __init__(self, user: Any, study: Study, table: str) -> None:
        self._folder = _folder_of(study)
        # Before anything is read, so that after an erasure its old rows have nowhere to go.
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._name = f"{user.pk}.{table}"
        # Whatever a researcher does to the study, such as excluding somebody, ends the reading.
        self._version = history_of(study).count()

    def page(self, rows: Callable[[], Iterable[Row]], offset: int, limit: int) -> list[Row]:
        """It has one row more than `limit`, unless it is the last."""
        _delete_abandoned()
        if not offset:  # many a reader wants no more than this
            for earlier in self._folder.glob(f"{self._name}.*"):
                earlier.unlink(missing_ok=True)
            return list(islice(rows(), limit + 1))
        with suppress(FileNotFoundError):
            return self._carry_on(offset, limit)
        from_here = islice(rows(), offset, None)
        page = list(islice(from_here, limit + 1))
        if len(page) > limit:
            self._keep(chain(page[limit:], from_here), offset + limit)
        return page

    def _file(self, next_row: int) -> Path:
        return self._folder / f"{self._name}.{self._version}.{next_row}.zip"

    def _carry_on(self, offset: int, limit: int) -> list[Row]:
        file = self._file(offset).replace(self._file(offset + limit))
        os.utime(file)
        page: list[Row] = []
        with zipfile.ZipFile(file) as parts:
            for name in parts.namelist():
                first = int(name)
                if offset - _ROWS_A_PART < first <= offset + limit:
                    page += json.loads(parts.read(name))[max(0, offset - first) :]
        if len(page) <= limit:
            file.unlink()
        return page[: limit + 1]

    def _keep(self, rows: Iterable[Row], first: int) -> None:
        """Each part of the zip is named after its first row."""
        draft = self._folder / f"draft-{secrets.token_hex(8)}"
        try:
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as parts:
                for number, part in enumerate(portions(rows, _ROWS_A_PART)):
                    name = str(first + number * _ROWS_A_PART)
                    parts.writestr(name, json.dumps(part, cls=JSONEncoder))
            draft.replace(self._file(first))
        except OSError as error:
            logger.warning("The next page of a table will be computed afresh: %s", error)
        finally:
            with suppress(OSError):
                draft.unlink()


def forget_readings(study: Study) -> None:
    """When data are erased, their copies go too."""
    transaction.on_commit(lambda: shutil.rmtree(_folder_of(study), ignore_errors=True))


def _folder_of(study: Study) -> Path:
    return Path(settings.HOME, "readings", str(study.pk))


def _delete_abandoned() -> None:
    for file in Path(settings.HOME).glob("readings/*/*"):
        with suppress(FileNotFoundError):  # another request was first
            if file.stat().st_mtime < time.time() - KEPT_SECONDS:
                file.unlink()
