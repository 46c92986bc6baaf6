"""What all of its endpoints share."""

from collections.abc import Callable, Iterable
from typing import Any

from rest_framework import pagination
from rest_framework.request import Request
from rest_framework.response import Response

from experiments.models import Study
from experiments.researchers.access import study_for
from experiments.researchers.readings import Reading

MAX_OFFSET = 10**9


class Pages(pagination.LimitOffsetPagination):
    default_limit = 1000
    max_limit = 10_000

    def get_offset(self, request: Request) -> int:
        return min(super().get_offset(request), MAX_OFFSET)

    def of_stream(
        self, reading: Reading, rows: Callable[[], Iterable[Any]], request: Request
    ) -> Response:
        """For rows that are computed as they are read, and so have no count."""
        self.request = request
        self.offset = self.get_offset(request)
        self.limit = limit = self.get_limit(request) or self.default_limit
        page = reading.page(rows, self.offset, limit)
        self.count = self.offset + len(page)
        links = {"next": self.get_next_link(), "previous": self.get_previous_link()}
        return Response({**links, "results": page[:limit]})


def study_of(request: Request, slug: str) -> Study:
    return study_for(request.user, slug, change=request.method == "POST")
