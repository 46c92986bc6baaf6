from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.db import models

from experiments.blocks import settings
from experiments.judging.task import ask_setting, instructions_setting, target_setting
from experiments.models import Block
from experiments.tasks.play.ladder import MAX_RUNGS, LadderField

TO_THE_EXIT = "exit"
TO_THE_NEXT_BLOCK = "next_block"
RANDOM_PIECE = "random_piece"
LOSE = "lose"
MAX_MATCHES = 200  # for one person in one block, with practice
_LONGEST_DISCLOSED_PAUSE = 1  # seconds, so that a person sees their own piece land first


class Opponents(models.TextChoices):
    PEOPLE = "people", "People only"
    FALLBACK = "fallback", "People; the model if nobody comes in time"
    MODEL = "model", "The model only"
    BOTH = "both", "People or the model, as two conditions"


def _deadline(label: str, default: int, *, least: int = 5, hint: str = "") -> Any:
    return settings.whole_number(label, default, least=least, most=3600, hint=hint, common=False)


def _ladder() -> Any:
    hint = (
        f"An agent or a mixture. Up to {MAX_RUNGS}, one a line from weak to strong, are a ladder: "
        "a person goes up it after a win, and down after a loss."
    )
    return settings.setting("intuitive", LadderField(label="Model opponent", help_text=hint))


@dataclass(frozen=True)
class PlaySettings:
    ask: str = ask_setting(after_a_match=True)
    rounds: int = settings.whole_number(
        "Matches of each game", 1, least=1, most=50, hint="They follow each other. Seats alternate."
    )
    practice_rounds: int = settings.whole_number(
        "Practice matches of each game",
        0,
        least=0,
        most=10,
        hint="They come first, earn nothing and are not judged.",
    )
    move_limit_seconds: int = settings.whole_number(
        "Most seconds for a move", 0, least=0, most=600, hint="For each piece. 0 is no clock."
    )
    if_out_of_time: str = settings.choice(
        "If the time for a move runs out",
        RANDOM_PIECE,
        {RANDOM_PIECE: "A random piece is played", LOSE: "The player loses the match"},
    )
    opponents: str = settings.choice("Opponents", "people", dict(Opponents.choices))
    opponent_agent: str | list[str] = _ladder()
    disclose_opponent: bool = settings.switch(
        "Say from the start that the model is a program",
        True,
        hint="Otherwise it passes for a person until the debrief.",
    )
    win_bonus: Decimal = settings.amount("Bonus for each win", "0.50", hint="Paid by batch.")
    if_cut_short: str = settings.choice(
        "If no partner comes, or the partner leaves",
        TO_THE_NEXT_BLOCK,
        {TO_THE_NEXT_BLOCK: "Go on to the next block", TO_THE_EXIT: "End the study, with its exit"},
    )
    target: int = target_setting()
    instructions: bool = instructions_setting()
    read_seconds: int = settings.whole_number(
        "Least seconds to read each game's rules", 5, least=0, most=240, common=False
    )
    review_seconds: int = settings.whole_number(
        "Least seconds to look back over a match", 30, least=0, most=240, common=False
    )
    offer_cooldown_seconds: int = settings.whole_number(
        "Seconds between a player's offers of a draw", 10, least=0, most=600, common=False
    )
    model_move_seconds: float = settings.number(
        "Median seconds that a concealed model takes to move",
        4.6,
        least=0,
        most=30,
        hint="A disclosed one pauses for this long too, but steadily and for at most a second.",
        common=False,
    )
    lobby_pay: Decimal = settings.amount(
        "Pay for an hour in the lobby",
        "0",
        hint="Paid by batch, for the time waited.",
        common=False,
    )
    lobby_seconds: int = _deadline("Most seconds in the lobby", 300)
    grace_seconds: int = _deadline(
        "Seconds that a disconnected player has to come back",
        90,
        least=15,
        hint="Keep it over 60: a hidden tab may call only once a minute.",
    )
    silence_seconds: int = _deadline("Seconds before a silent player is asked “still there?”", 120)
    answer_seconds: int = _deadline("Seconds to answer “still there?”", 60)
    patience_seconds: int = _deadline("Seconds before a waiting player may end the pair", 300)

    @property
    def ladder(self) -> list[str]:
        agents = self.opponent_agent
        return [agents] if isinstance(agents, str) else agents

    @property
    def usual_pause(self) -> float:
        """The median seconds before the model moves."""
        if self.disclose_opponent:
            return min(self.model_move_seconds, _LONGEST_DISCLOSED_PAUSE)
        return self.model_move_seconds

    @property
    def matches_a_game(self) -> int:
        return self.practice_rounds + self.rounds


def settings_of(block: Block) -> PlaySettings:
    play_settings: PlaySettings = settings.from_json(PlaySettings, block.settings)
    return play_settings
