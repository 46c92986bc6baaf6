"""People's own moves against a model, in the analyses, in fit_agent and in Results."""

import pandas as pd
import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analysis.report import learning
from experiments.models import Participant
from experiments.tasks.play import simulated
from experiments.tasks.play.models import Pair
from experiments.tasks.play.predictions import queue_matches
from tests.support.designs import playing
from tests.support.figures import draw_only
from tests.support.mixed import simulate

RESULTS = "/admin/studies/mixed/results/"


def test_a_ladder_study_from_play_to_its_report(
    make_blocks, run_jobs, paymaster, exported, tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr(simulated, "_TIME_OUT", 0.2)
    ladder = {"opponents": "model", "opponent_agent": ["random", "intuitive"]}
    block = playing(rounds=2, practice_rounds=1, move_limit_seconds=5, **ladder)
    study = make_blocks(block, factors={"pace": {"fast": {}, "slow": {}}})

    def queries():
        with CaptureQueriesContext(connection) as made:
            assert "pools the 2 arms" in paymaster.get(RESULTS).text
        return len(made)

    simulate(study, 1, run_jobs)
    queries()  # the first request fills caches
    for_one = queries()
    simulate(study, 3, run_jobs)
    assert queries() == for_one

    queue_matches(study)
    run_jobs()
    moves = exported(study, "moves")
    own = moves[moves.participant.notna() & ~moves.practice]
    chosen = own[~own.timed_out]
    assert 0 < len(chosen) < len(own)

    page = paymaster.get(RESULTS)
    (table,) = page.context["play_tables"]
    assert table.against_a_model
    assert (table.total.people, table.total.matches, table.total.moves) == (4, 8, len(chosen))
    assert table.total.probability == pytest.approx(100 * chosen.model_probability.mean())
    assert table.total.chance == pytest.approx(100 * (1 / chosen.empty_cells).mean())
    assert [list(rows) for rows in table.groups] == [["fast", "slow"], ["Round 2", "Round 3"]]
    assert "made after <strong>matches against a model" in page.text
    (game,) = page.context["games"]
    assert game.counts["payoff"] == 4
    assert game.means["payoff"] == pytest.approx(exported(study, "judgements").payoff.mean())

    draw_only(monkeypatch, learning)
    call_command("analyze", "mixed", "--agent", "random", "--out", tmp_path / "report")
    results = pd.read_csv(tmp_path / "report/results.csv")
    values = results.set_index(["analysis", "agent", "measure"]).value
    assert values["moves_against_model", "all", "moves"] == len(chosen)
    assert values["learning_against_model", "simulated", "rung_round_2"] == pytest.approx(1)
    assert not {"moves", "learning"} & set(results.analysis)
    assert "Arm fast. Means by round." in (tmp_path / "report/report.html").read_text()
    figure = tmp_path / "report/figures/learning_against_model-rounds.svg"
    assert "Simulated participants" in figure.read_text()

    call_command("fit_agent", "mixed", "--simulated")
    printed = " ".join(capsys.readouterr().out.split())
    assert f"from {len(chosen)} moves of simulated participants against a model" in printed
    with pytest.raises(CommandError, match="no moves against each other"):
        call_command("fit_agent", "mixed", "--simulated", "--against", "people")


def test_the_two_kinds_of_play_are_mixed_only_on_request(
    make_blocks, run_jobs, paymaster, exported, capsys
):
    study = make_blocks(playing(ask="nothing", rounds=3))  # one match may end with no move
    simulate(study, 3, run_jobs)  # the third meets the model
    Participant.objects.update(kind="human")
    Pair.objects.update(kind="human")
    counts = exported(study, "moves").groupby("played_by").participant.count()
    between, against = counts["human-human"], counts["human-model"]

    def fit(*flags):
        call_command("fit_agent", "mixed", *flags)
        return " ".join("".join(capsys.readouterr()).split())

    printed = fit()
    assert f"from {between} moves of people in 1 games" in printed
    assert f"Moves against a model are left out: {against}." in printed
    assert f"from {against} moves of people against a model" in fit("--against", "model")
    printed = fit("--against", "both")
    assert f"from {between + against} moves" in printed
    assert f"each other: {between}. Moves against a model: {against}." in printed

    tables = paymaster.get(RESULTS).context["play_tables"]
    assert [table.total.moves for table in tables] == [between, against]
