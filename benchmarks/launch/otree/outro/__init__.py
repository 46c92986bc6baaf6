"""The pages of the rating preset that come after its trials."""

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, Page, models


class C(BaseConstants):
    NAME_IN_URL = "outro"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 1


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


def _slider() -> int:
    return models.IntegerField(min=0, max=100)


class Player(BasePlayer):
    board_size = models.StringField()
    rules = models.LongStringField()
    win = _slider()
    draw = _slider()
    thinking_time = _slider()
    enjoyment = _slider()
    difficulty = _slider()
    tic_tac_toe = _slider()
    connect_four = _slider()
    gomoku = _slider()
    strategy = models.LongStringField(blank=True)
    use_of_scratchpad = models.LongStringField(blank=True)


class Form(Page):
    template_name = "global/Form.html"
    form_model = "player"


class Create(Form):
    form_fields = ["board_size", "rules"]


class RateOwn(Form):
    form_fields = ["win", "draw"]


class Questionnaire(Form):
    form_fields = [
        *("thinking_time", "enjoyment", "difficulty", "tic_tac_toe", "connect_four", "gomoku"),
        *("strategy", "use_of_scratchpad"),
    ]


class Debrief(Form):
    pass


class Exit(Form):
    pass


page_sequence = [Create, RateOwn, Questionnaire, Debrief, Exit]
