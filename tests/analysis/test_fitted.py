from dataclasses import replace

import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from analysis.report.making import Options, read_studies
from analysis.report.predictions import StoredPredictions
from analysis.statistics import analyse
from games import Position, parse_code
from modeling import HeldOutGamer
from modeling.models import Distribution, Fit
from modeling.statistics.fitted import cross_fit
from tests.support.figures import draw_only

GAMES = ["3x4, 3", "3x3, 3 L", "3x3, 3 HV", "2x5, 3"]


@pytest.mark.once
def test_from_matches_to_an_agent_and_a_held_out_report(
    make_play, make_study, tmp_path, capsys, monkeypatch
):
    study = make_play(sets=[GAMES])
    with pytest.raises(CommandError, match="no moves to fit"):
        call_command("fit_agent", "live")
    call_command("simulate_participants", "live", n=4)
    with pytest.raises(CommandError, match="only simulated participants"):
        call_command("fit_agent", "live")

    draw_only(monkeypatch)
    call_command("analyze", "live", "--agent", "fitted", "--out", tmp_path)
    results = (
        pd.read_csv(tmp_path / "results.csv").set_index(["analysis", "agent", "measure"]).value
    )
    scores = results["fitted", :, "held_out_log_likelihood"]
    assert scores["fitted"] > scores["random"] < scores["intuitive"]
    assert ("payoff", "fitted", "r2") in results
    assert "The chance of a move at random" in (tmp_path / "report.html").read_text()
    assert sorted(pd.read_csv(tmp_path / "figures/fitted-folds.csv").fold) == [1, 2, 3, 4, 5]
    assert not Fit.objects.exists()
    assert set(Distribution.objects.values_list("agent", flat=True)) == {"intuitive"}

    data = read_studies([study], Options())
    fewer = replace(data, moves=data.moves[(data.moves.game != GAMES[0]) | (data.moves.move < 3)])
    views = [
        [
            cross_fit(sample, seed=0).evaluate(Position.start(parse_code(code), [0]))
            for sample in (data, fewer)
        ]
        for code in (GAMES[0], GAMES[2])
    ]
    assert [first == second for first, second in views] == [True, False], (
        "A game's own moves must not count"
    )

    done = analyse(
        replace(data, moves=data.moves[data.moves.game == GAMES[0]], judgements={}),
        StoredPredictions(),
        [HeldOutGamer()],
    )
    assert "needs moves in 5 games, not 1" in done.skipped["fitted"]
    assert "moves" in done.findings

    call_command("fit_agent", "live", "--simulated")
    assert "moves of simulated participants in 5 games" in capsys.readouterr().out
    rating = make_study(agent=str(Fit.objects.get()), codes=GAMES, pool_size=10)
    call_command("simulate_participants", rating.slug, n=1)
    assert set(rating.predictions.values_list("self_play__agent", flat=True)) == {
        str(Fit.objects.get())
    }
