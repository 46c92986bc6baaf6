"""What people are told beforehand of a model opponent."""

from experiments.blocks.texts import page_html
from experiments.models import Block, Participant
from experiments.tasks.play.models import Pair
from experiments.tasks.play.settings import Opponents, settings_of


def awaits_a_program(block: Block, participant: Participant) -> bool:
    """Whether they are to meet the model, and to know it."""
    settings = settings_of(block)
    if not settings.disclose_opponent:
        return False
    # A quiz may show the instructions before they have been assigned.
    if settings.opponents == Opponents.MODEL:
        return True
    return block.players.filter(participant=participant, meets_model=True).exists()


def has_a_declared_program(pair: Pair) -> bool:
    return bool(pair.model_agent) and settings_of(pair.block).disclose_opponent


def notice_html(block: Block, participant: Participant) -> str:
    """For the instructions and the lobby."""
    settings = settings_of(block)
    if awaits_a_program(block, participant):
        return page_html(block, "opponent.program")
    if settings.disclose_opponent and settings.opponents == Opponents.FALLBACK:
        return page_html(block, "opponent.fallback")
    return ""
