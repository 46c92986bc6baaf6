import asyncio
import os
import platform
import resource
import sys
import time
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from contextlib import ExitStack
from pathlib import Path

import uvloop
from rich.console import Console

from benchmarks.launch.clients.log import Failure
from benchmarks.launch.figures import Figure, Figures, Results, medians, misses, table_of
from benchmarks.launch.scenarios.listed import SCENARIOS, Scenario
from benchmarks.launch.servers import HERE, PLATFORMS, RELEASE, Server, Servers

_MOST_SECONDS = 900  # clients retry for ever, as browsers do


def main() -> None:
    options = _read_options()
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    console = Console(width=150, markup=False, highlight=False)
    console.print(
        f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    )
    chosen = {name: SCENARIOS[name] for name in options.scenarios}
    seeds = dict.fromkeys(seed for scenario in chosen.values() for seed in scenario.seeds)
    missed = []
    servers = Servers(
        seeds, logs=options.logs, homes=options.homes, release=options.release, otree=options.otree
    )
    with servers:
        for name, scenario in chosen.items():
            start = time.perf_counter()
            console.print(f"\n{name}: {scenario.about.format(people=_people(scenario, options))}")
            results = _run(scenario, servers, options)
            console.print(table_of(results))
            console.print(f"That took {time.perf_counter() - start:.0f} s.")
            missed += [f"{name}: {miss}" for miss in misses(results)]
    if missed:
        sys.exit("\n  ".join(["\nTargets missed:", *missed]))


def _run(scenario: Scenario, servers: Servers, options: Namespace) -> Results:
    def measure(server: Server) -> Figures:
        measuring = scenario.measure(server, _people(scenario, options), options.patience)
        try:
            return uvloop.run(asyncio.wait_for(measuring, _MOST_SECONDS))
        except (Failure, TimeoutError) as error:  # the other platforms are still worth measuring
            print(f"    It broke off: {error!r}", file=sys.stderr)
            return {"Measurements that broke off": Figure(1, most=0)}

    names = _platforms(scenario, options)
    if scenario.rounds == 1:
        results = {}
        for name in names:
            print(f"  on {name}", file=sys.stderr)
            with servers.serve(name) as server:
                results[name] = measure(server)
        return results
    with ExitStack() as stack:
        running = {name: stack.enter_context(servers.serve(name)) for name in names}
        rounds = [
            {name: measure(server) for name, server in running.items()}
            for _ in range(scenario.rounds)
        ]
    return {name: medians([results[name] for results in rounds]) for name in names}


def _people(scenario: Scenario, options: Namespace) -> int:
    return options.people or scenario.people


def _platforms(scenario: Scenario, options: Namespace) -> list[str]:
    wanted = options.on or scenario.platforms
    return [name for name in wanted if name != "otree" or name in scenario.platforms]


def _read_options() -> Namespace:
    parser = ArgumentParser(
        prog="python -m benchmarks.launch",
        description="Launch studies with real clients, beside the release and oTree.",
        epilog=_listing(),
        formatter_class=RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("scenarios", nargs="*", metavar="SCENARIO", help="default: all without a *")
    add("--on", nargs="+", choices=PLATFORMS, metavar="PLATFORM", help="default: each scenario's")
    add("--people", type=int, help="default: each scenario's")
    add(
        "--patience", type=float, default=15, help="seconds after which a wait is cut (default: 15)"
    )
    add("--release", type=Path, help=f"the release's source (default: git archive {RELEASE})")
    add("--otree", type=Path, default=Path(".venv-otree"), help="oTree's virtual environment")
    add("--logs", type=Path, help="a folder in which to keep the servers' logs")
    add("--homes", type=Path, help="a folder in which to keep seeded SQLite homes for later runs")
    options = parser.parse_args()
    defaults = [name for name, scenario in SCENARIOS.items() if scenario.is_default]
    options.scenarios = options.scenarios or defaults
    for name in options.scenarios:
        if name not in SCENARIOS:
            parser.error(f"There is no scenario {name}. Choose from: {', '.join(SCENARIOS)}.")
        needs_otree = "otree" in _platforms(SCENARIOS[name], options)
        if needs_otree and not (options.otree / "bin" / "otree").exists():
            parser.error(
                f"{options.otree} has no oTree. Leave it out with --on, or make that virtual "
                f"environment from {HERE / 'otree' / 'requirements.txt'}."
            )
    if options.people is not None and options.people < 1:
        parser.error("--people must be at least 1.")
    return options


def _listing() -> str:
    lines = ["scenarios:"]
    for name, scenario in SCENARIOS.items():
        marked = name if scenario.is_default else f"{name} *"
        lines.append(f"  {marked:18}{scenario.about.format(people=scenario.people)}")
    lines += ["", "platforms:", *(f"  {name:18}{one.about}" for name, one in PLATFORMS.items())]
    return "\n".join(lines)


if __name__ == "__main__":
    main()
