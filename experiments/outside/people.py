"""The people of an outside file. Nothing that is marked as a program's may pass for theirs."""

import re

from experiments.models import ExitReason, Participant
from experiments.models.recruiter_ids import simplified
from groundwork.errors import InputError, quoted
from groundwork.uploads.sheets import normalised
from groundwork.uploads.tables import Cells

MAX_ID = 200
PARTICIPANT_NAMES = {"participant": "participant_id subject subject_id person person_id"}
MARK_NAMES = {
    "participant_kind": "player_kind player_type participant_type",
    "played_by": "",
    "model": "agent llm model_opponent",
    "simulated": "is_simulated bot is_bot is_model",
    "human": "is_human",
    "status": "",
    "excluded": "exclude",
}
_PEOPLE = ("human", "person", "people", "human_human")
_YES = ("yes", "y", "true", "t", "1", "1_0")
_NO = ("no", "n", "false", "f", "0", "0_0")
_MEANS_A_PERSON = {
    "participant_kind": _PEOPLE,
    "played_by": _PEOPLE,
    "model": (*_PEOPLE, *_NO),
    "simulated": _NO,
    "human": _YES,
}
# The pseudonyms of Firstplay's own test data, and the usual names of programs.
_A_PROGRAM = re.compile(
    r"(simulated|preview)([-_ ]?\d.*|[-_ ].*)?|(bot|computer|cpu|model|agent|ai|llm)[-_ ]?\d*", re.I
)
_ADVICE = "Only people's data can be imported as a study. Remove such rows."
IDS_NOTE = (
    "Each person gets a random pseudonym. The file's ids are kept as recruiter ids, which "
    "ordinary exports leave out."
)


def require_a_person(cells: Cells) -> None:
    for column, harmless in _MEANS_A_PERSON.items():
        if column in cells and normalised(cells[column]) not in harmless:
            raise InputError(f"{column} is {quoted(cells[column])}. {_ADVICE}")
    if cells.get("status", "").lower() == ExitReason.WITHDREW:
        raise InputError("this person withdrew from the study. Remove their rows.")
    # An export's outliers come in, since the filter must see all judgements to flag them again.
    if is_set(cells, "excluded") and cells["excluded"] != "outlier":
        raise InputError(
            f"excluded is {quoted(cells['excluded'])}, and an import would analyse the row. "
            "Remove such rows, or that column."
        )


def is_set(cells: Cells, column: str) -> bool:
    return column in cells and normalised(cells[column]) not in _NO


class People:
    """Numbers the ids of a file from 0, as they first come."""

    def __init__(self) -> None:
        self.ids: list[str] = []  # empty for somebody whom the file does not name
        self._numbers: dict[str, int] = {}  # by id, less what a reader would overlook

    def number_of(self, person_id: str) -> int:
        key = "".join(filter(str.isprintable, simplified(person_id)))
        if key not in self._numbers:
            _require_usable(person_id)
            self._numbers[key] = len(self.ids)
            self.ids.append(person_id)
        number = self._numbers[key]
        if self.ids[number] != person_id:
            both = f"{quoted(self.ids[number])} and {quoted(person_id)}"
            raise InputError(f"{both} may be one person or two. Spell each person's id in one way.")
        return number

    def add_unnamed(self) -> int:
        self.ids.append("")
        return len(self.ids) - 1


def _require_usable(person_id: str) -> None:
    if len(person_id) > MAX_ID:
        raise InputError(f"an id has at most {MAX_ID} characters.")
    if _A_PROGRAM.fullmatch(person_id):
        kind = Participant.Kind.SIMULATED
        raise InputError(f"{quoted(person_id)} names a program or {kind} data. {_ADVICE}")
