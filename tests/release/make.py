"""Makes `frozen/`. It needs the code of the release, as README.md says."""

import json
import lzma
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from tests.release.starting import set_up_django

FROZEN = Path(__file__).parent / "frozen"


def main(home):
    from experiments.design import write_design
    from experiments.models import Study
    from tests.release import surface, using
    from tests.release.fieldwork import Lab

    lab = Lab()
    lab.run_studies()
    timezone.now = lab.clock.now  # from here on it stands still
    using.export_all(home / "exports")
    shutil.make_archive(FROZEN / "exports", "zip", home / "exports")
    for study in Study.objects.all():
        (FROZEN / "designs" / f"{study.slug}.yaml").write_text(write_design(study))
    write_json("api.json", using.read_api(lab.api_token))

    call_command("backup", FROZEN / "backup.zip")
    connection.cursor().execute("VACUUM INTO %s", [str(home / "copy.sqlite3")])
    (FROZEN / "sqlite.db.xz").write_bytes(lzma.compress((home / "copy.sqlite3").read_bytes()))
    (FROZEN / "postgres.sql.xz").write_bytes(lzma.compress(dump_of_postgres().encode()))
    write_json("lab.json", lab.describe())  # after those, since asking for a page is a sign of life

    (FROZEN / "surface.txt").write_text("\n".join(surface.public_surface()) + "\n")
    write_json("numbers.json", surface.seeded_numbers(home))
    surface.analyse_exports(home / "exports").to_csv(FROZEN / "results.csv", index=False)


def write_json(name, content):
    """One entry a line."""
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in content.items())
    (FROZEN / name).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def dump_of_postgres():
    """The same data in the tables that the release makes on PostgreSQL, as plain SQL."""
    from tests.support import services

    with services.postgres() as url:
        restore = [sys.executable, "manage.py", "restore", FROZEN / "backup.zip"]
        subprocess.run(restore, env=os.environ | {"DATABASE_URL": url}, check=True)
        dump = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", url], text=True)
    for_psql_only = ("\\restrict", "\\unrestrict", "--")
    return "".join(line for line in dump.splitlines(True) if not line.startswith(for_psql_only))


if __name__ == "__main__":
    shutil.rmtree(FROZEN, ignore_errors=True)
    (FROZEN / "designs").mkdir(parents=True)
    with tempfile.TemporaryDirectory() as folder:
        kernels = Path("kernels").resolve()  # kept for the next run
        kernels.mkdir(exist_ok=True)
        Path(folder, "numba-cache").symlink_to(kernels)
        os.environ["FIRSTPLAY_HOME"] = folder
        os.environ["FIRSTPLAY_SECRET_KEY"] = "only-for-the-frozen-release"
        os.environ["FIRSTPLAY_LOG_LEVEL"] = "WARNING"
        set_up_django()
        main(Path(folder))
