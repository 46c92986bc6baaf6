from experiments.tasks.play.models.match import DrawOffer, Match, Move, Seating
from experiments.tasks.play.models.pair import Pair, Player

__all__ = ["DrawOffer", "Match", "Move", "Pair", "Player", "Seating"]
