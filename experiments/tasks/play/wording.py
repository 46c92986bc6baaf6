"""The default words of a play block."""

from experiments.blocks.wording import MATCH_LABELS, RULES_CHANGE, Quiz, Survey
from experiments.models import ExitReason

# These must be true whatever the settings, which may be drawn only after they are read.
_HOW_TO_PLAY = """\
You will play **{games, plural, one {# board game} other {# board games}}** against an opponent. \
Two players take turns to put a piece on any empty cell of a grid, and what matters is getting \
pieces **in a row**: in an unbroken straight line. A longer line counts too. If the board fills \
up without such a line, the match is a **draw**.

Please read the screen before each match closely. It gives the rules, and says if you play that \
game more than once, if the match is only for practice, or if there is a clock on your moves.

At any time you can **surrender**, which counts as a loss, or **offer a draw**, which your \
opponent may accept or decline.

You get a bonus of **{bonus} for each win**, except in practice."""
_THEN_JUDGE = """\
After each match that counts, you look back over it, and then judge the game and your \
opponent's skill."""
_STAY = "Please stay until your matches are over. If you stay away, the study ends for you."
_CLOCK = """\
You have **{move_limit_seconds, plural, one {# second} other {# seconds}} for each piece**. The \
clock starts as soon as it is your turn, and runs on if your connection drops."""

PAGES = {
    "instructions": f"{_HOW_TO_PLAY} {_THEN_JUDGE}\n\n{_STAY}",
    "instructions.nothing": f"{_HOW_TO_PLAY}\n\n{_STAY}",
    "opponent.program": "**Your opponent is a computer program.**",
    "opponent.fallback": "If no other person comes in time, **your opponent will be a computer "
    "program**. We will tell you if it is.",
    "read.practice": "This match is **only for practice**. It does not count, and earns no bonus.",
    "read.after_practice": "The practice of this game is over: **this match counts**.",
    "read.rounds": "You play **{rounds, plural, one {# round} other {# rounds}}** of this game, "
    "and take turns to be the first player.",
    "read.clock.lose": f"{_CLOCK} If your time runs out, **you lose the match**.",
    "read.clock.random_piece": f"{_CLOCK} If your time runs out, **a piece is placed for you at "
    "random**. A win in which you placed no piece yourself earns nothing.",
    "lobby": "We are looking for an opponent for you. You may switch to another tab, but please "
    "leave this one open and your sound on: it chimes when we have found somebody. On a phone, "
    "please keep this page on the screen.",
    "lobby.again": "Your opponent did not show up, so you are back at the front of the line.",
    "review": "Look back over the match, and think about this game in general.",
    "rate": "Answer for this **game in general**, as played by two people who are new to it, "
    "and not for the match that you have just played.",
    "cut_short.partner_left": "Your opponent has left, so there are no more matches. The "
    "unfinished match is not a loss: you get its bonus. A few questions remain.",
    "cut_short.technical_fault": "The researchers have had to stop your matches. The unfinished "
    "match is not a loss. A few questions remain.",
    "cut_short.stalled": "You have stopped waiting for your opponent, so there are no more "
    "matches. The unfinished match is not a loss: you get its bonus. A few questions remain.",
    "cut_short.model_late": "A technical fault on our side has stopped your matches. The "
    "unfinished match is not a loss. A few questions remain.",
    "cut_short.practice": "Your opponent has left or kept you waiting, so there are no more "
    "matches. A few questions remain.",
    "go_on.practice": "Your opponent has left or kept you waiting, so there are no more matches. "
    "The study goes on.",
    "go_on.no_partner": "We could not find an opponent for you in time, so there are no matches. "
    "The study goes on.",
    "go_on.partner_left": "Your opponent has left or kept you waiting, so there are no more "
    "matches. The unfinished match is not a loss: you get its bonus. The study goes on.",
    "go_on.technical_fault": "We have had to stop your matches. The unfinished match is not a "
    "loss. The study goes on.",
    "model_disclosure": "**Your opponent was a computer program, not a person.**",
}

LABELS = {
    "lobby.title": "Finding an opponent",
    "lobby.time": "You have waited {waited}, and will wait at most {limit}.",
    "lobby.found": "We have found your opponent.",
    "lobby.model": "Play against the model now",
    "lobby.program": "Setting up your matches",
    **MATCH_LABELS,
    "match.round": "Round {round_number} of {round_count}",
    "match.practice": "Practice {round_number} of {round_count}",
    "match.round_of_game": "Game {game_number} of {game_count}, round {round_number} of "
    "{round_count}",
    "match.practice_of_game": "Game {game_number} of {game_count}, practice {round_number} of "
    "{round_count}",
    "match.seat1": "You are the first player: {piece}",
    "match.seat2": "You are the second player: {piece}",
    "match.ready": "I am ready",
    "match.waiting": "Waiting for your opponent to be ready",
    "match.your_turn": "Your turn",
    "match.their_turn": "Your opponent's turn",
    "match.first_of_two": "{turn}: first of two pieces",
    "match.second_of_two": "{turn}: second of two pieces",
    "match.piece_of_turn": "{turn}: piece {number} of {count}",
    "match.not_sent": "That could not be sent: {reason}",
    "clock.left": "Time left: {seconds} s",
    "clock.limit": "Limit: {seconds} s",
    "clock.up": "The time is up.",
    "clock.late_move": "Your move did not reach us in time.",
    "clock.your_random_piece": "Your time ran out, so a piece was placed at random.",
    "clock.their_random_piece": "Your opponent's time ran out, so a piece was placed at random.",
    "result.won": "You won.",
    "result.lost": "You lost.",
    "result.drawn": "It is a draw.",
    "result.your_line": "You got {k} in a row.",
    "result.their_line": "Your opponent got {k} in a row.",
    "result.misere": "In this game, that loses.",
    "result.full_board": "The board is full.",
    "result.you_surrendered": "You surrendered.",
    "result.they_surrendered": "Your opponent surrendered.",
    "result.your_timeout": "Your time ran out.",
    "result.their_timeout": "Your opponent's time ran out.",
    "result.agreement": "You both agreed to it.",
    "result.abandonment": "The match was not finished.",
    "surrender.button": "Surrender",
    "surrender.title": "Surrender this match?",
    "surrender.text": "Your opponent wins it, and the study goes on.",
    "surrender.confirm": "Yes, surrender",
    "surrender.cancel": "Keep playing",
    "offer.button": "Offer a draw",
    "offer.sent": "You have offered a draw. Play goes on meanwhile.",
    "offer.received": "Your opponent offers a draw.",
    "offer.accept": "Accept",
    "offer.decline": "Decline",
    "offer.declined": "Your opponent declined the draw.",
    "offer.lapsed": "Your opponent played on instead of taking the draw.",
    "partner.connected": "Your opponent is connected.",
    "partner.program": "Your opponent is a computer program.",
    "partner.away": "Your opponent is disconnected, and has {seconds} s to come back.",
    "partner.slow": "You have been kept waiting for a long time. You may stop waiting, and will "
    "lose nothing by it.",
    "partner.waiting": "Your opponent has been waiting for a long time, and may soon end the "
    "matches, which ends the study for you. Please go on.",
    "partner.end": "Stop waiting",
    "stop.title": "Stop waiting for your opponent?",
    "stop.text": "You will play no more matches against them, and keep all that you have earned. "
    "If no match has begun, we look for another opponent.",
    "stop.confirm": "Yes, stop waiting",
    "stop.cancel": "Keep waiting",
    "silence.title": "Are you still there?",
    "silence.question": "Are you still there? Please answer within {seconds} s.",
    "silence.answer": "I am here",
    "live.reconnecting": "Reconnecting… Your moves so far are saved.",
    "skill.prompt": "Think of 100 other people who are new to this game. How many of them would "
    "play it worse than your opponent did?",
    "skill.low": "None: my opponent is the worst",
    "skill.middle": "Half of them",
    "skill.high": "All: my opponent is the best",
    "cut_short.title": "The matches end here",
}

EXIT_MESSAGES: dict[str, str] = {
    ExitReason.NO_PARTNER: "We could not find an opponent for you in time. Thank you for waiting.",
    ExitReason.PARTNER_LEFT: "Your matches ended early, because your opponent left or kept you "
    "waiting. Your answers are saved.",
    ExitReason.TECHNICAL_FAULT: "Your matches were stopped through no fault of yours. Your "
    "answers are saved.",
    ExitReason.INACTIVE: "You were away, or kept your opponent waiting, for too long, so the study "
    "has ended for you.",
}

# What follows is for the preset, which has one round and no clock.
_PAPER_RULES = """\
You will play **{games, plural, one {# board game} other {# board games}}**, one match \
of each, all against the same opponent. In each, two players take turns to put a piece on any \
empty cell of a grid, and what matters is getting pieces **in a row**: in an unbroken straight \
line. A longer line counts too. If the board fills up without such a line, the match is a **draw**.

The board and the rules change from game to game, so please read them closely. You get a bonus of \
**{bonus} for each win**.

At any time you can **surrender**, which counts as a loss, or **offer a draw**, which your \
opponent may accept or decline."""
_PAPER_JUDGING = """\
After each match you look back over it for at least \
{review_seconds, plural, one {# second} other {# seconds}}, and then judge the game and your \
opponent's skill."""
_PAPER_CLOCK = """\
There is no clock on your moves, but your opponent is waiting for them. If you stay away, the \
study ends for both of you."""
PAPER_PAGES = {
    "instructions": f"{_PAPER_RULES} {_PAPER_JUDGING}\n\n{_PAPER_CLOCK}",
    "instructions.nothing": f"{_PAPER_RULES}\n\n{_PAPER_CLOCK}",
}

STUDY_PAGES = {
    "consent": """\
We invite you to take part in a study of how people play new games. It takes about \
{minutes, plural, one {# minute} other {# minutes}}, without a break. You will play simple board \
games against an opponent, live, and answer questions about them.

We record your moves and answers, their timing, when you leave or return to this tab, when you \
paste text, and whether your browser translates the pages. We do not store your IP address. Your \
data may be shared and published without anything that identifies you.

Taking part is voluntary. You can stop at any time with the **Withdraw** button.""",
    "debrief": """\
Thank you. This study asks how people play and size up a game that is new to them. We compare \
moves and answers like yours with computer models that look only a little way ahead.

Press **Finish** to complete the study.""",
}

QUIZ: Quiz = [
    RULES_CHANGE,
    (
        "",
        "What earns a bonus?",
        ["Moving quickly", "Offering a draw", "Winning a match"],
        3,
        "You get a bonus for each match that you win.",
    ),
    (
        "",
        "What happens when you offer a draw?",
        ["My opponent may accept or decline it", "The match ends at once", "I lose the match"],
        1,
        "The match is a draw only if your opponent accepts. Play goes on meanwhile.",
    ),
]

SURVEY: Survey = [
    (
        "opponent_skill",
        "",
        "Over all the games, how skilled was your opponent?",
        ("Not at all skilled", "Average", "Very skilled"),
    ),
    (
        "opponent_enjoyment",
        "",
        "How enjoyable was it to play against this opponent?",
        ("Not at all", "Somewhat", "Very"),
    ),
    ("strategy", "", "How did you choose your moves?", ()),
    ("looking_ahead", "", "Did you think ahead to later moves? If so, how far?", ()),
    ("what_is_fun", "", "What makes a game fun, for you?", ()),
]
