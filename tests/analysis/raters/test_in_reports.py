"""A rater beside the agents, by the command, the form and a notebook."""

import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from analysis.export.folder import write_export
from analysis.models import Report
from analysis.raters.stored import Sample, delete_rater, store_raters
from experiments.models import Judgement
from tests.support.blocks import main_block
from tests.support.docs import blocks
from tests.support.forms import form_at

GAMES = ["3x3, 3", "3x3, 2", "3x4, 3", "4x4, 3", "2x5, 3"]
WINS = [50, 95, 70, 80, 55]
PAGE = "/admin/studies/pilot/reports/"


@pytest.fixture
def study(make_study):
    study = make_study(codes=GAMES[1:], pool_size=10)
    games = {game.code: game for game in study.all_games}
    for shift in (-2, 0, 2):
        person = study.participants.create(pseudonym=f"p{shift}", kind="human", condition="outcome")
        for code, win in zip(GAMES, WINS, strict=True):
            trial = person.trials.create(
                block=main_block(study), game=games[code], condition="outcome"
            )
            Judgement.objects.create(trial=trial, win=win + shift, draw=0)
    return study


@pytest.fixture
def rater(researcher):
    """It predicts people's means exactly."""
    samples = [Sample(game, payoff=win / 50 - 1) for game, win in zip(GAMES, WINS, strict=True)]
    return store_raters({"my-model": samples}, owner=researcher)[0]


@pytest.mark.once
def test_the_command_sets_it_beside_the_agents_and_counts_no_more_people(study, rater, tmp_path):
    arguments = ["analyze", "pilot", "--agent", "no-block", "--out", tmp_path]
    with pytest.raises(CommandError, match="no rater 'yours'"):
        call_command(*arguments, "--rater", "yours")
    call_command(*arguments, "--rater", "My-Model", "--rater", "my-model")
    results = pd.read_csv(tmp_path / "results.csv").set_index(["analysis", "agent", "measure"])
    values = dict(results.value)
    assert values["payoff", "my-model", "r2_plain"] == pytest.approx(1)
    assert values["payoff", "all", "judgements"] == 15
    assert "my-model (outside model)" in (tmp_path / "report.html").read_text()


@pytest.mark.once
def test_the_manuals_notebook_takes_a_download(
    study, rater, paymaster, tmp_path, monkeypatch, capsys
):
    download = paymaster.get(f"{rater.get_absolute_url()}?csv")
    assert "rater-my-model.csv" in download["Content-Disposition"]
    (tmp_path / "rater-my-model.csv").write_bytes(download.getvalue())
    write_export(study, tmp_path / "ratings")
    monkeypatch.chdir(tmp_path)
    exec(blocks("raters.md", "python")[0])
    assert float(capsys.readouterr().out) == pytest.approx(1)


def test_the_form_takes_only_raters_that_one_may_see(study, rater, paymaster, colleague, run_jobs):
    (theirs,) = store_raters({"secret": []}, owner=colleague)
    assert "secret" not in paymaster.get(PAGE).text
    form = form_at(paymaster, PAGE)
    paymaster.post(PAGE, form | {"raters": [theirs.pk]})
    assert not Report.objects.exists()
    paymaster.post(PAGE, form | {"raters": [rater.pk]})
    report = Report.objects.get()
    assert report.options["raters"] == ["my-model"]

    delete_rater(rater)
    run_jobs()
    assert "There is no rater 'my-model'" in report.jobs.get().error
    assert "secret" not in paymaster.get(PAGE).text
