"""The default words that do not belong to one task. A new study gets its own copy to edit."""

from collections.abc import Sequence

from experiments.models import ExitReason

# (condition, prompt, options, the right option from 1, explanation)
Quiz = Sequence[tuple[str, str, list[str], int, str]]
# (key, condition, prompt, a slider's three labels or none for free text)
Survey = Sequence[tuple[str, str, str, tuple[str, ...]]]

PAGES = {
    "consent": """\
We invite you to take part in a study of how people think about games. It takes about \
{minutes, plural, one {# minute} other {# minutes}}. You will read the rules of some simple board \
games and answer questions about them.

We record your answers, your actions on these pages and their timing, when you leave or return \
to this tab, when you paste text, and whether your browser translates the pages. We do not store \
your IP address. Your data may be shared and published without anything that identifies you.

Taking part is voluntary. You can stop at any time with the **Withdraw** button.""",
    "debrief": """\
Thank you. This study asks how people size up a game that they have never played. We compare \
answers like yours with computer models that imagine a few quick matches.

Press **Finish** to complete the study.""",
    # Each follows the instructions of a block that has such a game, since they say otherwise.
    "exception.exact": "In some games, a longer line does **not** count. Their rules say so.",
    "exception.gravity": "In some games, **pieces fall**: a player picks a column, and not just "
    "any empty cell. Their rules say so.",
    "exception.blocked": "In some games, some cells are **blocked**: no piece can go there. Their "
    "rules say which.",
}

LABELS = {
    "consent.adult": "I am 18 or older.",
    "consent.read": "I have read and understood the information above.",
    "consent.agree": "I agree to take part.",
    "consent.missing": "Please tick all three boxes to take part.",
    "consent.accept": "Take part",
    "consent.decline": "I do not want to take part",
    "return.title": "Welcome back",
    "return.text": "You have already started. If you go on here, any older tab stops working.",
    "return.button": "Continue where I left off",
    "return.open": "Somebody has already started this study in this browser.",
    "return.other": "Start as somebody else",
    "return.elsewhere": "This id has already been used to start the study, in another browser or "
    "under another submission. If that was you, please go on where you started, or ask the "
    "researchers for your personal link. Otherwise we cannot include you.",
    "pause.title": "Please try again a little later",
    "pause.text": "This study is taking nobody new for the moment. Nothing has been stored.",
    "pause.again": "Try again",
    "pause.leave": "Leave the study",
    "instructions.title": "Instructions",
    "win.prompt": "Suppose both players play reasonably, and the game does not end in a draw. "
    "How likely is the first player to win?",
    "win.low": "First player is sure to lose",
    "win.middle": "Even chances",
    "win.high": "First player is sure to win",
    "draw.prompt": "Suppose both players play reasonably. How likely is a draw?",
    "draw.low": "A draw is impossible",
    "draw.middle": "Even chances",
    "draw.high": "A draw is certain",
    "fun.prompt": "How fun is this game?",
    "fun.low": "The least fun of grid games like this",
    "fun.middle": "Neutral",
    "fun.high": "The most fun of grid games like this",
    "slider.unset": "Not answered yet",
    "survey.optional": "(optional)",
    "debrief.title": "About this study",
    "debrief.finish": "Finish",
    "board.piece_of_turn": "This is piece {number} of {count} in this turn.",
    "board.cell": "Row {row}, column {column}: {piece}",
    "board.fall": "{cell}. The piece lands in row {row}.",
    "board.empty": "empty",
    "board.blocked": "blocked",
    "board.blue": "blue circle",
    "board.red": "red diamond",
    "exit.title": "Thank you",
    "exit.code": "Your code",
    "exit.return": "Return to the site that sent you here",
    "exit.reward": "You have earned the reward of {amount}.",
    "exit.extra": "You have earned a bonus of {amount}, which the researchers will pay separately.",
    "exit.submit": "To complete your submission, follow the link below or enter the code on "
    "Prolific.",
    "exit.give_back": "Please follow the link below, and then return your submission on Prolific. "
    "That is not a rejection, and you keep any bonus.",
    "exit.credit": "To get your credit, follow the link below.",
    "exit.credit_by_hand": "You have earned the credit. Please ask the researchers to grant it.",
    "exit.no_credit": "This does not earn the study's credit.",
    "withdraw.button": "Withdraw",
    "withdraw.title": "Withdraw from the study?",
    "withdraw.text": "This ends the study for you, and you cannot come back to it. It does not "
    "count as completing the study, so you may lose its reward or credit.",
    "withdraw.confirm": "Yes, withdraw",
    "withdraw.cancel": "Stay in the study",
    "page.continue": "Continue",
    "page.wait": "You can continue in {seconds} s",
    "page.ready": "You can continue now.",
    "page.limit": "Time left: {seconds} s",
    "page.time_up": "The time is up.",
    "page.unanswered": "Please answer this to continue.",
    "page.progress": "Your progress",
    "page.offline": "The connection is down. Your answers are kept, and will be sent as soon as "
    "it is back. Please leave this page open.",
    "page.too_old": "This browser is too old for the study. Please open your link in an "
    "up-to-date Chrome, Firefox, Safari or Edge. Nothing has been stored.",
    "page.contact": "Questions? Contact {contact}",
}

# For the tasks that show matches.
MATCH_LABELS = {
    "match.title": "Match {number} of {count}",
    "match.board": "The board",
    "match.rules": "The rules",
    "replay.first": "Start",
    "replay.back": "Back",
    "replay.forward": "Next",
    "replay.last": "End",
    "replay.position": "Move {number} of {count}",
}

# A quiz item and two survey questions that several presets have.
RULES_CHANGE = (
    "",
    "Are the rules the same in every game?",
    ["Yes, only the board changes", "No, both the board and the rules can change"],
    2,
    "Each game has its own board and rules, so read them every time.",
)
ENJOYMENT_AND_DIFFICULTY = (
    ("enjoyment", "", "How much did you enjoy the task?", ("Not at all", "Somewhat", "Very much")),
    ("difficulty", "", "How hard was the task?", ("Very easy", "Moderate", "Very hard")),
)

EXIT_MESSAGES: dict[str, str] = {
    ExitReason.COMPLETED: "You have completed the study, and all your answers are saved.",
    ExitReason.NO_CONSENT: "You chose not to take part. We have stored nothing about you.",
    ExitReason.WITHDREW: "You have withdrawn from the study. To have the answers that you have "
    "already given deleted, please contact the researchers.",
    ExitReason.FAILED_QUIZ: "You have used all your attempts at the check, so the study ends here.",
    ExitReason.FULL: "This study is not taking any more participants.",
    ExitReason.BARRED: "You have taken part in this or a related study before. It needs people "
    "who are new to its games, so we cannot include you.",
    ExitReason.INACTIVE: "You were away for a long time, and the study has filled up meanwhile.",
}
