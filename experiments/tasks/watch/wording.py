"""The default words of a watch block."""

from experiments.blocks.wording import (
    ENJOYMENT_AND_DIFFICULTY,
    MATCH_LABELS,
    RULES_CHANGE,
    Quiz,
    Survey,
)

_INSTRUCTIONS = """\
You will watch recorded matches of \
**{games, plural, one {# board game} other {# board games}}**. In each, two players take turns \
to put a piece on any empty cell of a grid, and what matters is getting pieces **in a row**: in an \
unbroken straight line. A longer line counts too. If the board fills up without such a line, the \
match is a **draw**. The board and the rules change from game to game, so please read them closely.

Each match stops three times. Tell us where the player whose turn it is **should** move: where you \
think is best, which need not be where they will move.

You answer with **{clicks, plural, one {# click} other {# clicks}}**. If you are sure, put them \
all on one cell. If several cells seem good, spread them out, with more on the better ones."""
_THEN = "\n\nAfter each match you judge the skill of both players, and "

PAGES = {
    "instructions.outcome": _INSTRUCTIONS + _THEN + "how the game is likely to end in general.",
    "instructions.fun": _INSTRUCTIONS + _THEN + "how fun the game is.",
    "instructions.nothing": _INSTRUCTIONS,
    "rate": "Now answer for this **game in general**, as played by two people who are new to it, "
    "and not for the match that you have just watched.",
}


def _skill(key: str, player: str) -> dict[str, str]:
    return {
        f"{key}.prompt": "Think of 100 other people who are new to this game. How many of them "
        f"would play it worse than **{player}** did?",
        f"{key}.low": "None: this player is the worst",
        f"{key}.middle": "Half of them",
        f"{key}.high": "All: this player is the best",
    }


LABELS = {
    **MATCH_LABELS,
    "match.not_people": "This is a computer or test match, not one between two people.",
    "match.start": "Watch the match",
    "watch.playing": "Watch closely",
    "watch.move": "Move {number}: {cell}",
    "watch.skip": "Skip ahead",
    "practice.title": "Try it",
    "suggest.seat1": "Where should blue move?",
    "suggest.seat2": "Where should red move?",
    "suggest.left": "Clicks left: {count}",
    "suggest.count": "×{count}",
    "suggest.reset": "Reset",
    "suggest.help": "A cell can take several clicks. With a keyboard, use the arrow keys and "
    "Enter.",
    "suggest.unfinished": "Please use {clicks, plural, one {your click} other {all # clicks}}.",
    "result.seat1": "Blue won.",
    "result.seat2": "Red won.",
    "result.misere": "In this game, making the line loses.",
    "result.full_board": "It is a draw. The board is full.",
    **_skill("p1_skill", "blue, the first player,"),
    **_skill("p2_skill", "red, the second player,"),
}

# What follows is for the preset.
STUDY_PAGES = {
    "consent": """\
We invite you to take part in a study of how people think about games. It takes about \
{minutes, plural, one {# minute} other {# minutes}}. You will watch matches of some simple board \
games, suggest moves, and answer questions.

We record your clicks and answers, their timing, when you leave or return to this tab, when you \
paste text, and whether your browser translates the pages. We do not store your IP address. Your \
data may be shared and published without anything that identifies you.

Taking part is voluntary. You can stop at any time with the **Withdraw** button.""",
    "debrief": """\
Thank you. This study asks how people judge moves in a game that is new to them. We compare \
answers like yours with computer models that look only a little way ahead.

Press **Finish** to complete the study.""",
}

QUIZ: Quiz = [
    RULES_CHANGE,
    (
        "",
        "When a match stops, what do your clicks show?",
        [
            "Where I think the player will move",
            "Where I think the player should move",
            "Where the last move was",
        ],
        2,
        "Show where the player **should** move, even if you expect them to move elsewhere.",
    ),
    (
        "",
        "You are sure that one cell is the best. What do you do?",
        ["Put all my clicks on it", "Click it once, and spread the rest around"],
        1,
        "A cell can take several clicks. The surer you are, the more you give it.",
    ),
]

SURVEY: Survey = [
    *ENJOYMENT_AND_DIFFICULTY,
    (
        "playback_speed",
        "",
        "How was the speed of the matches?",
        ("Much too slow", "About right", "Much too fast"),
    ),
    ("strategy", "", "How did you decide where a player should move?", ()),
]
