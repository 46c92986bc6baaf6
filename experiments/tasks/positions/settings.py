from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from django.utils.safestring import mark_safe

from experiments.tasks.positions.listed import COLUMNS, MAX_POSITIONS, clean_row, draw_row
from firstplay.tasks import rows_setting, settings

_RESPONSES = {
    "move": "Play one move",
    "clicks": "Spread clicks over the good moves",
    "choice": "Pick one of two moves",
    "ahead": "Say on a slider who will win",
}
_HOW_TO_LIST = mark_safe(
    "One a line, as <code>game | moves</code> or <code>game | moves | two choices</code>, such as "
    "<code>4x4, 3 | 5 0 6</code>. Cells count from 0, row by row. You can also pick positions in "
    'the <a href="/admin/explorer/">explorer</a>, or '
    '<a href="/admin/explorer/sample/">sample them from recorded matches</a>.'
)


@dataclass(frozen=True)
class PositionsSettings:
    response: str = settings.choice("What people do", "move", _RESPONSES)
    positions: Sequence[dict[str, str]] = settings.for_everybody(
        rows_setting(
            "Positions",
            COLUMNS,
            clean=clean_row,
            draw=draw_row,
            most=MAX_POSITIONS,
            hint=_HOW_TO_LIST,
        )
    )
    think_limit_seconds: int = settings.whole_number(
        "Most seconds for each position", 0, least=0, most=3600, hint="0 is no limit."
    )
    scratchpad: bool = settings.switch("Offer a scratchpad that starts from the position", False)
    feedback: bool = settings.switch("Show the right answer after each position", False)
    bonus: Decimal = settings.amount(
        "Bonus for each right answer", "0", hint="The solver says what is right. Paid by batch."
    )
    think_seconds: int = settings.whole_number(
        "Least seconds for each position", 0, least=0, most=240, common=False
    )
    clicks: int = settings.whole_number(
        "Clicks for each position, if people spread them", 5, least=1, most=20, common=False
    )
    instructions: bool = settings.switch("Begin with the instructions", True, common=False)
    proof_seconds: int = settings.for_everybody(
        settings.whole_number(
            "Most seconds for the solver on each position", 5, least=1, most=60, common=False
        )
    )
