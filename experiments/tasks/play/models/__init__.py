from experiments.tasks.play.models.match import DrawOffer, Match, Move
from experiments.tasks.play.models.pair import Heartbeat, Pair, Player
from experiments.tasks.play.models.study import PlayStudy

__all__ = ["DrawOffer", "Heartbeat", "Match", "Move", "Pair", "PlayStudy", "Player"]
