"""What a report calls each agent, and how it draws it. That is the same in every figure."""

from collections.abc import Sequence
from dataclasses import dataclass

from games.drawing import INK

# Okabe and Ito's, which stay apart for colour-blind readers.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
MARKERS = "osD^v<>"
_GREY = "#8c8c8c"
# The name, colour and marker of each agent, and of what stands in an agent's place.
_KNOWN = {
    "intuitive": ("Intuitive Gamer", PALETTE[0], "o"),
    "intuitive:partial=1": ("Intuitive, partial", PALETTE[4], "v"),
    "intuitive:temperature=0": ("Deterministic", "#332288", "<"),
    "intuitive:w_centre=0": ("No centre", "#44aa99", "1"),
    "intuitive:w_connect=0": ("No connect", "#999933", "2"),
    "intuitive:w_block=0": ("No block", "#882255", "3"),
    "depth3": ("Depth 3", "#aa4499", "p"),
    "depth3:partial=1": ("Depth 3, partial", PALETTE[3], ">"),
    "expert": ("Expert", PALETTE[1], "s"),
    "mcts": ("MCTS", "#8c510a", "h"),
    "fitted": ("Fitted", PALETTE[2], "^"),
    "flexible": ("Flexible", PALETTE[5], "P"),
    "random": ("Random", _GREY, "D"),
    "chance": ("Chance", _GREY, "x"),
    "traits": ("Traits", "#bbbbbb", "d"),
    "novelty": ("Size and novelty", "#bbbbbb", "X"),
    "played": ("Move played", INK, "+"),
}
# From Tol's schemes, for a researcher's own agents and for raters.
_OTHER_COLOURS = ("#117733", "#ee3377", "#6699cc", "#997700", "#661100", "#33bbee", "#ee8866")
_OTHER_MARKERS = "Xdph*8"


@dataclass(frozen=True)
class Legend:
    people: str = "People"  # what to call the participants, who may be simulated
    agents: Sequence[str] = ()  # all of this report's, which gives each its own colour
    raters: Sequence[str] = ()

    def name(self, agent: str) -> str:
        """Also of a sum of agents, such as "intuitive + expert", and of a difference."""
        if agent in self.raters:
            return f"{agent} (outside model)"
        for sign, words in ((" - ", " less "), (" + ", " + ")):
            if sign in agent:
                return words.join(map(self.name, agent.split(sign)))
        if agent == "people":
            return self.people
        return _KNOWN[agent][0] if agent in _KNOWN else agent

    def colour(self, agent: str) -> str:
        return self._style(agent)[0]

    def marker(self, agent: str) -> str:
        return self._style(agent)[1]

    def _style(self, agent: str) -> tuple[str, str]:
        if agent in _KNOWN:
            return _KNOWN[agent][1:]
        others = [other for other in (*self.agents, *self.raters) if other not in _KNOWN]
        if agent not in others:
            return INK, "*"
        index = others.index(agent)
        colour = _OTHER_COLOURS[index % len(_OTHER_COLOURS)]
        return colour, _OTHER_MARKERS[index % len(_OTHER_MARKERS)]
