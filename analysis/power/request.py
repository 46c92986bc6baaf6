"""What a researcher asks of power, with its limits. The web process can import this quickly."""

from contextlib import suppress
from dataclasses import dataclass
from math import isfinite

from experiments.models import Study
from groundwork.errors import InputError
from modeling import Agent, BadAgent, IntuitiveGamer, RandomGamer, parse_agent
from modeling.statistics.plan import MAX_SEED, plan_in

MAX_SIZES = 6
MAX_PEOPLE = 10_000
MAX_SIZE_OF_CONTRAST = 1000
FEWEST_RUNS = 20
MAX_RUNS = 5000
USUAL_RUNS = 200


@dataclass(frozen=True)
class Request:
    """Whatever is empty comes from the design, its plan or its recruiter."""

    people: tuple[int, ...] = ()  # in all arms together
    rival: str = ""
    contrast: str = ""  # its name in results.csv
    size: float | None = None  # of the contrast
    fee: float | None = None  # in percent
    runs: int = USUAL_RUNS
    seed: int = 0

    def __post_init__(self) -> None:
        if len(self.people) > MAX_SIZES:
            raise InputError(f"Give at most {MAX_SIZES} numbers of people.")
        if not all(1 <= people <= MAX_PEOPLE for people in self.people):
            raise InputError(f"A number of people must be from 1 to {MAX_PEOPLE:,}.")
        if not FEWEST_RUNS <= self.runs <= MAX_RUNS:
            raise InputError(f"The number of runs must be from {FEWEST_RUNS} to {MAX_RUNS:,}.")
        if not 0 <= self.seed <= MAX_SEED:
            raise InputError(f"The seed must be from 0 to {MAX_SEED:,}.")
        if self.fee is not None and not 0 <= self.fee <= 100:
            raise InputError("The fee must be from 0 to 100 percent.")
        if self.size is not None:
            self._check_size(self.size)
        if self.rival and parse_agent(self.rival) == IntuitiveGamer():
            raise InputError("The Intuitive Gamer is one of the two agents. Name the other one.")

    def _check_size(self, size: float) -> None:
        if not isfinite(size) or not 0 < abs(size) <= MAX_SIZE_OF_CONTRAST:
            raise InputError(
                f"A contrast's size must not be 0, nor beyond ±{MAX_SIZE_OF_CONTRAST:,}."
            )


def planned_rival(study: Study) -> Agent:
    """The plan's first agent that can play before there are data, or else Random."""
    for spec in plan_in(study.plan).agents:
        with suppress(BadAgent):
            agent = parse_agent(spec)
            if agent != IntuitiveGamer():
                return agent
    return RandomGamer()


def contrast_to_find(study: Study, request: Request) -> str:
    """Its name, which is empty if there is none."""
    key = request.contrast.strip() or planned_contrast(study)
    if not key and request.size is not None:
        raise InputError("There is a size, but no contrast. Name one.")
    return key


def planned_contrast(study: Study) -> str:
    return next(iter(plan_in(study.plan).contrasts), "")
