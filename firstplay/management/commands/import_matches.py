from experiments.outside.matches import MatchImporter
from firstplay.management.importing import ImportCommand


class Command(ImportCommand):
    help = f"Make a study from matches that people played elsewhere. {MatchImporter.columns_help}"
    importer = MatchImporter
