"""The pages of the rating preset that come before its trials."""

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, Page, models, widgets


class C(BaseConstants):
    NAME_IN_URL = "intro"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 1


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


def _quiz_item() -> int:
    choices = [[1, "The right answer"], [2, "Another"], [3, "A third"]]
    return models.IntegerField(choices=choices, widget=widgets.RadioSelect)


class Player(BasePlayer):
    tick_adult = models.IntegerField()
    tick_read = models.IntegerField()
    tick_agree = models.IntegerField()
    tick_pledge = models.IntegerField()
    quiz_1 = _quiz_item()
    quiz_2 = _quiz_item()
    quiz_3 = _quiz_item()


class Form(Page):
    template_name = "global/Form.html"
    form_model = "player"


class Consent(Form):
    form_fields = ["tick_adult", "tick_read", "tick_agree"]


class Instructions(Form):
    pass


class Quiz(Form):
    form_fields = ["quiz_1", "quiz_2", "quiz_3", "tick_pledge"]

    @staticmethod
    def error_message(player: Player, values: dict) -> str | None:
        return None if set(values.values()) == {1} else "Please try again."


page_sequence = [Consent, Instructions, Quiz]
