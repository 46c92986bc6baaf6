from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analysis.raters.published import import_raters
from experiments.predictions.self_play import queue_predictions
from experiments.published.match_file import IRREGULAR, read_matches
from experiments.published.matches import count_irregular, store_matches
from experiments.published.rater_files import FOLDER, read_raters
from experiments.published.ratings import import_ratings
from firstplay.management.base import FirstplayCommand


class Command(FirstplayCommand):
    help = "Import the data of Collins et al. (2026) from a clone of their repository."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", metavar="DIR", type=Path, help="the clone's top folder")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        folder = folder.expanduser()
        # If one of these is damaged, the ratings are not stored either.
        matches = read_matches(folder)
        answers = read_raters(folder)
        for study, created in (import_ratings(folder), store_matches(matches)):
            self.wait_for(queue_predictions(study))
            verb = "Imported" if created else "Already imported"
            self.stdout.write(f"{verb}: {study.slug}, with {study.participants.count()} people.")
            for flag, count in count_irregular(study).most_common():
                self.stdout.write(f"  {count} matches are flagged {flag}: {IRREGULAR[flag]}.")
        for outcome, names in import_raters(answers).items():
            self.stdout.write(f"{outcome}: {', '.join(names)}.")
        if not answers:
            self.stdout.write(f"Left out: the language models, as {FOLDER} lacks their files.")
        self.stdout.write("Left out: the watchers' clicks, whose format is unverified.")
