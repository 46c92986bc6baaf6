"""What a rater may be called. Its name stands where agents' do, in results.csv and in figures."""

import re
import unicodedata

from groundwork.errors import InputError, quoted
from modeling.agents.specs import agent_names

MAX_NAME_LENGTH = 60
# Latin letters only, since other scripts have look-alikes. A report joins names by " + " and " - ".
_SPELLING = re.compile(r"[a-z0-9]([a-z0-9._:/@()+-]| (?![+-]))*")
_WORDS_FOR_PEOPLE = ("people", "humans", "participants", "simulated")
# What else a report has in an agent's place, and its words for the agents.
_TAKEN = (
    *("all", "human", "chance", "played", "move played", "solver", "perfect play"),
    *("traits", "seven traits", "novelty", "size and novelty", "no center"),
    *("intuitive gamer", "intuitive partial", "depth 3 partial", "expert gamer", "random gamer"),
)


def check_rater_name(name: str) -> None:
    if len(name) > MAX_NAME_LENGTH or name != name.strip() or not _SPELLING.fullmatch(_plain(name)):
        raise InputError(
            f"{quoted(name)} cannot name a rater. A name has up to {MAX_NAME_LENGTH} Latin "
            "letters, digits, spaces and . _ : / @ ( ) + -. It starts with a letter or a digit, "
            "and has no + or - after a space."
        )
    words = _words(name.partition(":")[0])  # an agent's parameters follow a colon
    taken = {"".join(_words(other)) for other in (*agent_names(), *_TAKEN, *_WORDS_FOR_PEOPLE)}
    if "".join(words) in taken or words[0] in _WORDS_FOR_PEOPLE:
        raise InputError(
            f"A rater named {quoted(name)} could pass for an agent or for people. "
            "Give it another name."
        )


def _plain(text: str) -> str:
    """In lower case, and without accents."""
    return re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.casefold()))


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", _plain(text))
