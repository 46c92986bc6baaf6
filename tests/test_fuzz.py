"""Bounded, seeded fuzzing: whatever comes in is either taken or refused with an InputError."""

import io
import json
from contextlib import suppress
from random import Random

import pytest
import yaml
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from analysis.raters.importing import PredictionImporter
from experiments.blocks.rows import Typed
from experiments.blocks.settings import settings_in
from experiments.design.files import import_design, write_design
from experiments.participation.web.parsers import parse_json
from experiments.recruiting.demographics import match_demographics, store_demographics
from experiments.tasks.play.actions import MAX_MESSAGE_BYTES, perform
from experiments.tasks.positions.settings import PositionsSettings
from firstplay.management.position_files import read_positions
from games import InputError, format_code, parse_code
from games.lists import read_game_list
from groundwork.languages.files import read_language_file
from modeling.mixtures import parse_mixture
from tests.support.fieldwork import ids, on_prolific
from tests.support.installation import ROOT
from tests.support.outside import MOVES_HEADER, RATINGS_HEADER, moves_of, read_moves, read_ratings
from tests.support.people import Person
from tests.support.players import begin, pair_up
from tests.support.sheets import as_csv, as_xlsx

_NASTY = [
    "\0",
    '"',
    ",",
    ";",
    "\n",
    "\r",
    "\t",
    "=",
    "*",
    "+",
    ":",
    "- ",
    "[",
    "{",
    "(",
    "&",
    "!",
    "?",
]
_NASTY += [
    "9" * 30,
    "-1",
    "1e999",
    "nan",
    "٣",
    "²",
    "∞",
    "\u202e",
    "\ufeff",
    '"\\ud800"',
    "🎲",
    " ",
]


def mutants(sample, count):
    rng = Random(0)
    for _ in range(count):
        data = bytearray(sample)
        for _ in range(rng.randint(1, 3)):
            at, length = rng.randrange(len(data) + 1), rng.choice([0, 1, 1, 3, 20])
            data[at : at + length] = rng.choice(
                [b"", rng.randbytes(1), rng.choice(_NASTY).encode()]
            )
        yield bytes(data)


def count_taken(read, sample, count):
    """Anything but a clean refusal is raised. Some must pass and some not, or it tried little."""
    taken = 0
    for data in mutants(sample, count):
        with suppress(InputError):
            read(data)
            taken += 1
    assert 0 < taken < count
    return taken


@pytest.mark.parametrize(
    ("parse", "write", "sample"),
    [
        (parse_code, format_code, "6x7, 4 L (P1 2p) (P2 HV) (P2 K3)"),
        (parse_code, format_code, "6x7, 4 E G T2 (P1 3p) (B 6 12 18)"),
        (parse_mixture, str, "expert:iterations=40,temperature=0.5"),
        (parse_mixture, str, "0.7*no-block:w_centre=2 + 0.3*mcts:iterations=9"),
    ],
)
def test_the_parsers(parse, write, sample):
    def read(data):
        canonical = write(parse(data.decode(errors="surrogateescape")))
        assert write(parse(canonical)) == canonical

    assert count_taken(read, sample.encode(), 5000)


@pytest.mark.parametrize(("save", "count"), [(as_csv, 3000), (as_xlsx, 300)])
def test_game_lists(save, count):
    rows = [
        ["code", "rows", "cols", "k", "misere", "turn", "blocked"],
        ["4x9, 4", "", "", "", "", "", ""],
        ["", "3", "3", "3", "no", "2", "0 4"],
    ]
    assert count_taken(lambda data: read_game_list(io.BytesIO(data), "list"), save(rows), count)


@pytest.mark.once
def test_outside_data(prepared):
    moves = as_csv([MOVES_HEADER, *moves_of("a"), *moves_of("b", people=("id-two", "id-one"))])
    assert count_taken(lambda data: read_moves(data).preview(), moves, 500)
    ratings = as_csv([RATINGS_HEADER, ["a", "3x3, 3", 60, 80, ""], ["b", "4x9, 4", "", "", 35]])
    assert count_taken(lambda data: read_ratings(data).preview(), ratings, 500)


@pytest.mark.once
def test_predictions(prepared):
    rows = [["model", "game", "win", "draw", "fun"], ["a", "3x3, 3", 60, 80, ""]]
    sample = as_csv([*rows, ["b", "6x7, 4 G", "", "", 35]])
    assert count_taken(
        lambda data: PredictionImporter(io.BytesIO(data), "file", {}).preview(), sample, 500
    )


@pytest.mark.parametrize(("save", "count"), [(as_csv, 1000), (as_xlsx, 200)])
def test_sheets_of_positions(save, count):
    (field,) = (
        each.form_field for each in settings_in(PositionsSettings) if each.name == "positions"
    )

    def read(data):
        typed = Typed("")
        typed.sheet = SimpleUploadedFile("positions", data)
        try:
            field.pictures(field.clean(typed))
        except ValidationError as error:
            raise InputError(error) from None

    rows = [["game", "moves", "choices"], ["4x4, 3", "5 6", "0 1"], ["4x4, 3 G (B 5)", "12", ""]]
    assert count_taken(read, save(rows), count)


def test_files_of_positions(tmp_path):
    def read(data):
        (tmp_path / "positions").write_bytes(data)
        read_positions(str(tmp_path / "positions"))

    sample = b'{"game": "4x4, 3", "moves": [5, 6]}\n{"game": "4x4, 3 G T2", "moves": [12]}\n'
    assert count_taken(read, sample, 1500)


def test_language_files(tmp_path):
    def read(data):
        (tmp_path / "fr.po").write_bytes(data)
        read_language_file(tmp_path / "fr.po", "fr")

    sample = (
        'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=(n > 1);\\n"\n\n'
        '#, fuzzy\nmsgid "Game {number} of {count}"\nmsgstr "Jeu {number} sur {count}"\n\n'
        'msgid "%(count)d cell"\nmsgid_plural "%(count)d cells"\n'
        'msgstr[0] "%(count)d case"\nmsgstr[1] "%(count)d cases"\n'
    )
    assert count_taken(read, sample.encode(), 1500)


def test_demographics(study):
    Person(on_prolific(study), **ids(1)).join()

    def read(data):
        found = match_demographics(study, io.BytesIO(data), "export")
        store_demographics(study, found, range(len(found.columns)))

    rows = [
        ["Submission id", "Participant id", "Age", "Sex"],
        ["sub1", ids(1)["PROLIFIC_PID"], "31", "F"],
    ]
    assert count_taken(read, as_csv(rows), 300)


def try_design(data):
    with transaction.atomic():
        import_design(io.BytesIO(data), "design", owner=None)
        transaction.set_rollback(True)


def test_designs(make_watch):
    study = make_watch(sets=[["3x3, 3"]], matches_per_game=1)
    study.blocks.get(key="quiz").quiz_items.exclude(order=1).delete()
    study.blocks.get(key="survey").questions.exclude(order=1).delete()
    study.exits.exclude(reason="full").delete()
    design = yaml.safe_load(write_design(study))
    design["texts"] = {"consent": "Ours."}
    for block in design["blocks"]:  # or most changes would fall into prose
        del block["texts"]
    assert count_taken(try_design, yaml.safe_dump(design, sort_keys=False).encode(), 300)


@pytest.mark.once
@pytest.mark.parametrize("name", ["learning", "puzzles", "think-play-watch", "time-pressure"])
def test_designs_with_factors_plans_rounds_and_positions(prepared, name):
    example = yaml.safe_load((ROOT / f"experiments/design/examples/{name}.yaml").read_text())
    assert count_taken(try_design, yaml.safe_dump(example, sort_keys=False).encode(), 120)


def test_socket_messages(make_play):
    match, first, second = begin(pair_up(make_play(sets=[["9x9, 9"]], anchored=False)))
    players = [person.player.pk for person in (first, second)]
    numbers = st.integers(0, 3) | st.just(match.pk) | st.integers()
    values = numbers | st.recursive(st.none() | st.booleans() | st.floats() | st.text(), st.lists)
    kinds = ["move", "offer", "accept", "decline", "here", "stop_waiting", "meet_model", "ping"]
    fields = dict.fromkeys(["number", "cell", "response_ms"], numbers | values)
    messages = st.fixed_dictionaries(
        {"type": st.sampled_from(kinds) | values, "match": st.just(match.pk) | values},
        optional=fields,
    )

    @settings(max_examples=400, suppress_health_check=list(HealthCheck))
    @given(
        st.sampled_from(players), (messages | values).map(json.dumps).map(str.encode) | st.binary()
    )
    def send(player, raw):
        with suppress(InputError):
            perform(player, parse_json(raw, MAX_MESSAGE_BYTES))

    send()
    match.refresh_from_db()
    assert list(match.moves.values_list("cell", flat=True)) == list(match.position.moves)
