"""Format 1 knows the paper's three experiments, each as one flat mapping.

Its files import for ever, and an export's study.json keeps its names.
"""

from django import forms

from experiments.blocks.registry import task_class
from experiments.blocks.settings import settings_in
from experiments.blocks.task import Games, Json
from experiments.design.presets import paper_key
from experiments.judging.task import BOTH
from experiments.tasks.play.settings import TO_THE_EXIT
from groundwork.uploads.schemas import Value, mapping_of, read_value

_TASKS = {
    "rating": ("quiz", "rating", "invent", "questionnaire"),
    "play": ("quiz", "play", "questionnaire"),
    "watch": ("quiz", "watch", "questionnaire"),
}
_ITEMS = {"quiz": "quiz", "questionnaire": "survey"}  # by task, the name of its items
_IMPLIED = {"if_cut_short": TO_THE_EXIT, "after_early_end": "true", "disclose_opponent": "false"}


def upgrade(flat: Json) -> Json:
    """The same design in format 2. A name that no block takes stays, for the study to judge."""
    kinds = forms.ChoiceField(choices=[(kind, kind) for kind in _TASKS])
    kind = read_value(flat.get("kind", ""), Value(kinds), "kind")
    invents = read_value(
        flat.get("create_game", "true"), Value(forms.BooleanField(required=False)), "create_game"
    )
    texts = read_value(
        flat.get("texts", {}), mapping_of(Value(forms.Field(required=False))), "texts"
    )
    values = flat | _IMPLIED | {"ask": flat.get("condition") or BOTH}
    taken = {"kind", "condition", "create_game", "games", "sets"}
    texts_taken = set()
    blocks = []
    for task in _TASKS[kind]:
        block: Json = {"key": paper_key(task), "task": task}
        for name, flat_name in _names_in(task).items():
            if flat_name in values:
                block[name] = values[flat_name]
                taken.add(flat_name)
        known_texts = {*task_class(task).pages, *task_class(task).labels}
        block["texts"] = {key: text for key, text in texts.items() if key in known_texts}
        texts_taken |= known_texts
        if task == "invent":
            block["skip"] = str(not invents)
        blocks.append(block)
    design = {name: value for name, value in flat.items() if name not in taken}
    design["texts"] = {key: text for key, text in texts.items() if key not in texts_taken}
    return design | {"blocks": blocks}


def flatten(design: Json, kind: str) -> Json:
    """What format 1 would say of the design, going by the first block of each task."""
    flat: Json = {"games": [], "anchors": [], "sets": {}, "quiz": [], "survey": []}
    texts = dict(design["texts"])
    used_first = sorted(design["blocks"], key=lambda block: block["skip"])
    for task in reversed(_TASKS.get(kind, ())):
        block = next((block for block in used_first if block["task"] == task), None)
        if block:
            names = _names_in(task)
            flat |= {names[name]: value for name, value in block.items() if name in names}
            texts |= block["texts"]
        if task == "invent":
            flat["create_game"] = bool(block and not block["skip"])
    if "ask" not in flat:
        return {}
    flat.pop("stimuli", None)
    return flat | {"texts": texts, "condition": "" if flat["ask"] == BOTH else flat["ask"]}


def _names_in(task: str) -> dict[str, str]:
    """By a block's name for something, the flat name."""
    names = [setting.name for setting in settings_in(task_class(task).settings_class)]
    if task_class(task).games == Games.LIST:
        names += ["games", "anchors"]
    if task_class(task).games == Games.SETS:
        names += ["sets", "anchors"]
    if task == "watch":
        names += ["source", "stimuli"]
    items = {"items": _ITEMS[task]} if task in _ITEMS else {}
    return {name: name for name in names} | items
