from experiments.tasks.rating.wording import SCRATCHPAD_LABELS

PAGES = {
    "create": "Now invent a game of your own, for two players who place pieces on a grid. "
    "Take at least {create_seconds, plural, one {# second} other {# seconds}}. "
    "Afterwards you will rate it.",
    "build": "Now build a game of your own, for two players who place pieces on a grid. Choose its "
    "rules below, and try it as often as you like. "
    "Take at least {create_seconds, plural, one {# second} other {# seconds}}. "
    "Then you will rate it.",
}

LABELS = {
    **SCRATCHPAD_LABELS,
    "create.title": "Invent a game",
    "create.size": "Board size",
    "create.size_help": "Rows by columns, such as 6 x 7, or “infinite”.",
    "create.infinite": "infinite",
    "create.size_unclear": "The scratchpad keeps its size: it needs numbers from 1 to 25.",
    "create.rules": "Rules: how does a player win?",
    "create.rate_title": "Rate your own game",
    "build.rows": "Rows",
    "build.cols": "Columns",
    "build.both": "For both players",
    "build.seat1": "For the first player (blue)",
    "build.seat2": "For the second player (red)",
    "build.differs": "The second player has other rules",
    "build.k": "Pieces in a row",
    "build.directions": "Lines that count",
    "build.directions.all": "All",
    "build.directions.HV": "No diagonals",
    "build.directions.D": "Only diagonals",
    "build.turn": "Pieces a turn",
    "build.opening": "Pieces in the first turn",
    "build.opening.usual": "The same",
    "build.misere": "Whoever makes a line loses",
    "build.exact": "A longer line does not count",
    "build.gravity": "Pieces fall down",
    "build.blocked": "Block some cells",
    "build.blocked_help": "Choose a cell to block it, and again to free it.",
    "build.your_rules": "Your rules",
    "build.no_line": "No such line fits on this board, so every match is a draw.",
    "build.try": "Try it: play both sides",
    "build.won1": "Blue won.",
    "build.won2": "Red won.",
    "build.drawn": "It is a draw.",
    "build.done": "This is my game",
}
