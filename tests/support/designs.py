"""Blocks as a design file gives them, with no waits, for the fixture `make_blocks`."""

GAME = "3x3, 3"
OTHER_GAME = "3x4, 3"


def _with_games(block):
    names_games = {"games", "sets", "games_from"} & block.keys()
    return block if names_games else block | {"games": [GAME]}


def rating(key="rating", **settings):
    return _with_games({"key": key, "task": "rating", "think_seconds": 0, **settings})


def playing(key="play", **settings):
    no_waits = {"read_seconds": 0, "review_seconds": 0, "offer_cooldown_seconds": 0}
    return _with_games({"key": key, "task": "play", **no_waits, **settings})


def watching(key="watch", **settings):
    no_waits = {"read_seconds": 0, "move_seconds": 0, "suggest_seconds": 0}
    return _with_games({"key": key, "task": "watch", "matches_per_game": 1, **no_waits, **settings})


def page(key="page", **settings):
    return {"key": key, "task": "page", "title": "A pause", "text": "Take a breath.", **settings}


def quiz(key="quiz", **settings):
    item = {"prompt": "How many players?", "options": ["Two", "Three"], "answer": 1}
    item["explanation"] = "There are two."
    return {"key": key, "task": "quiz", "items": [item], **settings}


def questionnaire(key="survey", **settings):
    item = {"key": "mood", "kind": "text", "prompt": "How are you?"}
    return {"key": key, "task": "questionnaire", "items": [item], **settings}


def invent(key="invent", **settings):
    return {"key": key, "task": "invent", "create_seconds": 0, **settings}
