"""What every agent must do, the docs' example of a researcher's own included."""

import pickle
import re

import numpy as np
import pytest
from hypothesis import given, settings

from games import InputError, Position, parse_code
from modeling import RandomGamer, check_model, parse_agent, simulate
from modeling.agents.fitted import HELD_OUT
from modeling.agents.specs import agent_names
from tests.support.games import EAGER, LAYERED, any_rules, whole_games
from tests.support.installation import ROOT

PAGE = (ROOT / "docs/models.md").read_text()
EXAMPLE = re.search(r"```python\n(# my_agents.py.*?)```", PAGE, re.S)[1]
QUICK = {"expert": "expert:iterations=30", "mcts": "mcts:iterations=100"}
exec(EXAMPLE)  # defines Neighbourly
AGENTS = [
    *(parse_agent(QUICK.get(name, name)) for name in agent_names() if name not in HELD_OUT),
    EAGER,
    LAYERED,
    parse_agent("depth3:partial=1"),
    globals()["Neighbourly"](),
]
every_agent = pytest.mark.parametrize("agent", AGENTS, ids=str)


@every_agent
@settings(max_examples=20)
@given(positions=whole_games(any_rules(max_side=5)))
def test_an_evaluation_is_a_repeatable_distribution_over_the_legal_moves(agent, positions):
    for position in positions[-2::-3]:
        view = agent.evaluate(position, seed=3)
        legal = list(position.legal_moves)
        assert [cell for cell, value in enumerate(view.values) if value is not None] == legal
        assert sum(view.probabilities[cell] for cell in legal) == pytest.approx(1)
        assert sum(map(abs, view.probabilities)) == pytest.approx(1)
        assert view == agent.evaluate(position, seed=3 if agent.stochastic else 4)
        assert (view.positions > 0) == (agent.kind != "random")
        assert agent.choose(position, np.random.default_rng(0))[0] in legal
    with pytest.raises(InputError, match="over"):
        agent.evaluate(positions[-1])


@every_agent
@pytest.mark.parametrize(
    "code",
    [
        "1x1, 2",
        "3x4, 3 (P2 2p)",
        "4x4, 3 L (P1 2p) (P2 D) (P2 K2)",
        "4x5, 3 E G T2 (P1 1p) (B 7 11)",
    ],
)
def test_the_forward_model_check(agent, code):
    assert check_model(parse_code(code), agent, games=2) >= 2


@every_agent
def test_simulations_do_not_depend_on_how_they_are_split(agent):
    start = Position.start(parse_code("6x6, 4 (P2 2p)"), [14])
    whole = simulate(start, agent, n=20, seed=1)
    parts = [simulate(start, agent, n=n, first=first, seed=1) for first, n in ((0, 7), (7, 13))]
    threaded = simulate(start, agent, n=20, seed=1, threads=3)
    for name in ("outcomes", "lengths"):
        joined = [value for part in parts for value in getattr(part, name)]
        assert list(getattr(whole, name)) == joined == list(getattr(threaded, name))
    assert whole.positions == threaded.positions == sum(part.positions for part in parts)
    assert whole.seconds > 0
    assert list(simulate(start, agent, n=20, seed=2).lengths) != list(whole.lengths)


@every_agent
def test_it_plays_either_seat_and_has_one_name(agent):
    rules = parse_code("6x6, 4")
    random = RandomGamer()
    first = simulate(rules, agent, opponent=random, n=60).payoff
    second = simulate(rules, random, opponent=agent, n=60).payoff
    assert (first > second + 0.3) == (agent.kind != "random")
    if agent.kind not in ("neighbourly", *HELD_OUT):  # which are installed, or stored
        assert parse_agent(str(agent)) == pickle.loads(pickle.dumps(agent)) == agent


@pytest.mark.parametrize("agent", ["partial", "mcts:iterations=2,partial=1"])
def test_a_partial_simulation_stops_at_a_uniform_cap(agent):
    games = simulate(parse_code("2x3, 9"), parse_agent(agent), n=6000)
    assert list(np.bincount(games.lengths)) == pytest.approx([0, *[1000] * 6], abs=120)
    # Player 1 always wins with the third piece, which two of the four caps allow.
    games = simulate(parse_code("2x2, 2"), parse_agent(agent), n=6000)
    assert (games.p1_wins, games.p2_wins) == (pytest.approx(3000, abs=150), 0)


def test_a_researchers_package_adds_an_agent_everywhere(migrated, tmp_path):
    package = tmp_path / "package"
    package.mkdir()
    (package / "my_agents.py").write_text(EXAMPLE)
    project = re.search(r"```toml\n(.*?)```", PAGE, re.S)[1]
    (package / "pyproject.toml").write_text(f'{project}broken = "my_agents:Missing"\n')
    options = ["--no-deps", "--no-build-isolation", "--no-index", "--target", tmp_path / "site"]
    migrated.run("install", *options, package, program="pip")
    migrated.env["PYTHONPATH"] = str(tmp_path / "site")

    agent = "neighbourly:temperature=2"
    table = migrated.run("simulate", "4x4, 3", "--agent", agent, "--n", 9, "--csv").stdout
    assert f'"4x4, 3",{agent},9,' in table
    assert "OK" in migrated.run("check_model", "3x3, 3", "--agent", agent).stdout
    refused = migrated.run("predict", "3x3, 3", "--agent", "broken", check=False).stderr
    assert "my_agents:Missing cannot be imported" in refused
    migrated.python(
        "from experiments.design.presets import rating_study\n"
        "games = Game.objects.filter(code='4x4, 3')\n"
        f"rating_study('outcome', games=games, slug='own', agent='{agent}', pool_size=9)"
    )
    migrated.run("simulate_participants", "own", "--n", 1)
    migrated.run("export", "own", "--out", "out")
    counts = table.splitlines()[1].partition(f"{agent},")[2]
    assert counts in (migrated.home / "out/predictions.csv").read_text()
