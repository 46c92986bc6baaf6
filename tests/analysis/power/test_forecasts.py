"""The command and the page."""

import io

import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from analysis.models import Forecast
from analysis.power.jobs import KEPT, queue_forecast
from analysis.power.request import Request
from experiments.design.lifecycle import delete_study
from experiments.models import Participant, Study
from experiments.participation.simulated import queue_participants
from games import parse_code
from modeling import IntuitiveGamer, simulate
from tests.support.blocks import change_settings
from tests.support.designs import playing, questionnaire, rating, watching
from tests.support.outside import RATINGS_HEADER, read_ratings, stored

GAMES = ["3x3, 3", "3x4, 3", "4x4, 3", "4x4, 4", "3x3, 3 L", "3x3, 3 (P2 K2)"]
PACE = {"pace": {"slow": {}, "fast": {"rating": {"scratchpad": False}}}}
CONTRAST = "payoff: pace slow vs fast in rating"
PAGE = "/admin/studies/mixed/power/"


@pytest.fixture(autouse=True)
def _few_matches(monkeypatch):
    monkeypatch.setattr("modeling.statistics.power.model.MATCHES", 20)


def said(*arguments, study="mixed"):
    output = io.StringIO()
    call_command("power", study, "--runs=20", *arguments, stdout=output, stderr=output)
    return " ".join(output.getvalue().split())


def numbers(*arguments):
    output = io.StringIO()
    call_command("power", "mixed", "--runs=20", "--csv", *arguments, stdout=output)
    return pd.read_csv(io.StringIO(output.getvalue())).set_index(["simulated", "people"])


def test_the_plan_gives_the_contrast_and_the_study_its_sizes_and_costs(make_blocks):
    plan = {"contrasts": [CONTRAST]}
    make_blocks(rating(games=GAMES), factors=PACE, people=12, recruiter="prolific", plan=plan)
    table = numbers("--size=0.15")
    contrast = table.loc[CONTRAST]
    assert list(contrast.index) == [6, 12, 24, 48]
    assert list(contrast.least_cost) == pytest.approx([4 * 1.333 * n for n in contrast.index])
    assert list(contrast.value) == pytest.approx([0.15] * 4, abs=0.06)
    assert contrast.chance[6] < 0.3 < 0.6 < contrast.chance[48]
    assert contrast.width.is_monotonic_decreasing
    assert table.loc["payoff"].value.is_monotonic_increasing
    assert not Participant.objects.exists()
    assert not Study.objects.get().frozen_at


def test_an_unplanned_contrast_pays_for_all_the_others(make_blocks):
    make_blocks(rating(games=GAMES[:2]), factors=PACE, opened=False)
    text = said("--people", "11", "--contrast", CONTRAST)
    assert "It is one of 5 contrasts under Holm's correction" in text
    assert "0.5 standard deviations of people's values for one game. No size was given" in text
    assert "With 12 people" in text
    assert "needs 5 games for an interval, and the design has 2. More games would help" in text


def test_play_and_watch_each_have_their_fit_and_bonuses_cost_more(make_blocks):
    blocks = [playing(win_bonus=0.5, rounds=2), watching(), rating(ask="fun")]
    make_blocks(*blocks, opened=False)
    table = numbers("--people", "8", "--fee=10")
    assert list(table.index) == [("moves", 8), ("watchers", 8)]
    assert (table.low > 0).all()
    assert list(table.iloc[0][["least_cost", "most_cost"]]) == pytest.approx([35.2, 44])


def test_what_cannot_be_simulated_is_named_and_the_cost_still_given(make_blocks):
    make_blocks(
        rating(ask="fun"),
        {"task": "positions", "positions": [{"game": "3x3, 3", "moves": [0]}]},
        opened=False,
    )
    text = said("--people", "10")
    assert "People Cost, USD 10 40 " in text
    assert "The funness fit: the model gives no ratings of fun." in text
    assert "only rating, play and watch blocks are simulated" in text
    assert list(numbers("--people", "10").least_cost) == [40]


def test_a_pilot_gives_the_noise_where_it_can(make_blocks, run_jobs):
    pilot = make_blocks(rating(games=GAMES, scratchpad=False), slug="pilot", opened=False)
    study = make_blocks(rating(games=GAMES), playing(opponents="model"), opened=False)
    with pytest.raises(CommandError, match="pilot has no participants"):
        said("--noise-from=pilot")
    queue_participants(pilot, 5, "random")
    run_jobs()
    text = said("--noise-from=pilot", "--people", "10")
    assert "as they did among the simulated participants of pilot" in text
    assert "Fit to moves against a model" in text
    assert "the model's, which is optimistic: pilot cannot serve, since it has no moves." in text
    queue_forecast(study, Request((10,), runs=20), pilot)
    run_jobs()
    assert Forecast.objects.get().results["noise"] == "pilot and the model"


def test_a_contrary_pilot_and_a_huge_size_are_warned_of(make_blocks, researcher):
    payoffs = {game: simulate(parse_code(game), IntuitiveGamer(), n=400).payoff for game in GAMES}
    rows = [
        [f"id-{person}", game, 50 - 40 * payoff + person, 0, ""]
        for game, payoff in payoffs.items()
        for person in range(4)
    ]
    stored(read_ratings([RATINGS_HEADER, *rows], study="contrary"), researcher)
    make_blocks(rating(games=GAMES), factors=PACE, opened=False)
    text = said("--noise-from=contrary", "--people", "10", "--contrast", CONTRAST, "--size=1.5")
    assert "judgements correlate negatively with the Intuitive Gamer" in text
    assert "Check its units" in text


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["--people", "0"], "from 1 to 10,000"),
        (["--people", *"1234567"], "at most 6"),
        (["--people", "10000", "--runs=5000"], "the limit is 50,000,000"),
        (["--agent=intuitive"], "Name the other one"),
        (["--agent=mcts:iterations=100000"], "the limit is 20"),
        (["--size=0.1"], "no contrast"),
        ([f"--contrast={CONTRAST}", "--size=10"], "Judged payoff can differ by 2 at most"),
        (["--size=nan"], "must not be 0"),
        (["--fee=-1"], "from 0 to 100"),
        (["--contrast=payoff: pace"], f"The nearest is “{CONTRAST}”"),
        (["--contrast=think_time_ratio: pace slow vs fast in rating", "--size=-2"], "a ratio"),
    ],
)
def test_a_bad_request_is_refused(make_blocks, arguments, problem):
    make_blocks(rating(games=["25x25, 5"]), questionnaire(), factors=PACE, opened=False)
    with pytest.raises(CommandError, match=problem):
        said(*arguments)


def test_the_page_runs_one_job_and_says_when_the_design_has_changed(
    make_blocks, paymaster, run_jobs
):
    study = make_blocks(rating(games=GAMES), opened=False)
    assert PAGE in paymaster.get(study.get_absolute_url()).text
    assert "no comma inside one" in paymaster.post(PAGE, {"people": "1,000", "runs": 20}).text
    for _ in range(2):
        assert paymaster.post(PAGE, {"people": "10, 20", "runs": 20}).status_code == 302
    assert "Another simulation" in paymaster.post(PAGE, {"people": "30", "runs": 20}).text
    run_jobs()
    assert Forecast.objects.count() == 1
    page = paymaster.get(PAGE).text
    assert page.count("data:image/svg+xml") == 2
    assert "this is optimistic" in page
    assert "The design has changed" not in page
    change_settings(study.blocks.get(), games_per_person=3)
    assert "The design has changed" in paymaster.get(PAGE).text
    delete_study(study)
    assert not Forecast.objects.exists()


def test_a_failure_shows_and_only_the_newest_forecasts_stay(make_blocks, paymaster, run_jobs):
    make_blocks(rating(ask="fun"), opened=False)
    paymaster.post(PAGE, {"people": "10000", "runs": 5000})
    run_jobs()
    assert "Ask for fewer people or fewer runs" in paymaster.get(PAGE).text
    for people in range(1, KEPT + 2):
        paymaster.post(PAGE, {"people": people, "runs": 20})
        run_jobs()
    assert [forecast.options["people"] for forecast in Forecast.objects.all()] == [
        [people] for people in range(KEPT + 1, 1, -1)
    ]


def test_a_pilot_must_be_ones_own_to_use_or_to_read_of(make_blocks, client, colleague, run_jobs):
    pilot = make_blocks(rating(), slug="secret", opened=False)
    queue_participants(pilot, 1)
    run_jobs()
    study = make_blocks(rating(), opened=False)
    study.members.add(colleague)
    study.forecasts.create(pilot=pilot, options={"people": []}, results={"notes": ["Of secret"]})
    client.force_login(colleague)
    page = client.post(PAGE, {"pilot": pilot.pk, "runs": 20}).text
    assert "Select a valid choice" in page
    assert "secret" not in page
