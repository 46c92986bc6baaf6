"""The released name of the analyses. A notebook needs only `import firstplay`."""

import sys
from importlib import import_module
from pkgutil import iter_modules

from modeling import statistics
from modeling.statistics.analyses import Analyses
from modeling.statistics.data import Data, read_export
from modeling.statistics.findings import CannotEstimate, Findings
from modeling.statistics.predictions import Predictions
from modeling.statistics.raters import Rater
from modeling.statistics.suite import analyse

__all__ = [
    "Analyses",
    "CannotEstimate",
    "Data",
    "Findings",
    "Predictions",
    "Rater",
    "analyse",
    "read_export",
]

# The released manual imports single analyses from here, as in `analysis.statistics.payoff`.
for _module in iter_modules(statistics.__path__):
    _imported = import_module(f"modeling.statistics.{_module.name}")
    sys.modules[f"{__name__}.{_module.name}"] = _imported
    globals()[_module.name] = _imported
