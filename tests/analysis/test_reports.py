import io
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from django.contrib.auth.models import Group, User
from django.core.management import CommandError, call_command

from analysis.models import Report
from experiments.participation.simulated import queue_participants
from games import CATALOGUE, parse_code
from groundwork.jobs.models import Job
from tests.support.forms import form_at
from tests.support.people import Person
from tests.support.players import begin, pair_up

QUICK = "expert:iterations=10"


@pytest.fixture
def admin(client, researcher):
    client.force_login(researcher)
    return client


@pytest.fixture
def analyze(tmp_path):
    """The report's words, and its results."""

    def run(*arguments):
        call_command("analyze", *arguments, "--agent", QUICK, "--out", tmp_path / "report")
        page = (tmp_path / "report/report.html").read_text()
        words = re.sub(r"<style.*?</style>|<[^>]*>", " ", page, flags=re.S)
        assert not re.search(r"\b(nan|NaN|inf|None(?![.:]))\b", words)
        results = pd.read_csv(tmp_path / "report/results.csv")
        assert list(results.columns) == ["analysis", "agent", "measure", "value", "low", "high"]
        assert np.isfinite(results.value.astype(float)).all()
        return " ".join(words.split()), results

    return run


def rate(study, answer):
    person = Person(study).join()
    while (step := person.step)["name"] != "survey":
        game = step["name"] == "rate" and person.row.trials.get(number=step["trial"]).game.code
        person.submit(**answer(game) if game else {})
    return person


@pytest.mark.slow
@pytest.mark.once
def test_a_report_on_every_kind_of_study(
    transactional_db, make_study, make_play, make_watch, analyze, tmp_path
):
    small = [code for code in CATALOGUE if 15 < parse_code(code).cells <= 16]
    make_study("both", codes=small, games_per_person=len(small), create_game=False, pool_size=10)
    make_play(sets=[small[:3]])
    make_watch(sets=[["5x5, 4"]], matches_per_game=1)
    for slug in ("pilot", "live", "watch"):
        call_command("simulate_participants", slug, n=4)
    words, results = analyze("pilot", "live", "watch")
    assert words.index("These are not people") < words.index("Firstplay report")
    assert "people" not in set(results.agent)
    assert set(results.analysis) >= {
        *("payoff", "payoff_after_play", "lesions", "simulations", "optimal", "real_play"),
        *("funness", "moves", "admixture", "watchers", "watcher_admixture", "cost"),
    }
    figures = tmp_path / "report/figures"
    drawn = {path.stem for path in figures.glob("*.svg")}
    assert (
        drawn
        == {path.stem for path in figures.glob("*.pdf")}
        < {p.stem for p in figures.glob("*.csv")}
    )
    assert (tmp_path / "report/report.html").read_text().count('<img src="data:') == len(drawn) > 14

    (figures / "my-notes.txt").write_text("mine")
    jobs, again = Job.objects.count(), analyze("watch")[1]
    assert Job.objects.count() == jobs
    assert (
        again[again.analysis == "watchers"].to_numpy().tolist()[0]
        == (results[results.analysis == "watchers"].to_numpy().tolist()[0])
    )
    assert (list(figures.glob("moves*")), (figures / "my-notes.txt").exists()) == ([], True)


@pytest.mark.parametrize(
    ("codes", "people", "varied", "named"),
    [
        (["4x4, 3"], 0, False, "Nobody has judged"),
        ([], 3, True, "outcome judgements of 3 games, and has 1"),
        (["4x4, 3", "3x3, 2"], 3, False, "same mean judgement"),
        (["4x4, 3", "3x3, 2"], 1, True, "cannot be estimated, .* Split-half"),
        (["4x4, 3", "3x3, 2"], 3, True, "whose judgements vary"),
    ],
)
@pytest.mark.slow
def test_a_pilot_gets_a_report_that_says_what_it_lacks(
    make_study, analyze, codes, people, varied, named
):
    study = make_study(codes=codes, create_game=False)
    for _ in range(people):
        rate(study, lambda game: {"win": 50 + varied * 10 * sum(map(ord, game)) % 50, "draw": 0})
    words, _ = analyze("pilot")
    assert re.search(named, words)
    assert "It needs fun judgements of 8 games, and has 0" in words


@pytest.mark.slow
@pytest.mark.once
def test_one_short_match_and_one_watcher(transactional_db, make_play, make_watch, analyze):
    match, first, _ = begin(pair_up(make_play()))
    first.act("move", match=match.pk, number=1, cell=0)
    Person(make_watch()).join().go_to("suggest").submit()
    words, results = analyze("live", "watch")
    assert "It needs a game with 5 moves" in words
    assert {"moves", "watchers"} <= set(results.analysis)


@pytest.mark.slow
@pytest.mark.once
def test_simulated_participants_count_only_if_alone_or_asked_for(make_study, run_jobs, analyze):
    study = make_study(codes=["4x4, 3", "3x3, 2"], create_game=False)
    queue_participants(study, 2)
    run_jobs()
    rate(study, lambda game: {})
    assert "with 1 human participant" in analyze("pilot")[0]
    words = analyze("pilot", "--simulated")[0]
    assert "not people" in words[:100]
    assert "with 2 simulated participants" in words


def test_people_are_never_pooled_with_simulated_participants(admin, make_study, run_jobs, analyze):
    study = make_study(codes=[], create_game=False)
    rehearsal = make_study(slug="rehearsal", codes=[], create_game=False)
    url = f"{study.get_absolute_url()}reports/"
    form = {"seed": 1, "outliers": "sliders", "others": rehearsal.pk}
    queue_participants(rehearsal, 1)
    run_jobs()
    admin.post(url, form)  # in time, since nobody has come yet
    rate(study, lambda game: {})
    run_jobs()
    refusal = "There are people in pilot, but only simulated participants in rehearsal."
    assert refusal in Job.objects.get(kind="report").error
    assert refusal in admin.post(url, form).text
    assert Report.objects.count() == 1
    with pytest.raises(CommandError, match=refusal):
        analyze("pilot", "rehearsal")


def test_flags_are_shown_exported_overridden_and_applied(admin, make_study, exported, analyze):
    study = make_study(codes=[], create_game=False)
    people = [rate(study, lambda _, win=win: {"win": win}).row for win in (0, *range(60, 70))]
    url, note = f"{study.get_absolute_url()}exclusions/", "=1+1 <script>"

    def excluded():
        return dict(exported(study, "judgements").set_index("participant").excluded.dropna())

    assert excluded() == {people[0].pseudonym: "outlier"}
    assert "farthest from the others" in admin.get(url).text
    for person, verdict in ((people[0], "keep"), (people[1], "exclude")):
        admin.post(url, {"participant": person.pseudonym, "verdict": verdict, "note": note})
    assert excluded() == {people[1].pseudonym: "researcher"}
    flags = exported(study, "exclusions")
    assert list(zip(flags.reason, flags.applied, flags.note, strict=True)) == [
        ("researcher", True, f"'{note}"),
        ("outlier", False, f"'{note}"),
    ]
    words = analyze("pilot")[0]
    assert "1 participant: excluded by a researcher" in words
    assert "&lt;script&gt;" in words
    assert "&lt;script&gt;" in admin.get(url).text
    assert (
        "nobody of that name"
        in admin.post(url, {"participant": "x", "verdict": "keep", "note": "n"}).text
    )
    undo = {"participant": people[0].pseudonym, "verdict": "undo", "note": "n"}
    admin.post(url, form_at(admin, url) | undo)
    assert len(excluded()) == 2


def test_admin_runs_a_report_as_a_job_for_those_who_may_see_all_of_it(
    admin, make_study, run_jobs, clock
):
    study = make_study(codes=["4x4, 3"], create_game=False)
    other = make_study(slug="other", codes=CATALOGUE)
    rate(study, lambda game: {})
    url = f"{study.get_absolute_url()}reports/"
    form = {"seed": 1, "outliers": "sliders", "others": other.pk}
    Job.objects.all().delete()
    assert "minutes of one core" in admin.post(url, form | {"agents": "mcts"}).text
    assert "Bad agent" in admin.post(url, form | {"agents": "clever"}).text
    assert not Report.objects.exists()
    for _ in range(2):
        admin.post(url, form)
    run_jobs()
    assert "Report on pilot" in admin.get(url).text
    clock.advance(5)
    run_jobs()
    report = f"{url}{Report.objects.get().pk}/report"
    assert "The cost of thinking" in admin.get(f"{report}.html").text
    archive = zipfile.ZipFile(io.BytesIO(admin.get(f"{report}.zip").content))
    assert "results.csv" in archive.namelist()

    member = User.objects.create_user("second", is_staff=True)
    member.groups.add(Group.objects.get(name="Researchers"))
    study.members.add(member)
    admin.force_login(member)
    assert {admin.get(f"{report}.{kind}").status_code for kind in ("html", "zip")} == {404}
    assert "Select a valid choice" in admin.post(url, form).text


@pytest.mark.parametrize(
    ("extra", "named"), [(["--seed", "-1"], "seed must"), (["--agent", "x"], "Bad agent")]
)
def test_bad_options_are_named(study, analyze, extra, named):
    with pytest.raises(CommandError, match=named):
        analyze("pilot", *extra)
