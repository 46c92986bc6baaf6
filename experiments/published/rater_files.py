"""Reading and checking the published answers of five language models."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from experiments.published.checksums import verified
from experiments.published.source import STIMULI, read_by_game, read_game_codes
from groundwork.errors import InputError, quoted

FOLDER = Path("analysis/final_processed_res/think")
PAYOFFS = FOLDER / "model_payoff.json"
FUN = FOLDER / "llm_funness.json"
RATERS = ("gpt-o1", "gpt_cot", "gpt_nocot", "llama3170b-cot", "llama3170b-vanilla")


@dataclass(frozen=True)
class Answers:
    rater: str
    game: str
    measure: str  # payoff or fun
    values: list[float]


def read_raters(folder: Path) -> list[Answers]:
    """There are none unless both files are there."""
    if not ((folder / PAYOFFS).exists() and (folder / FUN).exists()):
        return []
    codes = read_game_codes(folder)
    payoffs = verified(folder / PAYOFFS, _parts(folder / PAYOFFS, "payoff", codes), "payoffs")
    fun = verified(folder / FUN, _parts(folder / FUN, "fun", codes), "scores")
    return payoffs + fun


def _parts(
    path: Path, measure: str, codes: Mapping[str, str]
) -> Iterator[tuple[str, str, list[Answers]]]:
    for entry, by_key in read_by_game(path).items():
        rater = entry.removesuffix("_fun")
        if rater not in RATERS:  # the authors' agents
            continue
        place = f"entry {quoted(entry)}"
        if not isinstance(by_key, dict):
            raise InputError(f"{path}, {place}: expected an object with an entry for each game.")
        answers = []
        for key, held in by_key.items():
            if key not in codes:
                raise InputError(f"{path}, {place}: {quoted(key)} is not in {STIMULI.name}.")
            values: Any = held.get(measure) if isinstance(held, dict) else held
            if not _is_list_of_numbers(values):
                raise InputError(f"{path}, {place}: {quoted(key)} has no list of numbers.")
            answers.append(Answers(rater, codes[key], measure, list(map(float, values))))
        yield place, rater, sorted(answers, key=lambda of_a_game: of_a_game.game)


def _is_list_of_numbers(values: Any) -> bool:
    if not isinstance(values, list):
        return False
    return all(type(value) in (int, float) and abs(value) <= 100 for value in values)
