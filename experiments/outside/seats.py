"""Who made a move. The column `player` holds seats in some files, and people in others."""

import re
from collections.abc import Collection

from django import forms

from groundwork.uploads.sheets import normalised

SEAT = "seat"
PERSON = "person"
_FIRST_AND_SECOND = [("1", "2"), ("0", "1"), ("1", "-1"), ("first", "second")]
_IN_EITHER_ORDER = [("x", "o"), ("black", "white"), ("red", "blue"), ("red", "yellow")]
_PAIRS = [*_FIRST_AND_SECOND, *_IN_EITHER_ORDER, *(pair[::-1] for pair in _IN_EITHER_ORDER)]
_NUMBERED = re.compile(r"(?:p|player|seat)?_?([012])(?:_0+)?")


class SeatOptions(forms.Form):
    player_is = forms.ChoiceField(
        label="The column player holds",
        required=False,
        choices=[
            ("", "Tell from the file"),
            (SEAT, "Seats, such as 1 and 2"),
            (PERSON, "People's ids"),
        ],
    )


def seat_word(label: str) -> str:
    """The same for 1, 1.0, P1 and Player 1."""
    if label == "-1":
        return label
    word = normalised(label)
    numbered = _NUMBERED.fullmatch(word)
    return numbered[1] if numbered else word


def seats_named_by(words: Collection[str], opener: str) -> tuple[str, str] | None:
    """The usual names of the two seats that cover these words. `opener` has made a first move."""
    covering = [pair for pair in _PAIRS if set(words) <= set(pair)]
    return min(covering, key=lambda pair: pair[0] != opener, default=None)
