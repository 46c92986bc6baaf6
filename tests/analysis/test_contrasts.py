"""Contrasts between arms and blocks, in made-up exports and in a whole study."""

import re

import pandas as pd
import pytest
from django.core.management import call_command
from django.db.models import F

from experiments.models import Decision, Judgement
from modeling.statistics.contrasts import has_contrasts
from modeling.statistics.findings import CannotEstimate
from tests.support.blocks import study_from
from tests.support.made_up import GAMES, Export, ratings, reported


def test_crossed_factors_give_their_effects_and_their_interaction(tmp_path):
    arms = [
        {"arm": f"{pace}/{board}", "factor_pace": pace, "factor_board": board}
        for pace in ("60", "10")
        for board in ("pad", "none")
    ]
    changes = {"pace": {"60": {}, "10": {"main": {}}}, "board": {"pad": {}, "none": {"main": {}}}}
    export = Export(tmp_path, ratings("warm_up", "main"), arms * 10, changes)
    for person in export.people:
        hurried = person["factor_pace"] == "10"
        effect = (20 if person["factor_board"] == "pad" else -20) * hurried
        export.judge("warm_up", person, 50)
        export.judge("main", person, 50 + effect, think_ms=(10_000 if hurried else 50_000) + effect)
    found = export.contrasts()
    interaction = "pace 10 vs 60 × board none vs pad in main"
    assert reported(found) == [
        "board none vs pad in main",
        interaction,
        "main vs warm_up × board none vs pad",
    ]
    assert found.value("people", f"payoff: {interaction}") == pytest.approx(-0.8, abs=0.06)
    assert not any("in warm_up" in measure for measure in found.results.measure)
    assert "Judged payoff in “main” is 0.4" in found.summary[1]
    assert "lower with board “none” than with board “pad”" in found.summary[1]
    assert re.search(r"interval 0\.[45]\d* lower to 0\.[34]\d* lower;", found.summary[1])
    assert "40 participants, for these 3 games only" in found.summary[1]


def test_a_hurried_arm_is_compared_on_all_its_positions(tmp_path):
    arms = [{"arm": pace, "factor_pace": pace} for pace in ("slow", "fast")]
    blocks = [{"key": "puzzles", "task": "positions"}]
    export = Export(tmp_path, blocks, arms * 4, {"pace": {"slow": {}, "fast": {"puzzles": {}}}})
    for number, person in enumerate(export.people):
        hurried = person["arm"] == "fast"
        quick = {"right": number > 1, "model_probability": 0.5 + number // 2 / 10}
        slow = {"right": True, "model_probability": 0.1 if hurried else 0.5}
        hard = {"right": not hurried, "model_probability": None if hurried else 0.5}
        for moves, answer in enumerate([quick, slow, hard]):
            row = {"block": "puzzles", "game": GAMES[0], "moves": moves, "ahead": None}
            row |= {"timed_out": hurried and answer is not quick, "response_ms": 1000}
            export.add("position_answers", participant=person["participant"], **row | answer)
    found = export.contrasts()
    contrast = "pace fast vs slow in puzzles"
    assert found.value("people", f"right_of_all: {contrast}") == pytest.approx(-1 / 3)
    assert found.value("people", f"answer_probability: {contrast}") == pytest.approx(-0.4 / 2)


def test_the_notes_count_the_matches_that_the_share_of_wins_leaves_out(tmp_path):
    arms = [{"arm": pace, "factor_pace": pace} for pace in ("slow", "fast")]
    blocks = [{"key": "matches", "task": "play"}]
    export = Export(tmp_path, blocks, arms * 4, {"pace": {"slow": {}, "fast": {"matches": {}}}})
    export.people[0]["decision"] = "exclude"
    for number, person in enumerate(export.people):
        export.judge("matches", person, 50, played_by="human-model")
        row = {"block": "matches", "match": number, "game": GAMES[0], "played_by": "human-model"}
        row |= {"player1": person["participant"], "player2": None, "payoff": -1}
        export.add("matches", ending="timeout" if number < 3 else "line", **row)
    assert any("a loss on time: 2 of 7." in note for note in export.contrasts().notes)


def test_dropouts_make_no_difference_between_blocks(tmp_path):
    export = Export(tmp_path, ratings("before", "after"), [{}] * 24)
    for person in export.people[:12]:
        export.judge("before", person, 20)
    for person in export.people[12:]:
        export.judge("before", person, 70)
        export.judge("after", person, 70)
    found = export.contrasts()
    assert found.value("people", "payoff: after vs before") == pytest.approx(0, abs=0.05)
    assert "none shows a difference" in found.summary[0]


def test_blocks_without_shared_games_are_not_compared(tmp_path):
    export = Export(tmp_path, ratings("before", "after"), [{}] * 6)
    for person in export.people:
        export.judge("before", person, 20, GAMES[:1])
        export.judge("after", person, 70, GAMES[1:])
    with pytest.raises(CannotEstimate, match="need shared games"):
        export.contrasts()


def test_outcome_against_fun_is_no_contrast(tmp_path):
    export = Export(tmp_path, ratings("rating"), [{}])
    export.settings["arms"] = {name: {"condition": name} for name in ("outcome", "fun")}
    export.judge("rating", export.people[0], 50)
    assert not has_contrasts(export.read())


def test_wins_against_a_model_are_the_persons_in_either_seat(tmp_path):
    arms = [{"arm": level, "factor_rival": level} for level in ("weak", "strong")]
    blocks = [{"key": "play", "task": "play"}]
    export = Export(tmp_path, blocks, arms * 4, {"rival": {"weak": {}, "strong": {}}})
    for number, person in enumerate(export.people):
        name = person["participant"]
        about = {"block": "play", "game": GAMES[0], "played_by": "human-model", "ending": "line"}
        export.judge("play", person, 50, played_by="human-model")
        export.add("matches", **about, match=f"{name}a", player1=name, payoff=int(number < 4))
        second_seat = -1 if person["arm"] == "weak" else 1
        export.add("matches", **about, match=f"{name}b", player2=name, payoff=second_seat)
    found = export.contrasts()
    assert found.value("people", "wins: rival strong vs weak in play") == pytest.approx(-0.5)


PACE = """
firstplay_design: 2
title: Slow or fast
slug: pace
seed: 1
pool_size: 10
factors:
  pace:
    slow: {}
    fast: {judge: {think_limit_seconds: 10}}
blocks:
  - {key: judge, task: rating, games: ["3x3, 3", "3x4, 3"], think_seconds: 0, instructions: false}
  - key: about
    task: questionnaire
    items:
      - {key: clear, kind: likert, prompt: "Was it clear?", options: [1, 2, 3, 4, 5]}
      - {key: check, kind: choice, prompt: Choose red., options: [red, blue], answer: red}
"""


@pytest.mark.once
def test_a_planted_difference_is_recovered_from_a_whole_study(
    transactional_db, researcher, client, tmp_path
):
    study = study_from(PACE, researcher)
    call_command("simulate_participants", study.slug, n=12)
    Judgement.objects.update(draw=F("draw") / 4)
    hurried = study.participants.with_levels({"pace": "fast"})
    Judgement.objects.filter(trial__participant__in=hurried).update(draw=F("draw") + 30)
    inattentive = study.participants.order_by("pk").first()
    inattentive.survey_answers.filter(question="check").update(correct=False)
    call_command("analyze", study.slug, "--agent", "random", "--out", tmp_path / "report")

    results = pd.read_csv(tmp_path / "report/results.csv").set_index("measure")
    draws = results.loc["draw: pace fast vs slow in judge"]
    assert 20 < draws.low < 30 < draws.high < 40
    assert "answer.clear: pace fast vs slow in about" in results.index
    assert not results.index.str.contains("answer.check").any()

    page = (tmp_path / "report/report.html").read_text()
    assert f"{draws.value:.1f} higher with pace “fast” than with pace “slow”" in page
    flow = pd.read_csv(tmp_path / "report/figures/sample-flow.csv")
    assert dict(flow.groupby("arm").participants.sum()) == {"slow": 6, "fast": 6}
    assert f"missed an attention check: {inattentive.pseudonym}" in page

    client.force_login(researcher)
    url = f"{study.get_absolute_url()}exclusions/"
    assert "Missed an attention check: 1" in client.get(url).text
    everybody = " ".join(study.participants.values_list("pseudonym", flat=True))
    for _ in range(2):
        client.post(url, {"exclude_missed": everybody})
    assert Decision.objects.get(verdict="exclude").participant == inattentive
    assert "Exclude all of them" not in client.get(url).text
