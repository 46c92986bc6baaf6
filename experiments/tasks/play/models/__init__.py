from experiments.tasks.play.models.match import DrawOffer, Match, Move, Seating
from experiments.tasks.play.models.pair import Heartbeat, Pair, Player

__all__ = ["DrawOffer", "Heartbeat", "Match", "Move", "Pair", "Player", "Seating"]
