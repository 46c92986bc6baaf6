"""JSON within limits, from participants and from the API."""

import json
from collections.abc import Mapping
from typing import IO, Any

from django.utils.translation import get_language, gettext
from rest_framework.parsers import JSONParser

from groundwork.errors import InputError
from groundwork.languages.formats import format_number

MAX_BODY_BYTES = 256_000


def parse_json(body: bytes, limit: int) -> Any:
    if len(body) > limit:
        most = format_number(limit, get_language())
        raise InputError(
            gettext("The request is over the limit of %(most)s bytes.") % {"most": most}
        )
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        raise InputError(gettext("The request is not JSON, or is nested too deeply.")) from None


class BoundedJSONParser(JSONParser):
    limit = MAX_BODY_BYTES

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        return parse_json(stream.read(self.limit + 1), self.limit)
