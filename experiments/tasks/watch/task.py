from random import Random

from django.db.models import QuerySet
from django.urls import reverse
from rest_framework import serializers

from experiments.blocks.games import games_each, set_problems, trials_in
from experiments.blocks.task import Games, Json, Plan, Tab, Task
from experiments.judging.task import JudgingTask
from experiments.models import Participant, Step, Study
from experiments.tasks.play.models.pair import BY_PEOPLE
from experiments.tasks.watch import (
    assignment,
    design,
    predictions,
    sampling,
    simulated,
    tables,
    wording,
)
from experiments.tasks.watch.screens import SCREENS
from experiments.tasks.watch.settings import WatchSettings
from experiments.tasks.watch.sources import spoilt_matches
from experiments.tasks.watch.steps import trial_steps
from experiments.tasks.watch.stops import STAGES
from groundwork.jobs.models import Job
from groundwork.uploads.schemas import list_of

_MINUTES_FOR_INSTRUCTIONS = 2
_MOVES_IN_A_MATCH = 16
_SECONDS_TO_CLICK = 15
_SECONDS_FOR_SLIDERS = 40


def _stimuli_page(study: Study) -> str:
    return reverse("watch:stimuli", args=[study.slug])


def _boards_page(study: Study) -> str:
    return reverse("watch:boards", args=[study.slug])


class Watch(JudgingTask):
    title = "Watch and predict"
    about = "People watch recorded matches, and say at three stops where the next move should go."
    settings_class = WatchSettings
    settings: WatchSettings
    games = Games.SETS
    pages = wording.PAGES
    labels = wording.LABELS
    screens = SCREENS
    tables = [tables.JUDGEMENTS, tables.STIMULI, tables.SUGGESTIONS, tables.CLICK_EVENTS]
    jobs = {
        sampling.JOB_KIND: sampling.play_matches,
        predictions.JOB_KIND: predictions.predict_stops,
    }
    tabs = [Tab("Stimuli", "design", _stimuli_page), Tab("Boards", "analyse", _boards_page)]
    source_label = "Matches from"
    without_a_source = "Model self-play"

    def assign(self, participant: Participant, rng: Random) -> None:
        if not self.block.games_from_id:
            assignment.assign(self, participant, rng)

    def steps(self, participant: Participant) -> list[Step]:
        if self.block.games_from_id:
            assignment.assign_inherited(self, participant)
        steps = []
        for trial in trials_in(self.block, participant).select_related("viewing"):
            steps += trial_steps(self.study, trial, self.settings)
        return self.instruction_steps(participant) + steps if steps else []

    def plan(self, step: Step, rng: Random) -> Plan:
        return simulated.plan(step, rng)

    def minutes(self) -> float:
        seconds = self.settings.read_seconds + _MOVES_IN_A_MATCH * self.settings.move_seconds
        seconds += len(STAGES) * max(self.settings.suggest_seconds, _SECONDS_TO_CLICK)
        if self.conditions:
            seconds += _SECONDS_FOR_SLIDERS
        for_instructions = _MINUTES_FOR_INSTRUCTIONS * self.settings.instructions
        return for_instructions + games_each(self.block) * seconds / 60

    def placeholders(self) -> dict[str, object]:
        return super().placeholders() | {"clicks": self.settings.clicks}

    def problems(self) -> list[str]:
        found = set_problems(self.block)
        lacking = [game.code for game, count in sampling.shortages(self.block).items() if not count]
        if sampling.is_sampling(self.block):
            if lacking or self.study.status != Study.Status.OPEN:
                doing = "sampling" if self.block.source_id else "playing"
                found.append(f"A worker is still {doing} its matches. Wait, and reload the page.")
        elif lacking:
            found.append(sampling.why_no_match(self.block, lacking))
        return found

    def is_preparing(self) -> bool:
        return sampling.is_sampling(self.block) and not set_problems(self.block)

    def warnings(self) -> list[str]:
        block = self.block
        found = []
        few = [f"{game} has {count}" for game, count in sampling.shortages(block).items() if count]
        if few and not self._awaits_self_play():
            asked = self.settings.matches_per_game
            found.append(f"Some games have fewer than {asked} eligible matches: {'; '.join(few)}.")
        spoilt = block.stimuli.filter(match__in=spoilt_matches(block))
        if spoilt:
            names = ", ".join(map(str, spoilt))
            found.append(f"A player has since withdrawn or been excluded, in: {names}.")
        if block.stimuli.exclude(played_by=BY_PEOPLE).exists():
            found.append("It shows matches that were not played by people, and tells watchers so.")
        return found

    def places(self) -> int:
        sets = assignment.sets_of(self.block)
        return self.settings.target * len(self.cell_conditions) * len(sets)

    def has_room(self) -> bool:
        return assignment.has_room(self)

    def queue_predictions(self) -> list[Job]:
        return predictions.queue_stops(self.study)

    def follow_edit(self, before: Task) -> None:
        sampling.follow_settings(self.block, before.block)

    def sources(self, studies: QuerySet[Study]) -> QuerySet[Study]:
        return studies.filter(blocks__task="play").exclude(pk=self.study.pk).distinct()

    def part_fields(self) -> dict[str, serializers.Field]:
        return {"stimuli": list_of(design.stimulus_schema(), most=design.MAX_STIMULI)}

    def describe_parts(self) -> Json:
        """Unfinished self-play is left out. Its seed gives the same matches again."""
        return {} if self._awaits_self_play() else {"stimuli": design.describe_stimuli(self.block)}

    def restore_parts(self, parts: Json) -> None:
        if "stimuli" in parts:
            design.restore_stimuli(self.block, parts["stimuli"])
        else:
            sampling.sample(self.block)

    def _awaits_self_play(self) -> bool:
        if not sampling.shortages(self.block):
            return False
        return sampling.is_sampling(self.block) or bool(sampling.stopped_self_play(self.block))
