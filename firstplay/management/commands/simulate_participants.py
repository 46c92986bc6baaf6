from argparse import ArgumentParser
from typing import Any

from experiments.participation.simulated import queue_participants
from experiments.predictions.self_play import queue_predictions
from firstplay.management.base import FirstplayCommand
from firstplay.management.options import find_study


class Command(FirstplayCommand):
    help = "Send model participants through a study. They are marked, and take nobody's place."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study", metavar="STUDY", help="the study's short name")
        parser.add_argument("--n", type=int, default=10, help="how many (default: 10)")
        parser.add_argument(
            "--agent",
            metavar="SPEC",
            default="",
            help="an agent, or a mixture such as '0.7*intuitive + 0.3*random' "
            "(default: the study's agent)",
        )

    def handle(self, *args: Any, n: int, **options: Any) -> None:
        study = find_study(options["study"])
        self.wait_for(queue_participants(study, n, options["agent"]))
        self.wait_for(queue_predictions(study))  # of the matches that they have played
        self.stdout.write(f"Simulated participants added to {study.slug}: {n}.")
