"""Blocks as a design file gives them, with no waits, for the fixture `make_blocks`."""

import yaml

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


EVERY_KIND = yaml.safe_load("""
- {key: age, kind: number, prompt: "How old are you?", least: 18, most: 120, required: true}
- {key: hand, kind: choice, prompt: Your hand, options: [links, rechts], prefer_not_to_say: true}
- key: played
  kind: choices
  prompt: Which have you played?
  options: [ttt | Tic-tac-toe, c4 | Connect Four, go | Go, chess | Chess]
  shuffle: true
- key: mood
  kind: likert
  prompt: How far do you agree?
  statements: [calm | I feel calm., trap | Please choose **Agree** here., tired | I feel tired.]
  shuffle: true
  answer: {trap: Agree}
- {key: rules, kind: likert, prompt: "How clear were the rules?", options: [1, 2, 3, 4, 5, 6, 7]}
- {key: effort, prompt: "How hard?", low: Easy, middle: Fair, high: Hard, required: false}
- {key: colour, kind: text, prompt: "What colour is a ripe cherry?", answer: dark red}
- {key: notes, kind: text, prompt: "Anything else?", prefer_not_to_say: true}
""")
