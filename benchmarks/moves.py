"""What a move costs in misère against the usual game, and now against the first release.

    python -m benchmarks.moves --release ../release

Each figure is the best of several rounds of the kernels' CPU time, in one run.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

GAMES = ("3x3, 3", "5x5, 4", "7x7, 4", "10x10, 5", "10x10, 10")
MOST_FOR_MISERE = 2
# Both versions run it, so it uses only what the release has.
_MEASURE = """
import hashlib, json, sys
from games import parse_code
from modeling import parse_agent, simulate
found = {}
for code in sys.argv[1:]:
    for agent, n in (("intuitive", 2000), ("expert", 4), ("mcts", 1)):
        runs = [simulate(parse_code(code), parse_agent(agent), n=n) for _ in range(7)]
        games = runs[0]
        found[f"{agent} {code}"] = (
            min(run.seconds for run in runs) / int(games.lengths.sum()),
            hashlib.sha256(games.outcomes.tobytes() + games.lengths.tobytes()).hexdigest(),
        )
print(json.dumps(found))
"""


def measure(python: Path, folder: Path) -> dict[str, tuple[float, str]]:
    """By agent and game: the seconds of a move, and a digest of the results."""
    codes = [*GAMES, *(f"{code} L" for code in GAMES)]
    with tempfile.TemporaryDirectory() as home:
        printed = subprocess.check_output(
            [python, "-c", _MEASURE, *codes],
            cwd=folder,
            env=os.environ | {"FIRSTPLAY_HOME": home, "PYTHONPATH": str(folder)},
        )
    return dict(json.loads(printed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", type=Path, required=True, help="its source, with a .venv")
    release = parser.parse_args().release.resolve()
    now = measure(Path(sys.executable), Path.cwd())
    then = measure(release / ".venv/bin/python", release)
    for name, (seconds, _) in now.items():
        share = seconds / then[name][0]
        print(f"{name}: {1e9 * seconds:,.0f} ns a move, {share:.2f} of the release")
    ratios = {}
    for code in GAMES:
        usual = f"intuitive {code}"
        ratios[code], before = (run[f"{usual} L"][0] / run[usual][0] for run in (now, then))
        print(f"{code}: a misère move costs {ratios[code]:.1f} usual ones; then {before:.1f}")
    if any(now[name][1] != then[name][1] for name in now):
        sys.exit("The results differ from the release's.")
    if max(ratios.values()) > MOST_FOR_MISERE:
        sys.exit(f"A misère move should cost {MOST_FOR_MISERE} usual ones at most.")


if __name__ == "__main__":
    main()
