from experiments.play.models.match import DrawOffer, Match, Move
from experiments.play.models.pair import Heartbeat, Pair, Player
from experiments.play.models.study import PlayStudy

__all__ = ["DrawOffer", "Heartbeat", "Match", "Move", "Pair", "PlayStudy", "Player"]
