"""Gravity, exact lines, longer turns and blocked cells, from a design to a report."""

import io
from contextlib import chdir

import frictionless
import numpy as np
import pandas as pd
import pytest
from django.core.management import call_command

from experiments.blocks.checks import problems_of
from experiments.design.files import write_design
from experiments.design.launch import notes_for_launch
from experiments.outside.prompts import prompts_of
from firstplay.tasks import show_position
from games import InputError, Position, parse_code
from modeling.agents.compiled import CompiledAgent
from tests.support import designs
from tests.support.blocks import study_from
from tests.support.forms import form_at
from tests.support.outside import MOVES_HEADER, moves_of, read_moves, stored
from tests.support.people import Person
from tests.support.players import begin, pair_up
from tests.support.positions import positions

CONNECT_FOUR = "6x7, 4 G"
HOLES = "5x5, 4 G (B 6 12 18)"
# With a code of 900 characters.
FRAMED = f"19x19, 5 E (B {' '.join(str(cell) for cell in range(361) if cell % 19 > 6)})"
GAMES = [CONNECT_FOUR, HOLES, FRAMED, "7x7, 5 T2 (P1 1p)", "4x4, 3 L E (P2 T3)"]


def legal_moves_before(matches, move):
    cells = map(int, matches.cells[move.match].split()[: move.move - 1])
    return len(Position.start(parse_code(move.game), cells).legal_moves)


@pytest.mark.slow
@pytest.mark.filterwarnings("error:constrained_layout")
def test_a_study_of_every_task_runs_from_its_file_to_a_report(make_blocks, tmp_path):
    puzzle = {"game": HOLES, "moves": "20 24 15 19 10 14"}
    study = make_blocks(
        designs.rating(games=[*GAMES], games_per_person=5),
        designs.playing(games=[*GAMES]),
        designs.watching(games=[*GAMES]),
        positions(puzzle, response="clicks"),
        designs.invent(builder=True),
        people=6,
    )
    written = write_design(study)
    assert write_design(study_from(written)) == written.replace("mixed", "mixed-2", 1)
    call_command("simulate_participants", "mixed", n=6)
    call_command("export", "mixed", out=tmp_path / "export")
    with chdir(tmp_path / "export"):
        assert frictionless.validate("datapackage.json").flatten(["type", "note"]) == []
        tables = {path.stem: pd.read_csv(path) for path in (tmp_path / "export").glob("*.csv")}
    assert list(tables["participants"].status) == ["completed"] * 6
    moves = tables["moves"]
    matches = tables["matches"].set_index("match")
    assert set(moves.game) == set(GAMES)
    assert list(moves.empty_cells) == [
        legal_moves_before(matches, move) for move in moves.itertuples()
    ]
    assert moves.model_probability.gt(0).all()
    by_board = tables["suggestions"].groupby(["participant", "board"])
    assert (by_board.size() == by_board.empty_cells.first()).all()
    assert np.allclose(by_board.model_probability.sum(), 1)
    assert list(tables["position_moves"].cell) == [1, 5, 7, 9, 13, 21, 22, 23]
    assert set(tables["created_games"].code) == {"6x6, 4"}

    agents = ["--agent", "intuitive", "--agent", "random", "--agent", "fitted"]
    call_command("analyze", "mixed", *agents, "--out", tmp_path / "report")
    results = pd.read_csv(tmp_path / "report/results.csv")
    of_moves = results[results.analysis.str.startswith("moves")].set_index(["agent", "measure"])
    by_chance = -np.log(moves.empty_cells).mean()
    assert of_moves.value["random", "log_likelihood"] == pytest.approx(by_chance)
    call_command("power", "mixed", "--people", 12, "--runs", 20, "--csv", stdout=io.StringIO())


def test_the_referee_refuses_a_cell_in_the_air_and_a_blocked_one(make_play):
    match, first, _ = begin(pair_up(make_play(sets=[[HOLES]], anchored=False)))
    assert (first.step["gravity"], first.step["blocked"]) == (True, [6, 12, 18])
    for cell in (0, 12):
        reply = first.send("move", match=match.pk, number=1, cell=cell)
        assert reply.json()["detail"] == "No piece can go in that cell."
    first.act("move", match=match.pk, number=1, cell=7)
    match.refresh_from_db()
    assert match.cells == [7]


def test_the_scratchpad_is_told_the_rules_and_takes_no_piece_on_a_blocked_cell(make_blocks):
    person = Person(make_blocks(designs.rating(games=[f"{HOLES} (P2 T2)"]))).join()
    step = person.step_on_reaching("think")
    turns = [{"first": 1, "later": 1}, {"first": 2, "later": 2}]
    assert (step["scratchpad"]["turns"], step["scratchpad"]["gravity"]) == (turns, True)
    event = {"step": step["number"], "key": "1", "action": "place", "colour": "blue", "cell": 6}
    reply = person.post("scratchpad/", {"events": [event | {"rows": 5, "cols": 5}]})
    assert reply.json()["detail"] == "No piece can go in that cell."


@pytest.mark.parametrize(
    ("language", "exception", "rule"),
    [
        (
            "en",
            "<strong>pieces fall</strong>",
            "In row 2 from the top, the blocked cell is in column 2",
        ),
        (
            "de",
            "<strong>fallen die Steine</strong>",
            "In Zeile 2 von oben liegt das gesperrte Feld",
        ),
        (
            "es",
            "<strong>las fichas caen</strong>",
            "En la fila 2 desde arriba, la casilla bloqueada",
        ),
    ],
)
def test_instructions_name_the_exceptions_of_their_block(make_blocks, language, exception, rule):
    blocks = designs.rating("plain"), designs.rating(games=[HOLES])
    study = make_blocks(*blocks, language=language)
    person = Person(study).join()
    assert exception not in person.step["html"]
    person.go_to("think")
    assert exception in person.step_on_reaching("instructions")["html"]
    assert rule in person.step_on_reaching("think")["rules"]
    words = exception.removeprefix("<strong>").removesuffix("</strong>")
    assert words in prompts_of(study)[HOLES, "outcome"]


def test_a_study_cannot_run_with_an_agent_that_does_not_know_its_games(make_blocks, monkeypatch):
    study = make_blocks(designs.playing(games=[CONNECT_FOUR], opponents="model"), opened=False)
    assert problems_of(study) == []
    monkeypatch.setattr(CompiledAgent, "knows", frozenset())
    problems = problems_of(study)
    assert len(problems) == 2  # as the model, and as the opponent
    assert all("intuitive cannot play 6x7, 4 G" in problem for problem in problems)


def test_rewording_warns_that_the_predictions_follow_the_code(client, researcher, make_study):
    study = make_study(opened=False)
    client.force_login(researcher)
    url = study.settings_url
    assert "Reworded" not in " ".join(notes_for_launch(study))
    reworded = {"rule_texts-0-game": study.all_games[0].pk, "rule_texts-0-text": "Pieces fall."}
    sent = form_at(client, url) | reworded | {"rule_texts-TOTAL_FORMS": 1}
    (warning,) = (
        str(message)
        for message in client.post(url, sent, follow=True).context["messages"]
        if message.level_tag == "warning"
    )
    assert warning.startswith("Reworded rules: 3x3, 3.")
    assert "predictions still follow the game's code" in warning
    assert warning in notes_for_launch(study)


def test_another_labs_connect_four_is_read_by_its_columns(researcher, exported):
    def by_column(*columns, game=CONNECT_FOUR):
        header = [name.replace("cell", "column") for name in MOVES_HEADER]
        return read_moves([header, *moves_of("a", columns, game)])

    with pytest.raises(InputError, match="its column is full"):
        by_column(*[7] * 7)
    with pytest.raises(InputError, match="column 8 is off the 6x7 board"):
        by_column(8)
    with pytest.raises(InputError, match="only under gravity, with no blocked cell"):
        by_column(1, game=HOLES)
    with pytest.raises(InputError, match="illegal: its cell has an empty cell below it"):
        read_moves([MOVES_HEADER, *moves_of("a", (38, 3), CONNECT_FOUR)], count_from="0")
    study = stored(by_column(4, 4, 5, 5, 6, 6, 7), researcher)
    moves = exported(study, "moves")
    assert list(moves.cell) == [38, 31, 39, 32, 40, 33, 41]
    assert list(moves.empty_cells) == [7] * 7


@pytest.mark.parametrize(
    ("game", "moves", "piece"),
    [
        ("6x7, 5 G T3", [38, 31, 39, 40], {"number": 2, "count": 3}),
        ("6x7, 5 G T3", [38, 31, 39, 40, 41], {"number": 3, "count": 3}),
        ("2x3, 3 D T4", [0, 1, 2, 3], {"number": 1, "count": 2}),
        ("5x5, 4 (P1 2p)", [0], None),
    ],
)
def test_a_position_says_which_piece_of_a_longer_turn_is_next(game, moves, piece):
    assert show_position(Position.start(parse_code(game), moves)).get("piece_of_turn") == piece
