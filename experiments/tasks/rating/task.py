import math
from dataclasses import dataclass
from random import Random

from experiments.blocks import settings
from experiments.blocks.games import create_trials, games_each, trials_in
from experiments.blocks.task import Games, Plan
from experiments.blocks.texts import all_texts
from experiments.judging.task import JudgingTask, ask_setting, instructions_setting, target_setting
from experiments.models import Participant, Step
from experiments.tasks.rating import assignment, simulated, tables, wording
from experiments.tasks.rating.scratchpad import ScratchpadTask
from experiments.tasks.rating.screens import SCREENS
from experiments.tasks.rating.warnings import untrue_texts
from games.rules import MAX_SIDE
from groundwork.languages.formats import fill

_MINUTES_FOR_INSTRUCTIONS = 2
_SECONDS_FOR_SLIDERS = 30
_USUAL_SECONDS_TO_THINK = 60


@dataclass(frozen=True)
class RatingSettings:
    ask: str = ask_setting(after_a_match=False)
    games_per_person: int | None = settings.whole_number(
        "Games for each person",
        None,
        least=0,
        most=200,
        hint="Besides the games for everybody. If this is empty, each person gets them all.",
    )
    think_seconds: int = settings.whole_number(
        "Least seconds to think about each game", 60, least=0, most=240
    )
    think_limit_seconds: int = settings.whole_number(
        "Most seconds to think about each game",
        0,
        least=0,
        most=600,
        hint="Then the sliders come, with the rules and no clock. 0 is no limit.",
    )
    scratchpad: bool = settings.switch("Give people a scratchpad to try moves on", True)
    target: int = target_setting()
    instructions: bool = instructions_setting()
    practice_side: int = settings.whole_number(
        "Rows and columns of the practice board", 5, least=1, most=MAX_SIDE, common=False
    )


class Rating(JudgingTask, ScratchpadTask):
    title = "Rate games"
    about = "People judge games from their rules, with or without a scratchpad to try moves on."
    settings_class = RatingSettings
    settings: RatingSettings
    games = Games.LIST
    pages = wording.PAGES
    labels = wording.LABELS
    screens = SCREENS
    tables = [tables.JUDGEMENTS, tables.SCRATCHPAD_EVENTS]
    scratchpad_steps = ("instructions", "think")

    def has_scratchpad(self, step: Step) -> bool:
        return self.settings.scratchpad and super().has_scratchpad(step)

    def assign(self, participant: Participant, rng: Random) -> None:
        if not self.block.games_from_id:
            assignment.assign(self, participant, rng)

    def steps(self, participant: Participant) -> list[Step]:
        if self.block.games_from_id:
            games = self.take_inheritance(participant)
            create_trials(self.block, participant, games, self.condition_for(participant))
        least = self.settings.think_seconds
        most = self.settings.think_limit_seconds
        steps = []
        for trial in trials_in(self.block, participant):
            steps.append(Step(name="think", trial=trial, wait_seconds=least, limit_seconds=most))
            steps.append(Step(name="rate", trial=trial))
        return self.instruction_steps(participant) + steps if steps else []

    def plan(self, step: Step, rng: Random) -> Plan:
        return simulated.plan(step, rng, has_scratchpad=self.has_scratchpad(step))

    def minutes(self) -> float:
        for_instructions = _MINUTES_FOR_INSTRUCTIONS * self.settings.instructions
        for_a_game = (self._expected_think_seconds() + _SECONDS_FOR_SLIDERS) / 60
        return for_instructions + for_a_game * games_each(self.block)

    def placeholders(self) -> dict[str, object]:
        values = super().placeholders() | {
            "think_seconds": self.settings.think_seconds,
            "think_limit_seconds": self.settings.think_limit_seconds,
        }
        texts = all_texts(self.block)
        board = "aid.scratchpad" if self.settings.scratchpad else "aid.none"
        return values | {
            "time_to_think": fill(texts[self._page_about_time()], values, self.study.language),
            "board_to_use": fill(texts[board], values, self.study.language),
        }

    def unused_settings(self) -> list[str]:
        unused = super().unused_settings()
        return unused if self.settings.scratchpad else [*unused, "practice_side"]

    def problems(self) -> list[str]:
        return self._problems_with_time() + self._problems_with_games()

    def warnings(self) -> list[str]:
        return untrue_texts(self)

    def _expected_think_seconds(self) -> int:
        least = self.settings.think_seconds
        return max(least, min(self.settings.think_limit_seconds, _USUAL_SECONDS_TO_THINK))

    def _page_about_time(self) -> str:
        least = self.settings.think_seconds
        most = self.settings.think_limit_seconds
        if not most:
            return "time.least" if least else "time.free"
        if least == most:
            return "time.fixed"
        return "time.between" if least else "time.most"

    def _problems_with_time(self) -> list[str]:
        least = self.settings.think_seconds
        most = self.settings.think_limit_seconds
        if not most or most >= least:
            return []
        return [
            f"The most time to think (think_limit_seconds, {most} s) is below the least "
            f"(think_seconds, {least} s). Raise the one or lower the other."
        ]

    def _problems_with_games(self) -> list[str]:
        if self.block.games_from_id:
            if self.settings.games_per_person is None:
                return []
            return [
                f"People get all the games that they had in “{self.block.games_from}”. "
                "Leave the number of games for each person empty."
            ]
        wanted = self._from_the_pool()
        pool = assignment.pool_of(self.block)
        if wanted > len(pool):
            return [f"Each person is to get {wanted} games, but the choice has only {len(pool)}."]
        if pool and not wanted:
            return ["Nobody would rate the chosen games: give each person at least 1."]
        return [] if pool or self.block.anchors.exists() else ["It has no games."]

    def games_each(self) -> int:
        return self._from_the_pool() + len(assignment.anchors_of(self.block))

    def places(self) -> int:
        judgements = self.settings.target * len(assignment.pool_of(self.block))
        for_the_pool = math.ceil(judgements / (self._from_the_pool() or 1))
        return max(self.settings.target, for_the_pool) * len(self.conditions)

    def has_room(self) -> bool:
        return assignment.has_room(self)

    def _from_the_pool(self) -> int:
        wanted = self.settings.games_per_person
        return len(assignment.pool_of(self.block)) if wanted is None else wanted
