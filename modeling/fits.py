"""Stored weights of the fitted agent, which every process finds by their hash."""

from django.db import connection
from django.utils import timezone

from modeling.agents.fitted import Weights
from modeling.models import Fit


def store_fit(weights: Weights) -> Fit:
    fields = {"weights": weights.as_json(), "fitted_at": timezone.now()}
    return Fit.objects.update_or_create(fields, key=str(weights))[0]


def stored_weights(key: str) -> Weights | None:
    # Some commands need no database otherwise, and so have not set one up.
    if not key.isprintable() or Fit._meta.db_table not in connection.introspection.table_names():
        return None
    fit = (Fit.objects.filter(key=key) if key else Fit.objects.all()).order_by("fitted_at").last()
    return Weights.from_json(fit.weights) if fit else None
