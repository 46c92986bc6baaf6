import io
import json
import re
import socket
import subprocess
from urllib.request import urlopen

import pandas as pd
import pytest
from django.core.management import CommandError, call_command, execute_from_command_line

from games import CATALOGUE
from tests.support.games import REFERENCE
from tests.support.installation import ROOT
from tests.support.services import free_port, wait_until


def call(*arguments):
    out = io.StringIO()
    call_command(*map(str, arguments), stdout=out)
    return out.getvalue()


def test_simulate_prints_only_csv_and_needs_no_database(installation):
    done = installation.run("simulate", "4 × 4 3", "--agent", "Intuitive:w_block=1", "--csv")
    assert (done.stderr, done.stdout.splitlines()) == (
        "",
        [
            "game,agent,n,p1_wins,draws,p2_wins,payoff,mean_length",
            '"4x4, 3",intuitive,400,297,0,103,0.485,6.2125',
        ],
    )
    assert not (installation.home / "firstplay.sqlite3").exists()
    same = installation.run(ROOT / "manage.py", "simulate", "4x4, 3", "--csv", program="python")
    assert same.stdout == done.stdout


def test_simulate_all_and_as_a_table():
    rows = pd.read_csv(io.StringIO(call("simulate", "--all", "--n", 7, "--seed", -1, "--csv")))
    assert list(rows.game) == list(CATALOGUE)
    assert set(rows.p1_wins + rows.draws + rows.p2_wins) == {7}
    assert re.search(r"4x4, 3 +297 +0 +103 +\+0.485 +6.2", call("simulate", "4x4, 3"))


def test_simulate_from_a_position_against_an_opponent_with_its_cost():
    asked = ["--agent", "random", "--opponent", "no-centre", "--moves", "0,3,1,4,8", "--cost"]
    row = pd.read_csv(io.StringIO(call("simulate", "3x3, 3", *asked, "--csv"))).iloc[0]
    assert (row.opponent, row.moves) == ("intuitive:w_centre=0", "0 3 1 4 8")
    assert (row.p2_wins > 390, row.positions_per_game >= 4, row.seconds_per_game > 0) == (True,) * 3
    assert "random against intuitive:w_centre=0" in call("simulate", "3x3, 3", *asked)


def test_predict_with_a_search():
    drawing = call("predict", "3x3, 3", "--moves", "0,3,1", "--agent", "mcts", "--cost")
    assert re.search(r"It plays cell 2.\nIt evaluated [\d,]+ positions", drawing)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_predict_answers_each_line_of_a_file(tmp_path, encoding):
    lines = (REFERENCE / "intuitive-values.jsonl").read_text().splitlines()[:9]
    (tmp_path / "in.jsonl").write_bytes("\r\n\r\n".join(lines).encode(encoding))
    answers = call("predict", "--file", tmp_path / "in.jsonl").splitlines()
    for asked, answer in zip(map(json.loads, lines), map(json.loads, answers), strict=True):
        assert answer["values"] == pytest.approx(asked["values"], abs=1e-9)
        assert sum(answer["probabilities"]) == pytest.approx(1)


def test_predict_takes_whole_numbers_as_r_and_pandas_write_them(tmp_path):
    (tmp_path / "in.jsonl").write_text('{"game": "4x4, 3", "moves": [5.0, "6"]}')
    assert json.loads(call("predict", "--file", tmp_path / "in.jsonl"))["moves"] == [5, 6]


def test_predict_draws_the_board():
    drawing = call("predict", "2x3, 3", "--moves", "1,3", "--agent", "random")
    assert "   0 |  25.0     O  25.0\n   3 |     X  25.0  25.0\n" in drawing


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("{", "Not JSON"),
        ("[" * 100_000, "too deep"),
        ("[1]", 'with a "game"'),
        ('{"game": "3x3, 3", "moves": "4"}', "must be a list"),
        ('{"game": "3x3, 3", "moves": [4, 4]}', "already taken"),
        ('{"game": "1x1, 2", "moves": [0]}', "game is over"),
    ],
    ids=lambda value: value[:20],
)
def test_predict_names_the_bad_line(tmp_path, line, named):
    (tmp_path / "in.jsonl").write_text(f'{{"game": "3x3, 3"}}\n{line}')
    with pytest.raises(CommandError, match=f"in.jsonl, line 2: .*{named}"):
        call("predict", "--file", tmp_path / "in.jsonl")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["simulate", "4x4, 3", "99x9, 3"], "from 1 to 25"),
        (["simulate", "4x4, 3", "--agent", "clever"], "Bad agent"),
        (["simulate", "4x4, 3", "--n", "0"], "from 1 to"),
        (["simulate", "4x4, 3", "--n", "many"], "--n"),
        (["simulate"], "--all"),
        (["predict", "4x4, 3", "--moves", "5,x"], "'x' is not a cell number"),
        (["predict", "4x4, 3", "--moves", "16"], "off the board"),
        (["predict", "--file", "nowhere"], "No such file"),
        (["export", "nothing", "--out", "out"], "no study 'nothing'"),
        (["import_published", "nowhere"], "game_stimuli.json"),
        (["solve", "3x3, 3", "--seconds", "nan"], "above 0"),
        (["worker"], "REDIS_URL"),
    ],
)
def test_bad_input_is_one_line_and_a_failure(transactional_db, capsys, arguments, named):
    with pytest.raises(SystemExit) as ending:
        execute_from_command_line(["firstplay", *arguments])
    printed = capsys.readouterr()
    assert (bool(ending.value.code), printed.out, len(printed.err.splitlines())) == (True, "", 1)
    assert named in printed.err


def test_a_real_process_adds_nothing_to_that_line(migrated):
    done = migrated.run("export", "nothing", "--out", "out", check=False)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert "no study 'nothing'" in done.stderr


def test_check_model_covers_the_catalogue():
    assert "in 121 matches" in call("check_model", "--all", "--n", 1)


def test_serve_has_no_demo_data_and_stops_cleanly(migrated):
    port = free_port()
    server = migrated.start("serve", "--port", port, stdout=subprocess.PIPE, text=True)
    assert server.stdout.readline() == f"Admin: http://127.0.0.1:{port}/admin/\n"
    health = json.load(urlopen(f"http://127.0.0.1:{port}/health/"))
    assert health == {"database": "ok", "broker": "none", "workers": "ok"}
    assert migrated.python("print(Study.objects.count(), User.objects.count())") == "0 0"
    server.terminate()
    wait_until(lambda: server.poll() is not None, seconds=20)
    server.stdout.close()


def test_a_port_in_use_is_named(migrated):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = migrated.run("serve", "--port", taken.getsockname()[1], check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert "Try --port" in done.stderr


def test_no_migration_is_missing(migrated):
    """In its own process, since this one may have loaded the migrations under a test's clock."""
    assert "No changes" in migrated.run("makemigrations", "--check", "--dry-run").stdout
