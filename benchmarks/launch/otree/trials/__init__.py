"""The trials of the rating preset, done in the way that costs oTree least.

Games are drawn at random, not balanced. The scratchpad's events come in a hidden field of the form,
not as they happen.
"""

import random

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, Page, models


class C(BaseConstants):
    NAME_IN_URL = "trials"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 11


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    game = models.StringField()
    scratchpad = models.LongStringField()
    win = models.IntegerField(min=0, max=100)
    draw = models.IntegerField(min=0, max=100)


def creating_session(subsession: Subsession) -> None:
    for player in subsession.get_players():
        player.game = f"On a 5x5 board, the first to get {random.randint(3, 5)} in a row wins."


class Think(Page):
    form_model = "player"
    form_fields = ["scratchpad"]


class Rate(Page):
    form_model = "player"
    form_fields = ["win", "draw"]


page_sequence = [Think, Rate]
