"""What power promises, against studies of that size which the report's own analyses read."""

import argparse
import os
import tempfile
from pathlib import Path

import django

from benchmarks.paging import KERNELS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--published", type=Path, help="an export of collins2026-rating")
    parser.add_argument("--only", default="", help="a part of the names of the checks to run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        if KERNELS.is_dir():
            Path(home, "numba-cache").symlink_to(KERNELS)
        os.environ |= {"FIRSTPLAY_HOME": home, "DATABASE_URL": "", "REDIS_URL": ""}
        os.environ["DJANGO_SETTINGS_MODULE"] = "firstplay.settings"
        django.setup()  # loads the models, which the imports below need
        from benchmarks.coverage import power_checks
        from firstplay.database import prepare_database

        prepare_database()
        for name, check in power_checks.CHECKS.items():
            if arguments.only in name:
                for comparison in check.run():
                    print(comparison.row(name), flush=True)
        name = "Published people: 20 games, with the noise of 60 others"
        if arguments.published and arguments.only in name:
            print(power_checks.against_published(arguments.published).row(name))


if __name__ == "__main__":
    main()
