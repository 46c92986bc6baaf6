"""How long a researcher waits for commands, beside a release. Each starts in a fresh home."""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.request import urlopen

from benchmarks.export import EXPORT
from benchmarks.launch.programs import Program, cpu_seconds, free_port

HERE = Path(__file__).parents[1]
MOST_RATIO = 1 / 3
MOST_SECONDS_TO_ANSWER = 15
_ANSWERS = "demo answers"
# Each version's own benchmark knows how to make a study of ten simulated people.
_TEN_WATCHERS = "from benchmarks.export import SET_UP; exec(SET_UP.format(kind='watch'), {})"


@dataclass(frozen=True)
class Cost:
    cpu: float
    clock: float


@dataclass(frozen=True)
class Version:
    """A source folder with its environment, and a home that has no compiled kernels at first."""

    source: Path
    programs: Path
    home: Path

    @property
    def env(self) -> dict[str, str]:
        own = {"FIRSTPLAY_HOME": str(self.home), "PYTHONPATH": str(self.source)}
        return os.environ | own | {"DATABASE_URL": "", "REDIS_URL": ""}

    def run(self, *arguments: str | Path) -> Cost:
        cpu = _cpu_of_children()
        start = time.monotonic()
        command = [self.programs / "firstplay", *arguments]
        subprocess.run(command, env=self.env, cwd=self.home, check=True, stdout=subprocess.DEVNULL)
        return Cost(_cpu_of_children() - cpu, time.monotonic() - start)

    def shell(self, code: str) -> Cost:
        return self.run("shell", "--verbosity=0", "-c", code)


Versions = list[Version]  # the release, and then this one
Measured = Iterator[tuple[str, list[Cost]]]


def _cpu_of_children() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def _demo(versions: Versions, options: argparse.Namespace) -> Measured:
    yield "demo --no-serve", [version.run("demo", "--no-serve") for version in versions]


def _start(versions: Versions, options: argparse.Namespace) -> Measured:
    yield _ANSWERS, [_until_the_demo_answers(version) for version in versions]


def _until_the_demo_answers(version: Version) -> Cost:
    """With no bytecode at all, not even Python's own."""
    port = free_port()
    command = [str(version.programs / "firstplay"), "demo", f"--port={port}"]
    env = version.env | {"PYTHONPYCACHEPREFIX": str(version.home / "bytecode")}
    start = time.monotonic()
    with Program(command, version.home / "log", env=env, cwd=version.home) as server:
        ask = partial(urlopen, f"http://127.0.0.1:{port}/s/demo-rating/")
        server.wait_until_it_answers(ask)
        return Cost(cpu_seconds(server.members()), time.monotonic() - start)


def _import(versions: Versions, options: argparse.Namespace) -> Measured:
    folder = Path(options.published).resolve()
    yield "import_published", [version.run("import_published", folder) for version in versions]


def _report(versions: Versions, options: argparse.Namespace) -> Measured:
    yield from _import(versions, options)
    command = ("analyze", "collins2026-rating", "collins2026-play", "--out", "report")
    for name in ("published report, at first", "published report, again"):
        yield name, [version.run(*command) for version in versions]


def _export(versions: Versions, options: argparse.Namespace) -> Measured:
    """Both export the same rows, which the release makes. The time includes storing the zip."""
    release, this = versions
    release.shell(_TEN_WATCHERS)
    crowd = str(HERE / "benchmarks" / "crowd.py")
    release.shell(f"import runpy; runpy.run_path({crowd!r})['multiply']({options.people // 10})")
    shutil.copytree(release.home, this.home, dirs_exist_ok=True)
    this.run("migrate", "--verbosity=0")
    costs = [version.shell(EXPORT.format(excel=False)) for version in versions]
    yield f"watch export of {options.people:,}", costs


PARTS: dict[str, Callable[[Versions, argparse.Namespace], Measured]] = {
    "start": _start,
    "demo": _demo,
    "import": _import,
    "export": _export,
    "report": _report,
}


def _read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", type=Path, required=True, help="its source, with a .venv")
    parser.add_argument(
        "--parts",
        nargs="+",
        choices=PARTS,
        default=["start", "demo", "export", "report"],
        help="default: all. The report includes the import",
    )
    parser.add_argument("--people", type=int, default=3000, help="to export, in tens from 20")
    parser.add_argument(
        "--published",
        default=os.environ.get("FIRSTPLAY_PUBLISHED_DATA"),
        help="the authors' repository (default: FIRSTPLAY_PUBLISHED_DATA)",
    )
    options = parser.parse_args()
    if {"import", "report"} & set(options.parts) and not options.published:
        parser.error("The import and the report need --published.")
    if not (options.release / ".venv/bin/firstplay").exists():
        parser.error(f"{options.release} has no .venv with Firstplay installed.")
    return options


def _meets_its_target(name: str, release: Cost, this: Cost) -> bool:
    if name == _ANSWERS:
        return this.clock <= MOST_SECONDS_TO_ANSWER
    return this.cpu <= MOST_RATIO * release.cpu


def main() -> None:
    options = _read_options()
    source = options.release.resolve()
    installed = [(source, source / ".venv/bin"), (HERE, Path(sys.executable).parent)]
    missed = []
    print(f"{'':28}{'CPU seconds':>24}{'seconds':>24}\n{'':28}" + "  release   this   ratio" * 2)
    for part in options.parts:
        with tempfile.TemporaryDirectory() as homes:
            versions = [Version(*where, Path(tempfile.mkdtemp(dir=homes))) for where in installed]
            for name, (release, this) in PARTS[part](versions, options):
                pairs = [(release.cpu, this.cpu), (release.clock, this.clock)]
                cells = [f"{old:9.1f}{new:7.1f}{new / old:8.2f}" for old, new in pairs]
                print(f"{name:28}{''.join(cells)}", flush=True)
                if not _meets_its_target(name, release, this):
                    missed.append(name)
    if missed:
        sys.exit(f"Targets missed: {'; '.join(missed)}.")


if __name__ == "__main__":
    main()
