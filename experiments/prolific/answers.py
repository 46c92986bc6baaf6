"""The parts of Prolific's answers that we rely on. Money is in cents, which may be fractional."""

from typing import Any

from rest_framework import serializers as fields
from rest_framework.serializers import Serializer

_OPTIONAL: dict[str, Any] = {"allow_null": True, "default": None}
_MOST = 10**9  # less than a column holds


def _id() -> fields.Field:
    return fields.SlugField(max_length=64)  # so it is safe in a path


def _text() -> fields.Field:
    return fields.CharField(allow_blank=True, **_OPTIONAL)


def _cents(**options: Any) -> fields.Field:
    return fields.FloatField(min_value=-_MOST, max_value=_MOST, **options)


class Link(Serializer):
    href = _text()


class Links(Serializer):
    next = Link(**_OPTIONAL)


class Page(Serializer):
    results = fields.ListField()
    _links = Links(**_OPTIONAL)


def is_the_last(page: dict[str, Any]) -> bool:
    """A page without links does not say."""
    links = page["_links"]
    return links is not None and not (links["next"] and links["next"]["href"])


class Account(Serializer):
    id = _id()
    email = _text()


class Titled(Serializer):
    """A workspace or a project."""

    id = _id()
    title = fields.CharField(allow_blank=True)


class Balance(Serializer):
    currency_code = fields.CharField(max_length=3, allow_null=True)
    available_balance = _cents(**_OPTIONAL)


class Cost(Serializer):
    total_cost = _cents()


class Action(Serializer):
    action = fields.CharField()


class Code(Serializer):
    code = _text()
    actions = Action(many=True, default=list)


class Study(Serializer):
    id = _id()
    status = fields.CharField(max_length=64)
    total_available_places = fields.IntegerField(min_value=0, max_value=_MOST)
    reward = fields.FloatField(min_value=0, max_value=_MOST)
    external_study_url = fields.CharField()
    completion_codes = Code(many=True)
    name = _text()
    estimated_completion_time = fields.FloatField(**_OPTIONAL)
    description = _text()
    device_compatibility = fields.ListField(child=fields.CharField(), **_OPTIONAL)
    filters = fields.ListField(child=fields.DictField(), **_OPTIONAL)


class SubmissionRow(Serializer):
    id = _id()
    participant_id = _text()
    status = fields.CharField(max_length=64)
    started_at = fields.DateTimeField(**_OPTIONAL)
    return_requested = fields.JSONField(**_OPTIONAL)
    # Participants type it, so no character of it may spoil the whole list.
    study_code = fields.JSONField(**_OPTIONAL)


class SubmissionDetail(Serializer):
    status = fields.CharField()
    bonus_payments = fields.ListField(child=_cents(), **_OPTIONAL)
    return_requested = fields.JSONField(**_OPTIONAL)


class BulkBonus(Serializer):
    id = _id()
    amount = _cents()
    total_amount = _cents()
