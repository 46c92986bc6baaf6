from analysis.raters.importing import PredictionImporter
from firstplay.management.importing import ImportCommand


class Command(ImportCommand):
    help = "Import outside models' predictions as raters, which a report can set beside the agents."
    importer = PredictionImporter
