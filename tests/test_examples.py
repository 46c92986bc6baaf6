"""Each example design opens, fills with simulated participants, and answers its question."""

from contextlib import chdir

import frictionless
import pandas as pd
import pytest
from django.core.management import call_command

from experiments.design.examples import EXAMPLES, import_example
from experiments.design.files import write_design
from experiments.design.launch import missing_for_launch
from experiments.design.lifecycle import open_study
from experiments.models import Study
from games import Position, parse_code
from games.catalogue import CATALOGUE
from tests.support.blocks import study_from

# By example: enough people, and rows of results.csv that answer its question.
ANSWERS = {
    "german": (1, {("payoff", "r2")}),
    "learning": (4, {("contrasts", "payoff: after vs before"), ("learning_against_model", None)}),
    "time-pressure": (
        8,
        {
            ("contrasts", "payoff: time 10s vs 60s in rating"),
            ("contrasts", "payoff: board none vs scratchpad in rating"),
            ("contrasts", "distance: time 10s vs 60s in rating"),
            ("contrasts", "planned_contrasts"),
        },
    ),
    "think-play-watch": (
        6,
        {("contrasts", "payoff: play vs think"), ("contrasts", "payoff: watch vs think")},
    ),
    "puzzles": (3, {("positions", "right")}),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_made_under_new_study_and_survives_its_file(client, researcher, name):
    client.force_login(researcher)
    url = f"/admin/new-study/examples/{name}/"
    assert url in client.get("/admin/new-study/").text
    assert "Cannot run" not in client.post(url, follow=True).text
    study = Study.objects.get(slug=name, owner=researcher, kind=EXAMPLES[name].kind)
    assert "consent form is still the sample" in " ".join(missing_for_launch(study))
    written = write_design(study)
    assert write_design(study_from(written)) == written.replace(name, f"{name}-2", 1)


def test_the_german_example_has_the_papers_games(researcher):
    study = import_example("german", owner=researcher)
    assert {game.code for game in study.all_games} == set(CATALOGUE)


def check_that_one_move_wins_each_puzzle_and_none_at_once(folder):
    moves = pd.read_csv(folder / "position_moves.csv")
    winning = moves[moves.value == 1]
    assert list(winning.position) == list(range(1, 9))
    for row in winning.itertuples():
        played = [*map(int, row.moves.split()), row.cell]
        assert not Position.start(parse_code(row.game), played).outcome


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_runs_from_its_file_to_a_report(researcher, run_jobs, tmp_path, name):
    people, answers = ANSWERS[name]
    study = import_example(name, owner=researcher)
    Study.objects.filter(pk=study.pk).update(pool_size=10)
    run_jobs()
    open_study(study)
    call_command("simulate_participants", name, n=people)
    call_command("export", name, out=tmp_path / "export")
    with chdir(tmp_path / "export"):
        assert frictionless.validate("datapackage.json").flatten(["type", "note"]) == []
        assert list(pd.read_csv("participants.csv").status) == ["completed"] * people
    if name == "puzzles":
        check_that_one_move_wins_each_puzzle_and_none_at_once(tmp_path / "export")
    call_command("analyze", name, "--agent", "random", "--out", tmp_path / "report")
    results = pd.read_csv(tmp_path / "report/results.csv")
    found = {*zip(results.analysis, results.measure, strict=True)}
    assert answers <= found | {(analysis, None) for analysis in results.analysis}
