"""Stored weights of the fitted and flexible agents, which every process finds by their hash."""

import re
from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.utils import timezone

from modeling.agents.fitted import Weights
from modeling.models import Fit


def store_fit(weights: Weights, *, as_newest: bool) -> Fit:
    fit = Fit.objects.get_or_create(key=str(weights), defaults={"weights": weights.as_json()})[0]
    if as_newest:
        fit.fitted_at = timezone.now()
        fit.save()
    return fit


def stored_weights(key: str, kind: str) -> Weights | None:
    """With no key, the newest of this kind of agent."""
    # Some commands need no database otherwise, and so have not set one up.
    if not key.isprintable() or Fit._meta.db_table not in connection.introspection.table_names():
        return None
    fits = Fit.objects.filter(key=key) if key else Fit.objects.exclude(fitted_at=None)
    for fit in fits.order_by("-fitted_at"):
        weights = Weights.from_json(fit.weights, fit.key)
        if key or weights.kind == kind:
            return weights
    return None


def fits_named_in(specs: Iterable[str]) -> dict[str, Any]:
    """Their weights, by key."""
    keys = re.findall(r"fit=([a-z0-9-]+)", " ".join(specs))
    return {
        fit.key: Weights.from_json(fit.weights).as_json()
        for fit in Fit.objects.filter(key__in=keys).order_by("key")
    }
