from experiments.models.answers import Judgement, Sliders
from experiments.models.block import Block, BlockPart, Item, StudySet
from experiments.models.choices import Condition, ExitReason
from experiments.models.design import Exit, Prediction, RuleText
from experiments.models.money import LedgerEntry, Payment, PaymentBatch
from experiments.models.participant import (
    Decision,
    Demographic,
    Identity,
    Level,
    LinkValue,
    Participant,
    Passage,
    Turnaway,
)
from experiments.models.prolific import Listing, ProlificToken, Submission
from experiments.models.steps import Event, Step, StepEvent, Trial
from experiments.models.study import Study
from experiments.models.uploads import Upload
from experiments.models.uptime import Heartbeat, Outage

__all__ = [
    "Block",
    "BlockPart",
    "Condition",
    "Decision",
    "Demographic",
    "Event",
    "Exit",
    "ExitReason",
    "Heartbeat",
    "Identity",
    "Item",
    "Judgement",
    "LedgerEntry",
    "Level",
    "LinkValue",
    "Listing",
    "Outage",
    "Participant",
    "Passage",
    "Payment",
    "PaymentBatch",
    "Prediction",
    "ProlificToken",
    "RuleText",
    "Sliders",
    "Step",
    "StepEvent",
    "Study",
    "StudySet",
    "Submission",
    "Trial",
    "Turnaway",
    "Upload",
]
