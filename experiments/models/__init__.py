from experiments.models.answers import Judgement, QuizAnswer, Sliders, SurveyAnswer
from experiments.models.choices import Condition, ExitReason
from experiments.models.design import Exit, Prediction, Question, QuizItem, RuleText, StudySet
from experiments.models.money import LedgerEntry, Payment, PaymentBatch
from experiments.models.participant import (
    Decision,
    Demographic,
    Event,
    Identity,
    Participant,
    Step,
    Trial,
    Turnaway,
)
from experiments.models.study import Study

__all__ = [
    "Condition",
    "Decision",
    "Demographic",
    "Event",
    "Exit",
    "ExitReason",
    "Identity",
    "Judgement",
    "LedgerEntry",
    "Participant",
    "Payment",
    "PaymentBatch",
    "Prediction",
    "Question",
    "QuizAnswer",
    "QuizItem",
    "RuleText",
    "Sliders",
    "Step",
    "Study",
    "StudySet",
    "SurveyAnswer",
    "Trial",
    "Turnaway",
]
