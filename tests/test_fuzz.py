"""Bounded, seeded fuzzing: whatever comes in is either taken or refused with an InputError."""

import io
import json
import zipfile
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from random import Random

import pytest
import yaml
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import get_commands, load_command_class
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from analysis.raters.importing import PredictionImporter
from analysis.raters.replies import read_reply
from experiments.blocks.rows import Typed
from experiments.blocks.settings import settings_in
from experiments.design.files import import_design, write_design
from experiments.outside.judgements import JudgementImporter
from experiments.outside.matches import MatchImporter
from experiments.participation.web.parsers import parse_json
from experiments.published import rater_files
from experiments.recruiting.demographics import match_demographics, store_demographics
from experiments.tasks.play.actions import MAX_MESSAGE_BYTES, perform
from experiments.tasks.positions.settings import PositionsSettings
from firstplay.backup import restore_backup
from firstplay.management.position_files import read_positions
from games import InputError, format_code, parse_code
from games.lists import read_game_list
from groundwork.languages.files import read_language_file
from modeling.mixtures import parse_mixture
from tests.support.chat import completion
from tests.support.designs import invent
from tests.support.fieldwork import ids, on_prolific
from tests.support.installation import ROOT
from tests.support.outside import MOVES_HEADER, RATINGS_HEADER, moves_of, read_moves, read_ratings
from tests.support.people import Person
from tests.support.players import begin, pair_up
from tests.support.positions import positions
from tests.support.sheets import as_csv, as_xlsx
from tests.support.uploads import SAMPLES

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
@pytest.mark.parametrize(
    ("importer", "route"),
    [
        (MatchImporter, "/admin/import-matches/"),
        (JudgementImporter, "/admin/import-judgements/"),
        (PredictionImporter, "/admin/analysis/storedrater/add/"),
    ],
)
def test_what_an_importer_previews_can_be_stored(prepared, importer, route):
    def read(data):
        found = importer(io.BytesIO(data), "file", {"study": "outside"})
        json.dumps(asdict(found.preview()), allow_nan=False)  # as its upload keeps it
        with transaction.atomic():
            found.store(None)
            transaction.set_rollback(True)

    assert count_taken(read, SAMPLES[route], 150)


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


def test_a_chat_models_replies():
    def read(data):
        reading = read_reply(data.decode(errors="replace"), ("win", "draw"))
        if reading.problem:
            raise InputError(reading.problem)
        assert sorted(reading.values) == ["draw", "win"]
        assert all(0 <= value <= 100 for value in reading.values.values())

    assert count_taken(read, completion('<think>?</think> {"win": 75, "draw": 20}').encode(), 3000)


def test_the_published_answers_of_language_models(tmp_path, monkeypatch):
    """Without the checksums, which would refuse every change."""
    monkeypatch.setattr(rater_files, "read_game_codes", lambda folder: {"a": "3x3, 3"})
    monkeypatch.setattr(rater_files, "verified", lambda path, parts, what: list(parts))
    (tmp_path / rater_files.FOLDER).mkdir(parents=True)

    def read(data):
        for name in (rater_files.PAYOFFS, rater_files.FUN):
            (tmp_path / name).write_bytes(data)
        rater_files.read_raters(tmp_path)

    sample = b'{"gpt_cot": {"a": [0.5, -1]}, "gpt-o1_fun": {"a": {"fun": [70], "payoff": [0]}}}'
    assert count_taken(read, sample, 300)


def test_a_backup_up_to_its_manifest(researcher, tmp_path):
    """Reading on would cost a second each time, so the database in use is what stops it."""
    path = tmp_path / "backup.zip"
    with zipfile.ZipFile(path, "w") as archive:
        manifest = zipfile.ZipInfo("backup.json")  # with a fixed date
        archive.writestr(manifest, json.dumps({"format": 1}), zipfile.ZIP_DEFLATED)

    def read(data):
        path.write_bytes(data)
        try:
            restore_backup(path, replace=False)
        except InputError as refusal:
            if "--replace" not in str(refusal):
                raise

    assert count_taken(read, path.read_bytes(), 1000)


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


def with_odd_values(body):
    """With each part replaced in turn. Changed bytes would seldom get past the JSON parser."""
    for key in body if isinstance(body, dict) else range(len(body)):
        values = [None, True, -1, 0, 2.5, 10**30, "", "5", "٣", "\0", "\ud800", [], [[]], {}]
        if isinstance(body[key], dict | list):
            values += with_odd_values(body[key])
        for value in values:
            changed = body.copy()
            changed[key] = value
            yield changed


def test_a_game_that_is_tried_and_the_answer_to_a_position(make_blocks):
    responses = ["move", "clicks", "choice", "ahead"]
    asked = [positions(key=response, response=response, clicks=2) for response in responses]
    person = Person(make_blocks(*asked, invent(builder=True))).join()

    def fuzz(path, body):
        statuses = set()
        for changed in with_odd_values(body):
            with transaction.atomic():
                reply = person.client.post(
                    person.api + path, json.dumps(changed), "application/json"
                )
                statuses.add(reply.status_code)
                transaction.set_rollback(True)
        assert statuses == {200, 400}

    for answer in ({"cells": [2]}, {"cells": [2, 5]}, {"cells": [5]}, {"ahead": 70}):
        step = person.step_on_reaching("position")
        fuzz(f"steps/{step['number']}/", {"answer": answer, "response_ms": 1234})
        person.advance(step, **answer)
    person.go_to("build")
    game = {"rows": "4", "cols": "5", "k1": "3", "gravity": "on", "blocked": "5"}
    fuzz("invention/", {"game": game, "moves": [15, 16]})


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


def test_every_upload_and_every_command_that_reads_a_file_is_fuzzed():
    """test_every_page.py checks that SAMPLES has every page with a file input."""
    fuzzed_by = {
        "/admin/upload-games/": test_game_lists,
        "/admin/import-design/": test_designs,
        "/admin/import-matches/": test_what_an_importer_previews_can_be_stored,
        "/admin/import-judgements/": test_what_an_importer_previews_can_be_stored,
        "/admin/analysis/storedrater/add/": test_what_an_importer_previews_can_be_stored,
        "/admin/studies/<slug:slug>/demographics/": test_demographics,
        "/admin/studies/<slug:slug>/design/blocks/<int:block>/": test_sheets_of_positions,
        "import_design file": test_designs,
        "import_judgements file": test_outside_data,
        "import_matches file": test_outside_data,
        "import_predictions file": test_predictions,
        "import_published folder": test_the_published_answers_of_language_models,
        "predict file": test_files_of_positions,
        "restore file": test_a_backup_up_to_its_manifest,
        "solve file": test_files_of_positions,
    }
    only_written = {"analyze out", "backup file", "export out"}
    paths = set()
    for name, app in get_commands().items():
        if app == "firstplay":
            for option in load_command_class(app, name).create_parser("", name)._actions:
                if option.type is Path or option.dest.endswith(("file", "folder")):
                    paths.add(f"{name} {option.dest}")
    assert {*SAMPLES, *paths} - only_written == set(fuzzed_by)
