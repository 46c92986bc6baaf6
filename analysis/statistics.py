"""The released name of the analyses. A notebook needs only `import firstplay`."""

from modeling.statistics.data import Data, read_export
from modeling.statistics.findings import CannotEstimate, Findings
from modeling.statistics.predictions import Predictions
from modeling.statistics.suite import Analyses, analyse

__all__ = [
    "Analyses",
    "CannotEstimate",
    "Data",
    "Findings",
    "Predictions",
    "analyse",
    "read_export",
]
