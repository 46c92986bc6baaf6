"""What a person does on each screen, going by what its snapshot shows."""

from collections.abc import Iterator, Mapping
from itertools import cycle
from random import Random

from benchmarks.launch.clients.log import Json

WORDS = "I imagined a few moves for each player, and looked at who would have the first threat."


def answer_to(step: Json, quiz_answers: Mapping[str, int], random: Random) -> Json:
    answer: Json = {}
    for slider in step.get("sliders", []) + step.get("skills", []):
        answer[slider["key"]] = random.randint(0, 100)
    for question in step.get("questions", []):
        answer[question["key"]] = random.randint(0, 100) if question["kind"] == "slider" else WORDS
    if step["name"] == "quiz":
        answer = {item["key"]: quiz_answers[item["key"]] for item in step["items"]}
        answer |= {"attempt": step["attempt"], "pledge": True}
    if step["name"] == "create":
        answer = {"board_size": "5 by 5", "rules": WORDS}
    if step["name"] == "suggest":
        answer["cells"] = random.choices(empty_cells(step, step["cells"]), k=step["clicks"])
    return answer


def events_on(step: Json, answer: Json, pieces: int) -> Iterator[tuple[str, Json]]:
    """Each with its path."""
    if step["name"] == "think":
        size = {"rows": step["scratchpad"]["rows"], "cols": step["scratchpad"]["cols"]}
        for event in scratchpad_events(size, pieces):
            yield "scratchpad/", event
    for cell in answer.get("cells", []):
        yield "clicks/", {"action": "click", "cell": cell}


def scratchpad_events(size: Json, pieces: int) -> Iterator[Json]:
    for cell, colour in zip(empty_cells(size, [])[:pieces], cycle(["blue", "red"])):
        yield {"action": "place", "cell": cell, "colour": colour, **size}


def empty_cells(size: Json, taken: list[int]) -> list[int]:
    return [cell for cell in range(size["rows"] * size["cols"]) if cell not in taken]
