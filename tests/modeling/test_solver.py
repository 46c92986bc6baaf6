import io
import json
import re
from random import Random

import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from games import CATALOGUE, Directions, Player, Position, Rules, format_code, parse_code
from games.catalogue import papers_values
from groundwork.jobs.models import Job
from modeling import solve
from modeling.models import Proof
from tests.modeling.oracle import minimax
from tests.support.docs import page


def generated(rng, rows, cols, most_k):
    first, second = (
        Player(rng.randint(2, most_k), rng.choice(list(Directions)), rng.random() < 0.3)
        for _ in range(2)
    )
    return Rules(rows, cols, first, rng.choice([first, second]), rng.random() < 0.4)


@pytest.mark.slow
def test_it_agrees_with_minimax_on_generated_games():
    rng = Random(0)
    seen = set()
    sizes = [(rows, cols) for rows in range(1, 13) for cols in range(1, 13) if rows * cols <= 12]
    small = [size for size in sizes if size[0] * size[1] <= 9]
    for size in [*sizes, *small * 8, *[(3, 3)] * 100]:
        rules = generated(rng, *size, 3 if size[0] * size[1] > 9 else 4)
        found = solve(rules)
        assert found.value == minimax(Position.start(rules)), format_code(rules)
        seen.add((rules.misere, found.value))
    assert len(seen) == 6


@pytest.mark.slow
def test_and_late_in_larger_games_where_its_shortcuts_bite():
    rng = Random(1)
    methods = set()
    for _ in range(500):
        position = Position.start(generated(rng, rng.randint(4, 6), rng.randint(4, 6), 5))
        while position and len(position.legal_moves) > 8:
            later = [
                child for cell in position.legal_moves if not (child := position.play(cell)).outcome
            ]
            position = rng.choice(later) if later else None
        if position:
            found = solve(position)
            assert found.value == minimax(position), (format_code(position.rules), position.moves)
            methods.update(found.method.split(" and "))
    assert len(methods) == 4


@pytest.mark.slow
def test_it_proves_most_of_the_catalogue_and_the_docs_list_what_the_paper_gets_wrong():
    values = {code: solve(parse_code(code), seconds=0.25).value for code in CATALOGUE}
    assert sum(value is not None for value in values.values()) >= 85
    paper = papers_values()
    values["10x10, 4 (P2 2p)"] = solve(parse_code("10x10, 4 (P2 2p)")).value  # on any machine
    wrong = {code for code, value in paper.items() if values[code] not in (None, value)}
    listed = page("solver.md").partition("## Against the paper")[2]
    assert wrong == set(re.findall(r"^\| `(.*?)`", listed, re.M))


def table(*arguments):
    out = io.StringIO()
    call_command("solve", *arguments, "--csv", stdout=out)
    return pd.read_csv(io.StringIO(out.getvalue()), dtype=str, keep_default_na=False)


def test_the_command_stores_its_answers_and_tries_again_only_with_more_time(db):
    codes = ["3x3, 3", "4 x 4 3", "infxinf, 3", "3x3, 3 (P2 K2)", "10x10, 5"]
    rows = table(*codes, "--seconds", "0.2")
    assert list(rows.columns) == ["game", "value", "method", "seconds"]
    assert list(rows.value) == ["0", "1", "1", "-1", ""]
    assert rows.method[2] == "proof-number search (on the 12x12 stand-in)"
    assert table(*codes, "--seconds", "0.2").equals(rows)
    assert (Job.objects.count(), Proof.objects.count()) == (1, 5)
    more = table(*codes, "--seconds", str(float(rows.seconds[4]) + 0.1))
    assert (more[:4].equals(rows[:4]), float(more.seconds[4]) > float(rows.seconds[4])) == (
        True,
    ) * 2


def test_a_file_of_positions_gets_a_line_each(db, tmp_path):
    file = tmp_path / "positions.jsonl"
    file.write_text(
        '{"game": "3x3, 3", "moves": [4, 1], "note": "x"}\r\n\n{"game": "4 x 6 4 g"}\n'
        '{"game": "1x3, 2 L", "moves": [0, 2, 1]}\n{"game": "10x10, 5"}'
    )
    out = io.StringIO()
    call_command("solve", file=str(file), seconds=0.5, stdout=out)
    lines = [json.loads(line) for line in out.getvalue().splitlines()]
    assert [line["value"] for line in lines] == [1, -1, -1, None]
    assert (lines[0]["moves"], lines[1]["game"]) == ([4, 1], "4x6, 4 G")
    file.write_text('{"game": "3x3, 3"}\n{"game": "3x3, 3 G", "moves": [0]}')
    with pytest.raises(CommandError, match="line 2: Move 1: cell 0 has an empty cell below it"):
        call_command("solve", file=str(file), stdout=out)
    assert len(out.getvalue().splitlines()) == 4
    with pytest.raises(CommandError, match="takes only --seconds"):
        call_command("solve", "3x3, 3", file=str(file))


def test_an_older_solvers_values_stay_and_what_it_left_open_is_tried_again(db):
    Proof.objects.create(game="4x4, 4", solver_version=1, value=0, method="of old", seconds=1)
    Proof.objects.create(game="3x3, 3", solver_version=1, seconds=600)
    rows = table("4x4, 4", "3x3, 3", "--seconds", "1")
    assert (list(rows.value), rows.method[0]) == (["0", "0"], "of old")


def test_the_papers_rule_is_labelled_and_never_stored_as_a_proof(db):
    rows = table("3x3, 2", "1x5, 3", "--estimate")
    assert (list(rows.value), set(rows.method)) == (["1", "0"], {"estimate from 50 games of MCTS"})
    assert not Proof.objects.exists()
