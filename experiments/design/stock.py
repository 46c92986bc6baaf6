"""The English words that Firstplay copies into studies: the defaults, and those of the presets."""

from collections import defaultdict
from collections.abc import Iterator

from experiments.blocks import wording
from experiments.blocks.registry import installed_tasks, task_class
from experiments.tasks.play import wording as play_wording
from experiments.tasks.rating import wording as rating_wording
from experiments.tasks.watch import wording as watch_wording

Versions = dict[str, list[str]]  # by a text's key; the first is its default
Lines = dict[str, list[str]]  # of each field of an item

_PRESETS = (rating_wording, play_wording, watch_wording)
# A task's default words must be true in any study. These hold when it is the only one.
_PLAINER_WORDS = {
    "In this part you do not play": "You will not play",
    "Afterwards you will rate it.": "Afterwards you will rate it like the others.",
    "the matches, which ends the study for you": "the study for both of you",
}
_PRESET_TEXTS = {  # by task
    "play": play_wording.PAPER_PAGES,
    "questionnaire": {
        "survey": "You are nearly done. These last questions are about you and how it went.",
        "survey.title": "A few last questions",
    },
}


def as_in_a_preset(task: str) -> dict[str, str]:
    """A block's texts."""
    defaults = {**task_class(task).pages, **task_class(task).labels}
    return {key: _plainer(text) for key, text in defaults.items()} | _PRESET_TEXTS.get(task, {})


def _plainer(text: str) -> str:
    for general, plain in _PLAINER_WORDS.items():
        text = text.replace(general, plain)
    return text


def texts_of_studies() -> Versions:
    versions = {key: [text] for key, text in (wording.PAGES | wording.LABELS).items()}
    for pages in (play_wording.STUDY_PAGES, watch_wording.STUDY_PAGES):
        for key, text in pages.items():
            versions[key].append(text)
    return versions


def texts_of_blocks(task: str) -> Versions:
    defaults = {**task_class(task).pages, **task_class(task).labels}
    return {key: [defaults[key], text] for key, text in as_in_a_preset(task).items()}


def exit_messages() -> Versions:
    versions = defaultdict(list)
    for messages in (wording.EXIT_MESSAGES, *(task.exits for task in installed_tasks().values())):
        for reason, message in messages.items():
            versions[reason].append(message)
    return dict(versions)


def quiz_items() -> Iterator[Lines]:
    for preset in _PRESETS:
        for _, prompt, options, _, explanation in preset.QUIZ:
            yield {"prompt": [prompt], "options": options, "explanation": [explanation]}


def questions() -> Iterator[Lines]:
    for preset in _PRESETS:
        for _, _, prompt, labels in preset.SURVEY:
            anchors = zip(("low", "middle", "high"), labels, strict=False)
            yield {"prompt": [prompt], **{field: [label] for field, label in anchors}}
