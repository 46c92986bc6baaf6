from argparse import ArgumentParser
from typing import Any

from experiments.design.files import write_design
from firstplay.management.base import FirstplayCommand
from firstplay.management.options import find_study
from groundwork.errors import InputError


class Command(FirstplayCommand):
    help = "Print a study's design file, with every value spelled out."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study", metavar="STUDY", help="the study's short name")

    def handle(self, *args: Any, **options: Any) -> None:
        study = find_study(options["study"])
        if study.citation:
            raise InputError("An imported study ran with its authors' design.")
        self.stdout.write(write_design(study), ending="")
