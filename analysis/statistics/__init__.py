"""The paper's analyses, as plain functions of tidy tables. They need no Django and no database."""

from analysis.statistics.data import Data, read_export
from analysis.statistics.findings import CannotEstimate, Findings
from analysis.statistics.predictions import Predictions
from analysis.statistics.suite import Analyses, analyse

__all__ = [
    "Analyses",
    "CannotEstimate",
    "Data",
    "Findings",
    "Predictions",
    "analyse",
    "read_export",
]
