"""A recruiter's demographic export, matched to a study's people by their ids."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import BinaryIO

from django.db import transaction
from django.db.models import Count, Q

from experiments.models import Demographic, Identity, Study
from experiments.models.recruiter_ids import simplified
from experiments.researchers.exports import discard_exports
from experiments.researchers.readings import forget_readings
from groundwork.errors import InputError, quoted
from groundwork.portions import ROWS, portions_to_write
from groundwork.uploads.sheets import NumberedRow, Sheet, normalised, read_upload

MAX_NAME = 180
MAX_VALUE = 1000
_SHORTEST_ID = 8  # a shorter one turns up in other cells by chance
_IDS = {
    **dict.fromkeys(("participant_id", "participantid", "prolific_pid", "prolific_id"), "person"),
    **dict.fromkeys(("submission_id", "submissionid", "session_id", "assignmentid"), "submission"),
}
_NEVER_STORED = {*_IDS, "completion_code", "entered_code"}
_REVOKED = "consent_revoked"
_EXPIRED = "data_expired"


@dataclass
class Matched:
    columns: list[str]
    values: dict[int, list[str]] = field(default_factory=dict)  # by participant; empty is missing
    strangers: list[tuple[int, str]] = field(default_factory=list)  # rows, with an id we lack
    absent: list[tuple[str, str]] = field(default_factory=list)  # our pseudonyms and ids
    revoked: list[int] = field(default_factory=list)  # participants who have revoked their consent

    def by_column(self) -> list[tuple[str, list[str]]]:
        """Each column's name, and those of its values that are not missing."""
        columns = []
        for index, name in enumerate(self.columns):
            given = [row[index] for row in self.values.values() if row[index]]
            columns.append((name, given))
        return columns

    def previews(self) -> Iterator[tuple[str, int, list[str]]]:
        """Each column's name, count and different values. Accents lead, as they show a misread."""
        for name, values in self.by_column():
            yield name, len(values), sorted(dict.fromkeys(values), key=str.isascii)


def match_demographics(study: Study, file: BinaryIO, name: str) -> Matched:
    sheet = read_upload(file, name, _IDS)
    ids = sheet.places(_IDS)
    if "person" not in ids:
        raise InputError(f"{name} has no header row with a column Participant id.")
    rows = _by_person(sheet, ids)
    all_rows = [cells for persons_rows in rows.values() for _, cells in persons_rows]
    offered = _columns_to_offer(sheet, ids, all_rows)
    matched = Matched(_distinct([sheet.header[index][:MAX_NAME] for index in offered]))
    people = study.identities.filter(participant__erased_at=None).select_related("participant")
    for identity in people.order_by("pk"):
        if identity.person_key not in rows:
            matched.absent.append((identity.participant.pseudonym, identity.person_id))
            continue
        cells = _choose(sheet, rows.pop(identity.person_key), identity, ids, offered)
        if _REVOKED in map(normalised, cells):
            matched.revoked.append(identity.participant_id)
        else:
            values = [
                "" if normalised(cells[index]) == _EXPIRED else cells[index] for index in offered
            ]
            matched.values[identity.participant_id] = values
    for strangers_rows in rows.values():
        number, cells = strangers_rows[0]
        matched.strangers.append((number, cells[ids["person"]]))
    return matched


def _columns_to_offer(sheet: Sheet, ids: dict[str, int], rows: list[list[str]]) -> list[int]:
    """None that holds an id, as a URL may, since exports go to people who must not see ids."""
    identifying = set()
    for cells in rows:
        given_ids = [cells[index].lower() for index in ids.values()]
        long_ids = [text for text in given_ids if len(text) >= _SHORTEST_ID]
        for index, cell in enumerate(cells):
            if any(text in cell.lower() for text in long_ids):
                identifying.add(index)
    offered = []
    for index, name in enumerate(map(normalised, sheet.header)):
        if name and name not in _NEVER_STORED and index not in identifying:
            offered.append(index)
    return offered


def _distinct(names: list[str]) -> list[str]:
    """A name that is repeated gets a number."""
    seen = Counter[str]()
    distinct = []
    for name in names:
        key = normalised(name)
        seen[key] += 1
        distinct.append(f"{name} ({seen[key]})" if seen[key] > 1 else name)
    return distinct


def _by_person(sheet: Sheet, ids: dict[str, int]) -> dict[str, list[NumberedRow]]:
    rows = defaultdict(list)
    width = len(sheet.header)
    short = []
    for number, cells in sheet.rows:
        sheet.require_width(number, cells)
        if len(cells) < width:
            short.append(number)
        cells = cells + [""] * (width - len(cells))
        rows[simplified(cells[ids["person"]]) or f"row {number}"].append((number, cells))
    if len(sheet.first_rows) > 1 and short == [number]:
        raise sheet.refusal(number, "it has fewer cells than all the others. Is the file cut off?")
    return rows


def _choose(
    sheet: Sheet,
    rows: list[NumberedRow],
    identity: Identity,
    ids: dict[str, int],
    offered: list[int],
) -> list[str]:
    """Somebody who has returned a submission and started another has a row for each."""
    if "submission" in ids:
        ours = simplified(identity.submission_id)
        rows = [row for row in rows if simplified(row[1][ids["submission"]]) == ours] or rows
    (first, cells), *others = rows
    for number, other in others:
        differing = [sheet.header[index] for index in offered if other[index] != cells[index]]
        if differing:
            raise sheet.refusal(
                number, f"it has the id of row {first}, but another {quoted(differing[0])}."
            )
    too_long = [sheet.header[index] for index in offered if len(cells[index]) > MAX_VALUE]
    if too_long:
        raise sheet.refusal(first, f"{quoted(too_long[0])} is over {MAX_VALUE:,} characters.")
    return cells


def store_demographics(study: Study, matched: Matched, picked: Collection[int]) -> int:
    """Replace the picked columns for the matched people, and return how many those are.

    It takes a few people at a time. If it is interrupted, each has all new values or all old ones.
    """
    # A later file may spell a column in another way.
    spellings = {normalised(name): name for name in stored_columns(study)}
    names = {index: matched.columns[index] for index in picked}
    names = {index: spellings.get(normalised(name), name) for index, name in names.items()}
    people_at_once = max(1, ROWS // max(1, len(names)))
    return sum(
        _store_for(study, dict(portion), names)
        for portion in portions_to_write(matched.values.items(), people_at_once)
    )


@transaction.atomic
def _store_for(study: Study, values: dict[int, list[str]], names: dict[int, str]) -> int:
    study.lock()  # one of them may be being erased
    present = study.participants.filter(pk__in=values, erased_at=None)
    people = sorted(present.values_list("pk", flat=True))
    Demographic.objects.filter(participant__in=people, name__in=names.values()).delete()
    Demographic.objects.bulk_create(
        Demographic(participant_id=person, name=name, value=values[person][index])
        for person in people
        for index, name in names.items()
        if values[person][index]
    )
    return len(people)


def stored_columns(study: Study) -> dict[str, int]:
    """Each column's name, and how many people have a value in it."""
    stored = Demographic.objects.filter(participant__study=study)
    return dict(stored.values_list("name").annotate(Count("pk")).order_by("name"))


def clear_people(study: Study, participants: Collection[int]) -> int:
    return _delete(study, Q(participant__in=participants))


def remove_column(study: Study, name: str) -> int:
    return _delete(study, Q(name=name))


def _delete(study: Study, which: Q) -> int:
    """Return how many values there were. Stored exports hold them too, so those go as well."""
    values = Demographic.objects.filter(which, participant__study=study)
    if values.exists():
        discard_exports(study.exports.all())
    with transaction.atomic():
        study.lock()  # an export may be being stored
        count, _ = values.delete()
        if count:
            study.exports.all().delete()
            forget_readings(study)
    return count
