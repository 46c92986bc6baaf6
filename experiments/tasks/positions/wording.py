"""The default words of a positions block."""

from firstplay.tasks import SCRATCHPAD_LABELS

PAGES = {
    "instructions": """\
You will see positions from board games. In each game, two players take turns to put a piece on \
any empty cell of a grid, and what matters is getting pieces **in a row**: in an unbroken straight \
line. A longer line counts too. If the board fills up without such a line, the game is a **draw**. \
A game's own rules may make exceptions to this.

The first player has the **blue circles**, and the second the **red diamonds**. The board and the \
rules can change from one position to the next, so please read them closely.""",
    "instructions.move": "In each position, you take the place of the player whose turn it is. "
    "Choose the **best move**. You can change your mind until you confirm it.",
    "instructions.clicks": "In each position, you take the place of the player whose turn it is. "
    "Show where to move, with **{clicks, plural, one {# click} other {# clicks}}**. If you are "
    "sure, put them all on one cell. If several cells seem good, spread them out, with more on the "
    "better ones.",
    "instructions.choice": "In each position, you take the place of the player whose turn it is. "
    "Two cells are marked. Choose the one that is the **better move**.",
    "instructions.ahead": "In each position, say on a slider **who will win** from there, if both "
    "players play well. It matters whose turn it is.",
    "instructions.limit": "You have **{think_limit_seconds, plural, one {# second} other "
    "{# seconds}}** for each position. When the time is up, whatever you have chosen by then is "
    "your answer.",
    "right.move": "A move is right if no other leads to a better result with perfect play.",
    "right.clicks": "Your answer is right if more than half of your clicks are on moves that lead "
    "to the best result with perfect play.",
    "right.choice": "A move is right unless the other leads to a better result with perfect play.",
    "right.ahead": "Your answer is right if the slider is on the side of the player who wins with "
    "perfect play.",
    "instructions.bonus": "Each right answer earns you a bonus of **{bonus}**.",
}

LABELS = {
    "position.title": "Position {number} of {count}",
    "position.board": "The position",
    "position.you1": "You are blue, the first player. It is your turn.",
    "position.you2": "You are red, the second player. It is your turn.",
    "position.turn1": "It is the turn of blue, the first player.",
    "position.turn2": "It is the turn of red, the second player.",
    "position.confirm": "Confirm",
    "move.help": "Choose an empty cell. With a keyboard, use the arrow keys and Enter.",
    "move.column_help": "Choose a column. With a keyboard, use the arrow keys and Enter.",
    "move.missing": "Please choose a cell.",
    "choice.first": "A",
    "choice.second": "B",
    "choice.help": "Choose A (row {first_row}, column {first_column}) or B (row {second_row}, "
    "column {second_column}). With a keyboard, use the arrow keys and Enter.",
    "choice.missing": "Please choose one of the two marked cells.",
    "suggest.left": "Clicks left: {count}",
    "suggest.count": "×{count}",
    "suggest.reset": "Reset",
    "suggest.help": "A cell can take several clicks. With a keyboard, use the arrow keys and "
    "Enter.",
    "suggest.unfinished": "Please use {clicks, plural, one {your click} other {all # clicks}}.",
    "ahead.question": "Who will win from here?",
    "ahead.low": "Red is sure to win",
    "ahead.middle": "Even chances",
    "ahead.high": "Blue is sure to win",
    "feedback.right": "That is right.",
    "feedback.wrong": "That is not right.",
    "feedback.late": "The time ran out.",
    "feedback.neither": "No answer is right or wrong here.",
    "feedback.earned": "You have earned {bonus}.",
    "feedback.best": "The best moves are yellow, with a tick.",
    "feedback.tick": "✓",
    "feedback.blue": "With perfect play, blue wins.",
    "feedback.red": "With perfect play, red wins.",
    "feedback.draw": "With perfect play, it is a draw.",
    **SCRATCHPAD_LABELS,
    "scratchpad.apart": "Try moves here. They are not your answer.",
}
