"""People's judgements of games from their rules, a row for each person and game."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import Any, BinaryIO, NamedTuple

from django.db import transaction

from experiments.design.editing import add_block
from experiments.judging.task import BOTH
from experiments.models import Block, Condition, Judgement, Passage, Trial
from experiments.models.answers import payoff
from experiments.outside.games import GAME_NAMES, notes_on_games, read_game
from experiments.outside.importer import Board, Importer, Preview, counted
from experiments.outside.people import (
    IDS_NOTE,
    MARK_NAMES,
    PARTICIPANT_NAMES,
    People,
    require_a_person,
)
from experiments.outside.sliders import SLIDER_NAMES, Answer, SliderOptions, SliderReader
from experiments.outside.studies import StudyOptions, add_outside_people, import_study, require_free
from games.models import Game
from groundwork.errors import InputError, quoted
from groundwork.jobs.running import require_active
from groundwork.portions import portions_to_write
from groundwork.uploads.tables import Cells, Table, given

_AFTER_A_MATCH = ("match", "stimulus")
_NAMES = (
    PARTICIPANT_NAMES | GAME_NAMES | SLIDER_NAMES | MARK_NAMES | dict.fromkeys(_AFTER_A_MATCH, "")
)
_AT_ONCE = 500
_GAMES_SHOWN = 4
_ROWS_SHOWN = 10


class JudgementOptions(StudyOptions, SliderOptions):
    field_order = ["study"]


class _Judged(NamedTuple):
    row: int
    person: int
    game: str
    condition: str
    written: Answer


class JudgementImporter(Importer):
    title = "Import judgements"
    columns_help = (
        "Give a row for each person and game, with the columns participant, game, and either win "
        "and draw, or fun. A game is its code, such as 4x9, 4."
    )
    options_form = JudgementOptions

    def __init__(self, file: BinaryIO, name: str, options: dict[str, str]) -> None:
        self._slug = options["study"]
        require_free(self._slug)
        self._table = table = Table(file, name, _NAMES)
        _require_columns(table)
        self._sliders = SliderReader(table, options)
        self._people = People()
        self._judged: dict[tuple[int, str, str], _Judged] = {}  # by person, game and condition
        self._unanswered: list[int] = []  # rows
        for row, cells in table:
            with table.blaming(row):
                self._read(row, cells)
        if not self._judged:
            raise InputError(f"{name} has no row with an answer.")
        self._codes = list(dict.fromkeys(judged.game for judged in self._judged.values()))
        self._notes = [*self._sliders.settle(), *notes_on_games(self._codes, name)]
        asked = {(person, condition) for person, _, condition in self._judged}
        self._somebody_judged_both = len(asked) > len(self._people.ids)

    def _read(self, row: int, cells: Cells) -> None:
        require_a_person(cells)
        for column in _AFTER_A_MATCH:
            if column in cells:
                raise InputError(
                    f"it has a {column}, so it was judged after playing or watching. Imported "
                    "judgements count as made from the rules alone. Remove such rows."
                )
        person_id = given(cells, "participant")
        game = read_game(cells)
        answer = self._sliders.read(row, cells)
        parts = list(_by_condition(answer))
        if not parts:
            self._unanswered.append(row)
        for condition, written in parts:
            person = self._people.number_of(person_id)
            judged = _Judged(row, person, game, condition, written)
            first = self._judged.setdefault((person, game, condition), judged)
            if first is not judged:
                who = quoted(person_id)
                raise InputError(f"{who} has already judged {game} in row {first.row}. Keep one.")

    def _stored(self, judged: _Judged) -> dict[str, int]:
        answer = self._sliders.converted(judged.written)
        return {name: round(size) for name, size in answer._asdict().items() if size is not None}

    def preview(self) -> Preview:
        counts = Counter(judged.condition for judged in self._judged.values())
        summary = (
            f"{counted(len(self._judged), 'judgement')} of {counted(len(self._codes), 'game')} by "
            f"{counted(len(self._people.ids), 'person', 'people')}: "
            f"{counts[Condition.OUTCOME]:,} of the outcome and {counts[Condition.FUN]:,} of fun."
        )
        notes = [
            f"The new study is named {self._slug}.",
            *self._notes,
            "Answers are stored as whole numbers from 0 to 100.",
            IDS_NOTE,
        ]
        if self._unanswered:
            rows = counted(len(self._unanswered), "row")
            notes.append(f"Left out for having no answer: {rows}, from row {self._unanswered[0]}.")
        if self._somebody_judged_both:
            notes.append("Some people judged both outcomes and fun, so each gets its own block.")
        header = ["Row", "Participant", "Game", "Win if no draw", "Draw", "Payoff", "Fun"]
        rows_shown = [self._as_row(judged) for judged in list(self._judged.values())[:_ROWS_SHOWN]]
        boards = [Board(code, [], self._means_of(code)) for code in self._codes[:_GAMES_SHOWN]]
        return Preview(summary, notes + self._table.notes, header, rows_shown, boards)

    def _as_row(self, judged: _Judged) -> list[str]:
        sliders = self._stored(judged)
        win = sliders.get("win")
        draw = sliders.get("draw")
        values = (win, draw, payoff(win, draw), sliders.get("fun"))
        texts = ["" if value is None else str(value) for value in values]
        return [str(judged.row), self._people.ids[judged.person], judged.game, *texts]

    def _means_of(self, code: str) -> str:
        values = defaultdict(list)
        for judged in self._judged.values():
            if judged.game == code:
                for name, size in self._stored(judged).items():
                    values[name].append(size)
        means = [f"{name} {fmean(values[name]):.0f}" for name in Answer._fields if name in values]
        return f"Means: {', '.join(means)}."

    def store(self, owner: Any) -> str:
        conditions = {judged.condition for judged in self._judged.values()}
        ask = str(conditions.pop()) if len(conditions) == 1 else BOTH
        if self._somebody_judged_both:  # then the two conditions are no arms
            ask = Condition.OUTCOME.value
        study = import_study(self._slug, self._table.name, owner, "rating", ask, self._fill)
        return study.get_absolute_url()

    def _fill(self, block: Block) -> None:
        games = {game.code: game.pk for game in Game.named(self._codes)}
        conditions = {judged.person: judged.condition for judged in self._judged.values()}
        if self._somebody_judged_both:
            conditions = dict.fromkeys(conditions, "")
        people = add_outside_people(block, self._people.ids, list(conditions.values()))
        blocks = dict.fromkeys(Condition.values, block)
        if self._somebody_judged_both:
            blocks[Condition.FUN] = _add_block_for_fun(block, people)
        for used in set(blocks.values()):
            codes = {
                judged.game for judged in self._judged.values() if blocks[judged.condition] == used
            }
            used.games.set(games[code] for code in codes)
        for portion in portions_to_write(self._judged.values(), _AT_ONCE):
            require_active()
            trials = [
                Trial(
                    participant_id=people[judged.person],
                    block_id=blocks[judged.condition].pk,
                    game_id=games[judged.game],
                    condition=judged.condition,
                )
                for judged in portion
            ]
            with transaction.atomic():
                Trial.objects.bulk_create(trials)
                Judgement.objects.bulk_create(
                    Judgement(trial_id=trial.pk, **self._stored(judged))
                    for trial, judged in zip(trials, portion, strict=True)
                )


def _add_block_for_fun(first: Block, people: list[int]) -> Block:
    block = add_block(first.study, "rating", key="fun", ask=Condition.FUN.value)
    passages = (
        Passage(participant_id=person, block=block, number=2, state=Passage.State.FINISHED)
        for person in people
    )
    for portion in portions_to_write(passages, _AT_ONCE):
        Passage.objects.bulk_create(portion)
    return block


def _require_columns(table: Table) -> None:
    table.require("participant", "game")
    if table.columns & {"win", "draw"}:
        table.require("win", "draw")
    elif "fun" not in table.columns:
        raise table.lacking("win and draw, or fun")


def _by_condition(answer: Answer) -> Iterator[tuple[str, Answer]]:
    if answer.win is not None:
        yield Condition.OUTCOME.value, answer._replace(fun=None)
    if answer.fun is not None:
        yield Condition.FUN.value, Answer(None, None, answer.fun)
