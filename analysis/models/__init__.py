from analysis.models.files import Export, ExportPiece, Report
from analysis.models.searches import Candidate, Search

__all__ = ["Candidate", "Export", "ExportPiece", "Report", "Search"]
