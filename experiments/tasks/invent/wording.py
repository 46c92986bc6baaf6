from experiments.tasks.rating.wording import SCRATCHPAD_LABELS

PAGES = {
    "create": "Now invent a game of your own, for two players who place pieces on a grid. "
    "Take at least {create_seconds, plural, one {# second} other {# seconds}}. "
    "Afterwards you will rate it.",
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
}
