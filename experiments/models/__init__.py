from experiments.models.answers import Judgement, QuizAnswer, Sliders, SurveyAnswer
from experiments.models.choices import Condition, ExitReason
from experiments.models.design import Exit, Prediction, Question, QuizItem, RuleText, StudySet
from experiments.models.participant import (
    Decision,
    Event,
    Identity,
    LedgerEntry,
    Participant,
    Step,
    Trial,
)
from experiments.models.study import Study

__all__ = [
    "Condition",
    "Decision",
    "Event",
    "Exit",
    "ExitReason",
    "Identity",
    "Judgement",
    "LedgerEntry",
    "Participant",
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
]
