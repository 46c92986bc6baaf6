"""`python -m tests.support.kernels` compiles the kernels into the tests' cache."""

import tests.settings  # noqa: F401  (it says where that is)
from games import Position, parse_code
from modeling import parse_agent, simulate, solve

if __name__ == "__main__":
    rules = parse_code("3x3, 3")
    for agent in map(parse_agent, ("intuitive", "expert")):
        agent.evaluate(Position.start(rules, [4]))
        simulate(rules, agent, n=1)
    solve(rules)
