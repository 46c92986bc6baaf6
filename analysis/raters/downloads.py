"""A rater's samples and replies as files, which are sent piece by piece."""

import csv
import io
import json
from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from analysis.models import StoredRater
from analysis.raters.stored import Sample
from groundwork.portions import ROWS

_REPLIES_AT_ONCE = 20


def samples_file(rater: StoredRater) -> StreamingHttpResponse:
    """As `import_predictions` reads it. No rater's name and no code starts like a formula."""

    def pieces() -> Iterator[str]:
        yield _as_csv([("model", *Sample._fields)])
        for rows in _in_portions(rater.samples.values("pk", *Sample._fields), ROWS):
            yield _as_csv([(rater.name, *map(row.get, Sample._fields)) for row in rows])

    return _attachment(pieces(), f"rater-{slugify(rater.name)}.csv", "text/csv; charset=utf-8")


def replies_file(rater: StoredRater) -> StreamingHttpResponse:
    """In JSON lines, since CSV would have to alter a text that looks like a formula."""
    of_the_prompt = ("prompt__game", "prompt__condition", "prompt__text")
    replies = rater.replies.values(
        "pk", *of_the_prompt, "number", "text", "problem", "body", "received_at"
    )

    def pieces() -> Iterator[str]:
        for rows in _in_portions(replies, _REPLIES_AT_ONCE):
            yield "".join(_reply_line(rater, row) for row in rows)

    return _attachment(pieces(), f"rater-{slugify(rater.name)}.jsonl", "application/jsonl")


def _reply_line(rater: StoredRater, row: dict[str, Any]) -> str:
    line = {
        "rater": rater.name,
        "game": row["prompt__game"],
        "condition": row["prompt__condition"],
        "sample": row["number"],
        "request": rater.request,
        "prompt": row["prompt__text"],
        "reply": row["text"],
        "problem": row["problem"],
        "body": row["body"],
        "received_at": row["received_at"].isoformat(),
    }
    return json.dumps(line) + "\n"


def _in_portions(rows: QuerySet[Any, Any], size: int) -> Iterator[list[dict[str, Any]]]:
    """A query for each, since another thread may send the next piece."""
    last = 0
    while portion := list(rows.filter(pk__gt=last).order_by("pk")[:size]):
        yield portion
        last = portion[-1]["pk"]


def _as_csv(rows: list[tuple[Any, ...]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _attachment(pieces: Iterator[str], name: str, content_type: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name) or ""}
    return StreamingHttpResponse(pieces, content_type=content_type, headers=headers)
