"""K-in-a-row games: rules, codes, positions and the paper's catalogue."""

from games.catalogue import CATALOGUE
from games.codes import format_code, parse_code
from games.errors import BadRules, IllegalMove
from games.position import Outcome, Position
from games.rules import Directions, Player, Rules
from games.text import rule_text
from groundwork.errors import InputError

__all__ = [
    "CATALOGUE",
    "BadRules",
    "Directions",
    "IllegalMove",
    "InputError",
    "Outcome",
    "Player",
    "Position",
    "Rules",
    "format_code",
    "parse_code",
    "rule_text",
]
