"""The default words of a rating block."""

from experiments.blocks.wording import ENJOYMENT_AND_DIFFICULTY, RULES_CHANGE, Quiz, Survey
from experiments.models import Condition

_INSTRUCTIONS = """\
You will read the rules of **{games, plural, one {# board game} other {# board games}}**. \
In each, two players take turns to put a \
piece on any empty cell of a grid, and what matters is getting pieces **in a row**: in an \
unbroken straight line. A longer line counts too. If the board fills up without such a line, \
the game is a **draw**.

The board and the rules change from game to game, so please read them closely. In this part you \
do not play against anybody. Instead, we ask you %s

{time_to_think} {board_to_use}"""
_LEAST = "**{think_seconds, plural, one {# second} other {# seconds}}**"
_MOST = "**{think_limit_seconds, plural, one {# second} other {# seconds}}**"

PAGES = {
    "instructions.outcome": _INSTRUCTIONS
    % """two things about each game, supposing that both players play reasonably:

1. If the game does not end in a draw, **how likely is the first player to win?**
2. **How likely is a draw?**""",
    "instructions.fun": _INSTRUCTIONS
    % "**how fun each game is**, compared with other grid games like it. You decide what fun is.",
    "think.outcome": "Think about who is likely to win this game, and how likely a draw is.",
    "think.fun": "Think about how fun this game is.",
    # The settings choose one of these for {time_to_think},
    "time.free": "Take as long as you like to think about each game.",
    "time.least": f"Think about each game for at least {_LEAST}.",
    "time.most": f"A clock gives you at most {_MOST} to think about each game before the "
    "questions appear.",
    "time.between": f"Think about each game for at least {_LEAST}. A clock gives you at most "
    f"{_MOST} before the questions appear.",
    "time.fixed": f"A clock gives you exactly {_MOST} to think about each game before the "
    "questions appear.",
    # and one of these for {board_to_use}.
    "aid.scratchpad": "Meanwhile you may try out moves on a **scratchpad**, if that helps. It "
    "enforces no rules and does not tell you who has won. You can try it below.",
    "aid.none": "You will see no board, so please picture each game in your head.",
}

SCRATCHPAD_LABELS = {
    "scratchpad.title": "Scratchpad",
    "scratchpad.help": "The scratchpad is optional. Swap the colour (or press the space bar) to "
    "let one player move twice. With a keyboard, use the arrow keys and Enter.",
    "scratchpad.next": "Next piece: {piece}",
    "scratchpad.swap": "Swap colour",
    "scratchpad.undo": "Undo",
    "scratchpad.clear": "Clear",
    "scratchpad.cleared": "The board is empty.",
    "scratchpad.infinite": "This is only a part of the board, which has no edges.",
}

LABELS = {"trial.title": "Game {number} of {count}", **SCRATCHPAD_LABELS}

# What follows is for the preset.
QUIZ: Quiz = [
    RULES_CHANGE,
    (
        Condition.OUTCOME,
        "What will you judge about each game?",
        [
            "How long it takes to learn",
            "How fun it is",
            "How likely the first player is to win, and how likely a draw is",
        ],
        3,
        "We ask how the game is likely to end if both players play reasonably.",
    ),
    (
        Condition.FUN,
        "What will you judge about each game?",
        ["How long it takes to learn", "How fun it is", "How likely the first player is to win"],
        2,
        "We ask how fun the game is, compared with other grid games like it.",
    ),
    (
        "",
        "What is the scratchpad for?",
        [
            "Trying out moves, if I want to",
            "Playing against the computer",
            "Finding out from the computer who has won",
        ],
        1,
        "The scratchpad is an optional place to try moves. It has no opponent and knows no rules.",
    ),
]

_EXPERIENCE = ("Never played", "Some", "A great deal")
SURVEY: Survey = [
    (
        "thinking_time",
        "",
        "How much of the time for each game did you spend thinking about it?",
        ("None of it", "About half", "All of it"),
    ),
    *ENJOYMENT_AND_DIFFICULTY,
    ("experience_tic_tac_toe", "", "How much have you played tic-tac-toe?", _EXPERIENCE),
    ("experience_connect_four", "", "How much have you played Connect Four?", _EXPERIENCE),
    ("experience_gomoku", "", "How much have you played Gomoku (five in a row)?", _EXPERIENCE),
    ("strategy", "", "How did you arrive at your answers?", ()),
    ("scratchpad", "", "Did you use the scratchpad? If so, how?", ()),
    ("what_is_fun", Condition.FUN, "What makes a game fun, for you?", ()),
]
