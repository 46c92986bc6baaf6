from experiments.outside.judgements import JudgementImporter
from firstplay.management.importing import ImportCommand


class Command(ImportCommand):
    help = f"Make a study from judgements collected elsewhere. {JudgementImporter.columns_help}"
    importer = JudgementImporter
