"""A study's tables and predictions: the rows of an export, page by page."""

from collections.abc import Iterator

from django.http import Http404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.export.tables import table_names, tables_of
from analysis.export.tables.people import RECRUITER_IDS
from analysis.export.tables.study import PREDICTIONS
from experiments.blocks.tables import Row, Table
from experiments.models import Study
from experiments.predictions.self_play import queue_predictions
from experiments.researchers.access import require_ids
from experiments.researchers.readings import Reading
from firstplay.api.base import Pages, study_of
from firstplay.api.jobs import JobSerializer
from groundwork.jobs.models import Job
from groundwork.jobs.progress import with_counts
from groundwork.snapshot import one_snapshot


class ColumnSerializer(serializers.Serializer):
    name = serializers.CharField()
    type = serializers.CharField()
    about = serializers.CharField()


class TableSerializer(serializers.Serializer):
    name = serializers.CharField()
    about = serializers.CharField()
    columns = ColumnSerializer(many=True)


class RowsSerializer(serializers.Serializer):
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)
    results = serializers.ListField(child=serializers.DictField())


_PAGING = [
    OpenApiParameter("limit", int, description=f"Rows a page, up to {Pages.max_limit:,}."),
    OpenApiParameter("offset", int, description="Rows to skip."),
]
_paged = extend_schema(parameters=_PAGING, responses=RowsSerializer)


def _page_of(table: Table, study: Study, request: Request) -> Response:
    names = [column.name for column in table.columns]

    def rows() -> Iterator[Row]:
        return ({name: row[name] for name in names} for row in table.rows(study))

    with one_snapshot():
        return Pages().of_stream(Reading(request.user, study, table.name), rows, request)


class Tables(views.APIView):
    @extend_schema(responses=TableSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The study's tables, with their columns."""
        return Response(
            TableSerializer(tables_of(study_of(request, slug)).values(), many=True).data
        )


class Rows(views.APIView):
    @extend_schema(parameters=[OpenApiParameter("table", location="path", enum=table_names())])
    @_paged
    def get(self, request: Request, slug: str, table: str) -> Response:
        """While people take part, rows can shift between pages. An export is of one moment."""
        study = study_of(request, slug)
        tables = tables_of(study)
        if table not in tables:
            raise Http404(f"This study has these tables: {', '.join(tables)}.")
        return _page_of(tables[table], study, request)


class Predictions(views.APIView):
    @_paged
    def get(self, request: Request, slug: str) -> Response:
        """The model's self-play, for each game that has it."""
        return _page_of(PREDICTIONS, study_of(request, slug), request)

    @extend_schema(request=None, responses={202: JobSerializer(many=True)})
    def post(self, request: Request, slug: str) -> Response:
        """Queue the missing predictions, and return the jobs to wait for."""
        queued = [job.pk for job in queue_predictions(study_of(request, slug))]
        jobs = with_counts(Job.objects.filter(pk__in=queued))
        return Response(JobSerializer(jobs, many=True).data, status=202)


class RecruiterIds(views.APIView):
    @_paged
    def get(self, request: Request, slug: str) -> Response:
        """Who each pseudonym is to the recruiter. This needs the group “Recruiter ids”."""
        study = study_of(request, slug)
        require_ids(request.user)
        return _page_of(RECRUITER_IDS, study, request)
