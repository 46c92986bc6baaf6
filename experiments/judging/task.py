"""Instructions, a condition and a target."""

from typing import Any

from experiments.blocks import settings
from experiments.blocks.factors import CONDITION
from experiments.blocks.games import games_each, inherited_games
from experiments.blocks.tallies import People, Rows
from experiments.blocks.task import Task
from experiments.blocks.texts import instructions_page
from experiments.models import Condition, Participant, Step
from experiments.participation.levels import open_levels
from games.models import Game
from groundwork.queries import prepared

BOTH = "both"
NOTHING = "nothing"
_ASKS = {
    Condition.OUTCOME.value: "Who is likely to win, and how likely a draw is",
    Condition.FUN.value: "How fun the game is",
    BOTH: "Half of the people judge the outcome, and half the fun",
}


def ask_setting(*, after_a_match: bool) -> Any:
    options = _ASKS | {NOTHING: "Nothing"} if after_a_match else _ASKS
    return settings.choice("What people judge", Condition.OUTCOME.value, options)


def target_setting() -> Any:
    hint = "It does not apply to a block that takes its games from another."
    label = "Judgements wanted for each game and condition"
    target = settings.whole_number(label, 20, least=1, most=10_000, hint=hint)
    return settings.staying_editable(target)


def instructions_setting() -> Any:
    return settings.switch("Begin with the instructions", True, common=False)


def _conditions(people: People) -> Rows:
    return people.values_list("condition")


@prepared
def _instructions(participant_id: int, block_id: int) -> Rows:
    steps = Step.objects.filter(participant=participant_id, block=block_id, name="instructions")
    return steps.values_list("pk")


class JudgingTask(Task):
    """Its settings include `ask`, `target` and `instructions`."""

    @property
    def conditions(self) -> list[str]:
        if self.settings.ask == BOTH:
            return Condition.values
        return [] if self.settings.ask == NOTHING else [self.settings.ask]

    @property
    def own_factors(self) -> dict[str, list[str]]:
        return {CONDITION: self.conditions} if self.settings.ask == BOTH else {}

    @property
    def cell_conditions(self) -> list[str]:
        """Those that each have the target. If nothing is judged, one empty condition has it."""
        return self.conditions or [""]

    def target(self) -> int | None:
        return None if self.block.games_from_id else int(self.settings.target)

    def placeholders(self) -> dict[str, object]:
        return {"games": games_each(self.block)}

    def open_conditions(self, *party: Participant) -> list[str]:
        """Those that a person or a pair may get. They keep one that an earlier block has drawn."""
        if self.settings.ask != BOTH:
            return self.cell_conditions
        return open_levels(party, CONDITION, self.conditions)

    def assign_condition(self, participant: Participant) -> None:
        if not (self.draws_condition_late or self.block.games_from_id):
            self.condition_for(participant)

    def keep_condition(self, participant: Participant, condition: str) -> None:
        if self.settings.ask == BOTH:
            participant.condition = condition
            participant.save(update_fields=["condition"])

    def condition_for(self, participant: Participant) -> str:
        """If no target has decided it, they join the condition that has the fewest people."""
        conditions = self.open_conditions(participant)
        if self.settings.ask != BOTH or participant.condition:
            return conditions[0]
        counts = self.tally("conditions", participant.kind, _conditions)
        rng = self.rng_for(participant)
        condition = min(conditions, key=lambda candidate: (counts[candidate,], rng.random()))
        self.keep_condition(participant, condition)
        return condition

    def take_inheritance(self, participant: Participant) -> list[Game]:
        """For somebody who has just reached a block that takes its games from another."""
        # A preview has trials here already if the block had its own games when it began.
        participant.trials.filter(block=self.block).delete()
        games = inherited_games(self.block, participant)
        self.rng_for(participant).shuffle(games)
        return games

    def instructions_html(self, participant: Participant) -> str:
        if not self.settings.instructions:
            return ""
        condition = self.condition_for(participant) or NOTHING
        return instructions_page(self.block, f"instructions.{condition}")

    def instruction_steps(self, participant: Participant) -> list[Step]:
        already_shown = _instructions(participant.pk, self.block.pk)
        if already_shown or not self.settings.instructions:
            return []
        if not self.draws_condition_late:
            self.condition_for(participant)  # now, while the participant is locked
        return [Step(block=self.block, name="instructions")]
