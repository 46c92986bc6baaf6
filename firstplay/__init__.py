"""Games, player models and analyses for notebooks, with no Django and no database.

    import firstplay

    rules = firstplay.parse_code("4x9, 4")
    firstplay.simulate(rules, firstplay.IntuitiveGamer())

The modules of this package are the Django project: settings, URLs, the server and the commands.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "CATALOGUE",
    "Agent",
    "Analyses",
    "BadAgent",
    "BadRules",
    "CannotEstimate",
    "Data",
    "Depth3Gamer",
    "Directions",
    "Estimate",
    "Evaluation",
    "ExpertGamer",
    "Findings",
    "FunnessFeatures",
    "HeldOutFlexibleGamer",
    "HeldOutGamer",
    "IllegalMove",
    "InputError",
    "IntuitiveGamer",
    "ModelCheckFailed",
    "MonteCarloGamer",
    "Outcome",
    "Player",
    "Position",
    "Predictions",
    "RandomGamer",
    "Rater",
    "Rules",
    "Simulations",
    "Solution",
    "analyse",
    "check_model",
    "format_code",
    "funness_features",
    "parse_agent",
    "parse_code",
    "read_export",
    "reason",
    "rule_text",
    "simulate",
    "solve",
]

# A name comes from the first of these that has it. None is in `analysis` or `experiments`, which
# a researcher's own files often hide.
_MODULES = (
    "games",
    "modeling",
    "modeling.statistics.findings",
    "modeling.statistics.predictions",
    "modeling.statistics.raters",
    "modeling.statistics.data",
    "modeling.statistics.analyses",
    "modeling.statistics.suite",
)

if TYPE_CHECKING:
    from games import (
        CATALOGUE,
        BadRules,
        Directions,
        IllegalMove,
        InputError,
        Outcome,
        Player,
        Position,
        Rules,
        format_code,
        parse_code,
        rule_text,
    )
    from modeling import (
        Agent,
        BadAgent,
        Depth3Gamer,
        Estimate,
        Evaluation,
        ExpertGamer,
        FunnessFeatures,
        HeldOutFlexibleGamer,
        HeldOutGamer,
        IntuitiveGamer,
        ModelCheckFailed,
        MonteCarloGamer,
        RandomGamer,
        Simulations,
        Solution,
        check_model,
        funness_features,
        parse_agent,
        reason,
        simulate,
        solve,
    )
    from modeling.statistics.analyses import Analyses
    from modeling.statistics.data import Data, read_export
    from modeling.statistics.findings import CannotEstimate, Findings
    from modeling.statistics.predictions import Predictions
    from modeling.statistics.raters import Rater
    from modeling.statistics.suite import analyse
else:

    def __getattr__(name: str) -> object:
        """Import on first use, so that the server and the commands do not wait for pandas."""
        if name in __all__:
            for module in map(import_module, _MODULES):
                if hasattr(module, name):
                    return getattr(module, name)
        raise AttributeError(f"module 'firstplay' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
