from dataclasses import dataclass
from random import Random

from django.urls import reverse

from experiments.blocks import settings
from experiments.blocks.task import Json, Tab
from experiments.judging.simulated import judge
from experiments.models import Participant, Step, Study
from experiments.tasks.invent import predictions, wording
from experiments.tasks.invent.screens import SCREENS
from experiments.tasks.invent.tables import CREATED_GAMES
from experiments.tasks.rating.scratchpad import ScratchpadTask
from experiments.tasks.rating.tables import SCRATCHPAD_EVENTS
from games import parse_code, rule_text
from games.forms import controls_for
from games.rules import MAX_SIDE
from groundwork.jobs.models import Job
from modeling import pools

_SIMULATED_INVENTION = parse_code("6x6, 4")
_MINUTES_TO_WRITE_AND_RATE = 1.5


@dataclass(frozen=True)
class InventSettings:
    builder: bool = settings.switch(
        "People build their game with controls",
        False,
        hint="They can try it, and it arrives as a code. Otherwise they describe it in words.",
    )
    create_seconds: int = settings.whole_number(
        "Least seconds to invent a game", 60, least=0, most=240
    )
    practice_side: int = settings.whole_number(
        "Rows and columns of the board at first", 5, least=1, most=MAX_SIDE, common=False
    )


def _inventions_page(study: Study) -> str:
    return reverse("analysis:inventions", args=[study.slug])


class Invent(ScratchpadTask):
    title = "Invent a game"
    about = "People describe or build a game of their own, and rate it as they rated the last one."
    settings_class = InventSettings
    settings: InventSettings
    pages = wording.PAGES
    labels = wording.LABELS
    screens = SCREENS
    tables = [SCRATCHPAD_EVENTS, CREATED_GAMES]
    is_main = False
    jobs = {predictions.JOB_KIND: pools.fill_batches}
    tabs = [Tab("Inventions", "analyse", _inventions_page, "rating.view_createdgame")]
    scratchpad_steps = ("create",)
    is_resizable = True

    def steps(self, participant: Participant) -> list[Step]:
        name = "build" if self.settings.builder else "create"
        return [Step(name=name, wait_seconds=self.settings.create_seconds), Step(name="rate_own")]

    def queue_predictions(self) -> list[Job]:
        return predictions.queue_inventions(self.study)

    def simulate(self, step: Step, rng: Random) -> Json:
        if step.name == "create":
            rules = f"(simulated) {rule_text(_SIMULATED_INVENTION)}"
            return {"board_size": "6 x 6", "rules": rules}
        if step.name == "build":
            controls = controls_for(_SIMULATED_INVENTION)
            return {"game": {name: str(value or "") for name, value in controls.items()}}
        return judge(step, _SIMULATED_INVENTION, rng)

    def minutes(self) -> float:
        return self.settings.create_seconds / 60 + _MINUTES_TO_WRITE_AND_RATE

    def placeholders(self) -> dict[str, object]:
        return {"create_seconds": self.settings.create_seconds}
