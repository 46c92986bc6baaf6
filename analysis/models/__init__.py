from analysis.models.files import Export, ExportPiece, Report
from analysis.models.forecasts import Forecast
from analysis.models.raters import Prompt, RaterSample, Reply, StoredRater
from analysis.models.searches import Candidate, Search

__all__ = [
    "Candidate",
    "Export",
    "ExportPiece",
    "Forecast",
    "Prompt",
    "RaterSample",
    "Reply",
    "Report",
    "Search",
    "StoredRater",
]
