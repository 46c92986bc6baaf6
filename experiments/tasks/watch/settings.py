from dataclasses import dataclass

from experiments.blocks import settings
from experiments.judging.task import ask_setting, instructions_setting, target_setting
from experiments.models import Block
from experiments.tasks.watch.stops import FEWEST_MOVES


@dataclass(frozen=True)
class WatchSettings:
    ask: str = ask_setting(after_a_match=True)
    matches_per_game: int = settings.for_everybody(
        settings.whole_number(
            "Matches of each game", 4, least=1, most=50, hint="Each person watches one of them."
        )
    )
    move_seconds: float = settings.number("Seconds between moves", 2, least=0, most=30)
    clicks: int = settings.whole_number("Clicks at each stop", 5, least=1, most=20)
    target: int = target_setting()
    instructions: bool = instructions_setting()
    read_seconds: int = settings.whole_number(
        "Least seconds to read each game's rules", 5, least=0, most=240, common=False
    )
    suggest_seconds: int = settings.whole_number(
        "Least seconds at each stop", 5, least=0, most=240, common=False
    )
    people_only: bool = settings.for_everybody(
        settings.switch(
            "Show only matches between people",
            True,
            hint="Without this, the source's model and simulated matches count too, "
            "and are marked.",
            common=False,
        )
    )
    self_play_agent: str = settings.for_everybody(
        settings.agent("Agent for self-play", hint="Any agent.", common=False)
    )
    fewest_moves: int = settings.for_everybody(
        settings.whole_number(
            "Fewest moves in a match", FEWEST_MOVES, least=FEWEST_MOVES, most=625, common=False
        )
    )
    sample_seed: int = settings.for_everybody(
        settings.whole_number(
            "Seed for choosing matches and stops", 0, least=0, most=2**31 - 1, common=False
        )
    )


def settings_of(block: Block) -> WatchSettings:
    watch_settings: WatchSettings = settings.from_json(WatchSettings, block.settings)
    return watch_settings


def sampled_by(block: Block) -> tuple[object, ...]:
    """When one of these changes, the matches are sampled afresh."""
    chosen = settings_of(block)
    players = chosen.people_only if block.source_id else chosen.self_play_agent
    return block.source_id, players, chosen.fewest_moves, chosen.sample_seed
