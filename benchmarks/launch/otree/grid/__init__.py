"""The least that a live page can do for a move: check it, store it, and tell both players."""

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, ExtraModel, Page, models


class C(BaseConstants):
    NAME_IN_URL = "grid"
    PLAYERS_PER_GROUP = 2
    NUM_ROUNDS = 1


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    cells = models.LongStringField(initial="")


class Player(BasePlayer):
    pass


class Move(ExtraModel):
    group = models.Link(Group)
    number = models.IntegerField()
    cell = models.IntegerField()


class Play(Page):
    @staticmethod
    def live_method(player: Player, data: dict) -> dict:
        group = player.group
        cells = [int(cell) for cell in group.cells.split()]
        if len(cells) % 2 + 1 == player.id_in_group and data["cell"] not in cells:
            Move.create(group=group, number=len(cells) + 1, cell=data["cell"])
            cells.append(data["cell"])
            group.cells = " ".join(map(str, cells))
        return {0: {"match": {"cells": cells}}}


page_sequence = [Play]
