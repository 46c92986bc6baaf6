from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from experiments.blocks.registry import tasks_of
from experiments.design import lifecycle
from experiments.design.launch import missing_for_launch
from experiments.models import Block, Study
from experiments.recruiting.recruiters import link_to_paste
from experiments.researchers import history
from experiments.researchers.access import readable_studies
from experiments.researchers.pages import site_of
from firstplay.api.base import study_of


class BlockSerializer(serializers.ModelSerializer):
    class Meta:
        model = Block
        fields = ["key", "task", "skip", "settings"]


class StudySerializer(serializers.ModelSerializer):
    started = serializers.IntegerField(help_text="People who have consented.")
    completed = serializers.IntegerField()
    simulated = serializers.IntegerField()
    target = serializers.SerializerMethodField(help_text="That of the first block that has one.")

    class Meta:
        model = Study
        fields = [
            *("slug", "title", "kind", "status", "target", "agent", "created_at"),
            *("started", "completed", "simulated"),
        ]

    def get_target(self, study: Study) -> int | None:
        targets = [task.target() for task in tasks_of(study)]
        return next(filter(None, targets), None)


class StudyDetailSerializer(StudySerializer):
    games = serializers.ListField(child=serializers.CharField(), source="all_games")
    blocks = BlockSerializer(many=True)
    link = serializers.SerializerMethodField(help_text="To paste at the recruiter.")
    missing = serializers.SerializerMethodField(help_text="The check before launch.")

    class Meta(StudySerializer.Meta):
        fields = [*StudySerializer.Meta.fields, "games", "blocks", "link", "missing"]

    def get_link(self, study: Study) -> str:
        return link_to_paste(study, site_of(self.context["request"]))

    def get_missing(self, study: Study) -> list[str]:
        return missing_for_launch(study)


class Studies(viewsets.ReadOnlyModelViewSet):
    """The studies that you own or were added to."""

    queryset = Study.objects.none()  # for the description
    lookup_field, lookup_value_converter = "slug", "slug"

    def get_queryset(self) -> QuerySet[Study]:
        return readable_studies(self.request.user).with_counts().order_by("pk")

    def get_serializer_class(self) -> Any:
        return StudySerializer if self.action == "list" else StudyDetailSerializer

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def open(self, request: Request, slug: str) -> Response:
        """Admit people, for the first time or again."""
        return self._change(lifecycle.open_study, slug, "Opened the study")

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def pause(self, request: Request, slug: str) -> Response:
        """Ask newcomers to try again later."""
        return self._change(lifecycle.pause_study, slug, "Paused intake")

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def close(self, request: Request, slug: str) -> Response:
        """Send newcomers back to the recruiter."""
        return self._change(lifecycle.close_study, slug, "Closed the study")

    def _change(self, change: Callable[[Study], None], slug: str, words: str) -> Response:
        study = study_of(self.request, slug)
        change(study)
        history.record(self.request.user, study, f"{words}, through the API.")
        return self.retrieve(self.request)
