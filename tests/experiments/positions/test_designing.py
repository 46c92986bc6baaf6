"""Listing positions, and what stops a block of them from running."""

import ast
import re
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

import firstplay
import firstplay.tasks
import games
import modeling
from experiments.blocks.checks import problems_of
from experiments.design.editing import editing
from experiments.design.files import write_design
from experiments.design.launch import missing_for_launch
from experiments.design.lifecycle import clone_study, open_study
from experiments.models import Study
from experiments.participation.simulated import queue_participants
from experiments.predictions.self_play import queue_predictions
from experiments.tasks.positions.task import Positions
from groundwork.errors import InputError, Refused
from modeling import solver
from tests.support.blocks import settings_of, study_from
from tests.support.designs import GAME, playing
from tests.support.forms import block_url, form_at
from tests.support.people import Person
from tests.support.positions import BLUE_WINS, DRAWN, EMPTY, RED_WINS, positions
from tests.support.sheets import as_xlsx

ROOT = Path(firstplay.__file__).parent.parent
BY_HAND = """
firstplay_design: 2
title: Puzzles
pool_size: 10
blocks:
  - key: puzzles
    task: positions
    bonus: 0.10
    positions:
      - {game: 3x3 3, moves: [0, 3, 1, 4], choices: [2, 5]}
      - {game: "3x3, 3", moves: "4"}
"""


@pytest.fixture
def browser(client, researcher):
    client.force_login(researcher)
    return client


def listed_in(study):
    return settings_of(study.blocks.get(task="positions")).positions


def test_the_task_uses_the_public_interface_alone():
    public = {module.__name__: module.__all__ for module in (firstplay.tasks, games, modeling)}
    ours = ("firstplay", "analysis", "experiments", "modeling", "games", "groundwork")
    for file in (ROOT / "experiments/tasks/positions").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                assert not any(alias.name.startswith(ours) for alias in node.names), file
            elif isinstance(node, ast.ImportFrom) and node.module.startswith(ours):
                is_public = {alias.name for alias in node.names} <= {*public.get(node.module, ())}
                assert is_public or node.module.startswith("experiments.tasks.positions"), file
    script = (ROOT / "static/screens/positions.js").read_text()
    assert re.findall(r'from "(.*)"', script) == ["../firstplay.js"]


def test_a_design_waits_for_its_proofs_and_survives_export_and_cloning(researcher, tmp_path):
    study = study_from(BY_HAND)
    assert (study.kind, listed_in(study)) == ("positions", [BLUE_WINS, DRAWN | {"choices": ""}])
    with pytest.raises(Refused, match=r"“puzzles”: The solver has yet to try 2 .* Wait"):
        open_study(study)
    (tmp_path / "design.yaml").write_text(write_design(study))
    call_command("import_design", tmp_path / "design.yaml", "--open")
    imported = Study.objects.get(status="open")
    assert (
        listed_in(imported) == listed_in(clone_study(study, owner=researcher)) == listed_in(study)
    )
    block = imported.blocks.get()
    forecasts = Positions(block).forecasts(Positions(block).positions())
    assert all(forecast.probabilities and forecast.payoff is not None for forecast in forecasts)


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ({"moves": "0 0"}, "Move 2: cell 0 is already taken"),
        ({"moves": "0 3 1 4 2"}, "The game is over"),
        ({"game": "infxinf, 5"}, "No screen can show all of an infinite board"),
        ({"game": ""}, "It names no game"),
        ({"choices": "2"}, "The choices must be two different cells"),
        ({"choices": "2 4"}, "The choice 4 is not a legal move"),
        ({"move": "1"}, "The name 'move' is unknown. Did you mean 'moves'"),
    ],
)
def test_a_bad_position_is_refused_with_its_block_and_place(make_blocks, row, reason):
    with pytest.raises(InputError, match=f"block 'puzzles': positions, item 2: {reason}"):
        make_blocks(positions(DRAWN, BLUE_WINS | row))


@pytest.mark.parametrize(
    ("block", "sentence", "stops_it"),
    [
        (positions() | {"positions": []}, "It has no positions", True),
        (positions(DRAWN, {"game": GAME}, response="choice"), "have none: position 2", True),
        (positions(think_seconds=9, think_limit_seconds=8), "fewer than the least", True),
        (positions(DRAWN, EMPTY, feedback=True), "equally right in: position 2", False),
        (positions(DRAWN, EMPTY, response="ahead", bonus=1), "bonus: positions 1, 2", False),
        (positions(DRAWN, DRAWN), "repeat an earlier position: position 2", False),
        (positions(BLUE_WINS, RED_WINS, bonus=11), "can earn 22.00, which is over the cap", False),
    ],
)
def test_the_check_before_launch_names_the_positions(make_blocks, block, sentence, stops_it):
    study = make_blocks(block, opened=False)
    assert sentence in " ".join(missing_for_launch(study))
    assert bool(problems_of(study)) == stops_it


def test_only_an_arm_with_a_bonus_needs_proofs_and_more_time_finds_them(
    make_blocks, run_jobs, monkeypatch, exported
):
    factors = {"pay": {"flat": {}, "paid": {"puzzles": {"bonus": 1}}}}
    with monkeypatch.context() as patch:
        patch.setattr(solver, "solve", lambda *_, **__: solver.Solution(None, "", 5))
        study = make_blocks(positions(), factors=factors, people=1, opened=False)
    [problem] = problems_of(study)
    assert re.search("With pay “paid”: .* could not prove in 5 s for: position 1", problem)
    assert list(exported(study, "position_moves").value.isna()) == [False] + [True] * 4
    with editing(study):
        Positions(study.blocks.get()).change_settings(proof_seconds=6)
    run_jobs()
    open_study(study)
    for _ in range(2):
        Person(study).join().submit(cells=[2])
    assert sorted(exported(study, "position_answers").bonus) == [0, 1]


def test_another_agent_renews_the_models_figures(make_blocks, run_jobs, exported):
    study = make_blocks(positions())
    Study.objects.update(agent="random")
    queue_predictions(study)
    assert exported(study, "position_moves").model_probability.isna().all()
    run_jobs()
    assert list(exported(study, "position_moves").model_probability) == [0.2] * 5


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", b'Puzzles\nMoves;Note;Game\n"0,3,1,4,8";easy;3x3, 3\n'),
        ("a.xlsx", as_xlsx([["game", "moves"], [GAME, "0 3 1 4 8"]])),
    ],
    ids=["csv", "xlsx"],
)
def test_positions_are_typed_and_uploaded(make_blocks, browser, name, content):
    study = make_blocks(positions(), opened=False)
    url = block_url(study, "puzzles")
    form = form_at(browser, url)
    assert form["positions"] == "3x3, 3 | 0 3 1 4 | 2 5"
    form["positions"] += "\r\n\r\n3x3 3 | 4 | [0, 1]"
    browser.post(url, form | {"positions-sheet": SimpleUploadedFile(name, content)})
    assert listed_in(study) == [BLUE_WINS, DRAWN, RED_WINS | {"choices": ""}]
    assert browser.get(url).text.count("Red to move") == 2


def test_every_bad_row_is_named_and_nothing_changes(make_blocks, browser):
    study = make_blocks(positions(), opened=False)
    url = block_url(study, "puzzles")
    sheet = SimpleUploadedFile("a.csv", b"game,moves\n3x3 3,4\n3x3 3,9\n")
    changes = {"positions": "3x3, 3 | 4 4", "positions-sheet": sheet}
    page = browser.post(url, form_at(browser, url) | changes).text
    assert "Line 1: Move 2: cell 4 is already taken." in page
    assert "a.csv, row 3: Move 1: cell 9 is off the board" in page
    too_many = {"positions": "3x3, 3\n" * 201}
    assert "at most 200, not 201" in browser.post(url, form_at(browser, url) | too_many).text
    assert listed_in(study) == [BLUE_WINS]


def test_test_answers_go_when_their_positions_change(make_blocks, run_jobs):
    study = make_blocks(positions(), opened=False)
    queue_participants(study, 1)
    run_jobs()
    for rows, people in (([BLUE_WINS, DRAWN], 1), ([DRAWN], 0)):
        with editing(study):
            Positions(study.blocks.get()).change_settings(positions=rows)
        assert study.participants.count() == people


def test_the_explorer_adds_a_position_once_and_only_to_ones_own_study(
    make_blocks, browser, colleague
):
    study = make_blocks(positions(), opened=False)
    sent = {"block": study.blocks.get().pk, **DRAWN}
    assert "position 2" in browser.post("/admin/explorer/add/", sent).json()["done"]
    assert "already" in browser.post("/admin/explorer/add/", sent).json()["problem"]
    browser.force_login(colleague)
    assert "not yours" in browser.post("/admin/explorer/add/", sent | EMPTY).json()["problem"]
    assert listed_in(study) == [BLUE_WINS, DRAWN]


def test_positions_are_sampled_from_recorded_matches_by_a_seed(
    make_blocks, browser, colleague, run_jobs
):
    source = make_blocks(playing(ask="nothing", instructions=False), slug="source")
    queue_participants(source, 4, "random")
    run_jobs()
    matches = [pair.matches.get().cells for pair in source.blocks.get().pairs.all()]

    def sample(**changes):
        study = make_blocks(positions(response="choice"), opened=False)
        sent = {"source": source.pk, "block": study.blocks.get().pk, "count": 2, "seed": 1}
        sent |= {"fewest_pieces": 3, "most_pieces": 4}
        return browser.post("/admin/explorer/sample/", sent | changes).text, listed_in(study)[1:]

    _, rows = sample()
    assert (len(rows), sample()[1]) == (2, rows)
    for row in rows:
        with_the_move_played = [int(cell) for cell in f"{row['moves']} {row['choices']}".split()][
            :-1
        ]
        assert len(with_the_move_played) in (4, 5)
        assert any(cells[: len(with_the_move_played)] == with_the_move_played for cells in matches)
    for changes, refusal in (({"count": 3}, "2 of the 3"), ({"people_only": "on"}, "0 of the 2")):
        page, rows = sample(**changes)
        assert (refusal in page, rows) == (True, [])
    Study.objects.filter(pk=source.pk).update(owner=colleague)
    assert sample()[1] == []
