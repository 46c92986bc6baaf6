from collections.abc import Iterable
from decimal import Decimal
from random import Random
from typing import Any

from experiments.tasks.positions import tables, wording
from experiments.tasks.positions.block import PositionsBlock
from experiments.tasks.positions.models import PositionAnswer
from experiments.tasks.positions.screens import SCREENS
from experiments.tasks.positions.simulated import answer_of
from firstplay.tasks import SCRATCHPAD_EVENTS, ScratchpadTask, Step

_SECONDS_FOR_INSTRUCTIONS = 45
_SECONDS_FOR_A_POSITION = 25
_SECONDS_FOR_FEEDBACK = 5


class Positions(PositionsBlock, ScratchpadTask):
    title = "Judge positions"
    about = "People see fixed positions, and choose a move or say who will win."
    pages = wording.PAGES
    labels = wording.LABELS
    screens = SCREENS
    tables = [tables.ANSWERS, tables.MOVES, SCRATCHPAD_EVENTS]
    scratchpad_steps = ("position",)

    def steps(self, participant: Any) -> list[Step]:
        settings = self.settings
        positions = self.positions()
        order = list(range(len(positions)))
        self.rng_for(participant).shuffle(order)
        trials = self.create_trials(participant, [positions[index] for index in order])
        steps = [Step(name="instructions")] if settings.instructions else []
        answers = []
        for index, trial in zip(order, trials, strict=True):
            answer = PositionAnswer(trial=trial, position=index + 1, response=settings.response)
            answer.clicks_allowed = settings.clicks
            answers.append(answer)
            step = Step(name="position", trial=trial, wait_seconds=settings.think_seconds)
            step.limit_seconds = settings.think_limit_seconds
            steps.append(step)
            if settings.feedback:
                steps.append(Step(name="feedback", trial=trial))
        PositionAnswer.objects.bulk_create(answers)
        return steps

    def has_scratchpad(self, step: Step) -> bool:
        return self.settings.scratchpad and super().has_scratchpad(step)

    def simulate(self, step: Step, rng: Random) -> dict[str, Any]:
        return answer_of(step, rng) if step.name == "position" else {}

    def minutes(self) -> float:
        settings = self.settings
        seconds = max(settings.think_seconds, _SECONDS_FOR_A_POSITION)
        seconds = min(seconds, settings.think_limit_seconds or seconds)
        seconds += _SECONDS_FOR_FEEDBACK * settings.feedback
        for_instructions = _SECONDS_FOR_INSTRUCTIONS * settings.instructions
        return (for_instructions + seconds * len(settings.positions)) / 60

    def most_earned(self) -> Decimal:
        return self.settings.bonus * len(self.settings.positions)

    def problems(self) -> list[str]:
        settings = self.settings
        found = []
        if 0 < settings.think_limit_seconds < settings.think_seconds:
            found.append("The most seconds for each position are fewer than the least.")
        lacking = _numbers(not listed.choices for listed in self.listed())
        if settings.response == "choice" and lacking:
            found.append(f"People are to pick one of two moves, but these have none: {lacking}.")
        found += super().problems()
        if found or not self.needs_proofs():
            return found
        unproved = _numbers(not key.is_proved for key in self.keys())
        if unproved:
            found.append(
                "Feedback and a bonus need the right answer, which the solver could not prove in "
                f"{settings.proof_seconds} s for: {unproved}. Remove those, or give it more time."
            )
        return found

    def warnings(self) -> list[str]:
        listed = self.listed()
        found = []
        repeated = _numbers(row in listed[:index] for index, row in enumerate(listed))
        if repeated:
            found.append(f"These repeat an earlier position: {repeated}.")
        keys = self.keys() if self.needs_proofs() else []
        indifferent = _numbers(bool(key.offered) and key.is_indifferent for key in keys)
        if indifferent and self.settings.response == "ahead":
            found.append(f"These are drawn, so no answer is right or earns a bonus: {indifferent}.")
        elif indifferent:
            found.append(f"Every move is equally right in: {indifferent}.")
        return found


def _numbers(is_meant: Iterable[bool]) -> str:
    """Such as "positions 2, 5"; empty if none is meant."""
    numbers = [str(number) for number, meant in enumerate(is_meant, 1) if meant]
    noun = "position" if len(numbers) == 1 else "positions"
    return f"{noun} {', '.join(numbers)}" if numbers else ""
