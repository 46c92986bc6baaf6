from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any

from benchmarks.launch.figures import Figures
from benchmarks.launch.scenarios import arrivals, costs, desk, moves, opponent, play
from benchmarks.launch.servers import PLATFORMS, Server


@dataclass(frozen=True)
class Scenario:
    about: str
    # It takes a server, a number of people, and the seconds for which it may wait for something.
    measure: Callable[[Server, int, float], Coroutine[Any, Any, Figures]]
    people: int
    seeds: tuple[str, ...]  # names from seed.py
    platforms: tuple[str, ...]  # by default; oTree can run it only if it is here
    rounds: int = 1  # with more, the platforms take turns, and the figures are medians
    is_default: bool = True


SCENARIOS = {
    "rating": Scenario(
        "{people:,} raters open the link within 10 s",
        arrivals.rating,
        people=300,
        seeds=("rating",),
        platforms=tuple(PLATFORMS),
    ),
    "watch": Scenario(
        "{people:,} watchers open the link within 10 s",
        arrivals.watch,
        people=150,
        seeds=("watch",),
        platforms=("embedded", "deployed", "release"),
    ),
    "rater": Scenario(
        "The cost of one rater, over {people:,} in each round",
        costs.rater,
        people=2,
        seeds=("rating",),
        platforms=("embedded", "deployed-1", "release", "otree"),
        rounds=5,
    ),
    "joining": Scenario(
        "The cost of joining after {people:,} others: 7 in 10 finished, the rest dropped out",
        costs.joining,
        people=5000,
        seeds=("rating", "watch", "play", "factors"),
        platforms=("embedded", "release"),
    ),
    "play": Scenario(
        "{people:,} players open the link within 10 s, and play whole matches",
        play.play,
        people=100,
        seeds=("play",),
        platforms=("embedded", "deployed", "release"),
    ),
    "play-jobs": Scenario(
        "{people:,} players do the same while a report and a model run are going",
        play.play_beside_jobs,
        people=100,
        seeds=("play", "rating", "games"),
        platforms=("embedded",),
    ),
    "desk": Scenario(
        "A busy researcher, in a study that {people:,} have finished and 20 are in",
        desk.desk,
        people=300,
        seeds=("rating", "games"),
        platforms=("embedded", "deployed", "release"),
    ),
    "overload": Scenario(
        "{people:,} raters open the link within 10 s, while a fifteenth as many are in",
        arrivals.overload,
        people=1500,
        seeds=("rating",),
        platforms=("embedded",),
    ),
    "moves": Scenario(
        "The cost of a move, with {people:,} players in each round",
        moves.moves,
        people=40,
        seeds=("long-match",),
        platforms=("deployed-1", "otree"),
        rounds=5,
        is_default=False,
    ),
    "opponent": Scenario(
        "People play a slow model: as many as the launch check allows, and then {people:,}",
        opponent.opponent,
        people=30,
        seeds=("slow-model",),
        platforms=("embedded", "deployed"),
        is_default=False,
    ),
    "capacity": Scenario(
        "{people:,} players come, 10 a second, and play whole matches at 5 s a move",
        play.capacity,
        people=1000,
        seeds=("play",),
        platforms=("embedded", "deployed"),
        is_default=False,
    ),
}
