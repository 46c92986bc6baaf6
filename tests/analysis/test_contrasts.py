"""Contrasts between arms and blocks: the estimator, made-up exports, and a whole study."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from django.core.management import call_command
from django.db.models import F
from scipy import stats

from benchmarks import contrasts as simulated
from experiments.models import Decision, Judgement
from modeling import RandomGamer
from modeling.statistics.blocks import TABLES
from modeling.statistics.contrasts import contrasts, has_contrasts
from modeling.statistics.data import read_export
from modeling.statistics.differences import GroupModel
from modeling.statistics.exclusions import flag_exclusions
from modeling.statistics.findings import CannotEstimate
from modeling.statistics.measures import clusters_of
from modeling.statistics.pooling import notes_on_arms, once_each
from modeling.statistics.predictions import Predictions
from modeling.statistics.suite import _zero_shot_means
from tests.support import docs
from tests.support.blocks import study_from

SECOND_LESS_FIRST = np.array([-1.0, 1.0])
GAMES = ["3x3, 3", "3x4, 3", "4x4, 3"]


def difference(values, groups, clusters, games=None):
    games = np.zeros(len(values)) if games is None else games
    return GroupModel(values, groups, clusters, games).difference(SECOND_LESS_FIRST)


def assert_agrees(ours, test):
    assert (ours.low, ours.high) == pytest.approx(tuple(test.confidence_interval()))
    assert ours.p == pytest.approx(test.pvalue)


def test_it_is_the_usual_t_test_where_that_applies():
    values = np.random.default_rng(0).normal(size=24)
    groups = np.repeat([0, 1], 12)
    people = np.arange(24)
    assert_agrees(difference(values, groups, people), stats.ttest_ind(values[12:], values[:12]))
    paired = difference(values, groups, people % 12)
    assert_agrees(paired, stats.ttest_rel(values[12:], values[:12]))
    pairs = values.reshape(12, 2).mean(1)
    assert_agrees(difference(values, groups, people // 2), stats.ttest_ind(pairs[6:], pairs[:6]))


def test_arms_are_compared_within_games_and_not_at_all_without_shared_ones():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"person": np.repeat(np.arange(20), 3), "game": rng.integers(8, size=60)})
    rows["arm"] = rows.person % 2
    rows["value"] = rng.normal(size=60) + 10 * rows.game
    columns = [rows[name].to_numpy() for name in ("value", "arm", "person", "game")]
    fitted = smf.ols("value ~ arm + C(game)", rows).fit()
    assert difference(*columns).estimate == pytest.approx(fitted.params["arm"])
    assert difference(*columns[:3], games=rows.arm.to_numpy()) is None
    assert difference(10.0 * columns[3], *columns[1:]) is None, "Nothing varies"


def test_a_difference_in_one_game_of_many_is_not_claimed_for_all():
    people, games = np.divmod(np.arange(60 * 6), 6)
    arms = people % 2
    values = np.random.default_rng(0).normal(size=len(people)) + 12 * arms * (games == 0)
    assert difference(values, arms, people, games).p > 0.2
    few = games < 4
    assert difference(values[few], arms[few], people[few], games[few]).p < 0.001


def test_partners_and_their_other_partners_are_one_cluster():
    matches = pd.DataFrame({"player1": ["a", "c", "gone"], "player2": ["b", "b", "d"]})
    a, b, c, d, e = clusters_of(pd.Series(list("abcde")), matches)
    assert a == b == c
    assert len({a, d, e}) == 3


def test_few_runs_report_a_difference_unless_one_is_planted():
    scenario = simulated.SCENARIOS["8 pairs an arm, 3 games"]
    assert 0.01 <= simulated.false_reports(scenario, 100) <= 0.09
    found, covered = simulated.recovery(replace(scenario, people=60), 10)
    assert found == 1
    assert covered >= 0.8


def test_the_manual_counts_each_scenarios_contrasts():
    for name, scenario in simulated.SCENARIOS.items():
        assert not list(docs.misquoted("analyses.md", f"| {name} | # |", len(scenario.run(0))))


class Export:
    """Made-up tables, in which `judge` gives each person's chance of a win."""

    def __init__(self, folder, blocks, people, factors=None):
        self.folder = folder
        self.rng = np.random.default_rng(0)
        common = {"participant_kind": "human", "status": "completed", "decision": None}
        self.people = [
            common | {"participant": f"p{number}", "decision_note": None} | own
            for number, own in enumerate(people)
        ]
        self.tables = {"participants": self.people}
        arms = {
            person["arm"]: {name: person[f"factor_{name}"] for name in factors}
            for person in self.people
            if factors
        }
        self.settings = {"slug": "made-up", "kind": "mixed", "citation": "", "blocks": blocks}
        self.settings |= {"arms": arms, "factors": factors or {}}

    def add(self, table, **row):
        self.tables.setdefault(table, []).append(row)

    def judge(self, block, person, win, games=GAMES, **more):
        for game in games:
            noisy = round(win + self.rng.normal(0, 4))
            row = {"condition": "outcome", "game": game, "round": 1, "played_by": "human-human"}
            row |= {"win": noisy, "draw": 0, "payoff": noisy / 50 - 1}
            row |= dict.fromkeys(("fun", "think_ms", "response_ms"))
            about = {name: person[name] for name in ("participant", "participant_kind")}
            self.add("judgements", block=block, **about | row | more)

    def read(self):
        header = "block,participant,played_by,match,ending,player1,player2\n"
        for name in {name for tables in TABLES.values() for name in tables}:
            (self.folder / f"{name}.csv").write_text(header)
        for name, rows in self.tables.items():
            pd.DataFrame(rows).to_csv(self.folder / f"{name}.csv", index=False)
        (self.folder / "study.json").write_text(json.dumps(self.settings))
        return read_export(self.folder)

    def contrasts(self):
        return contrasts(self.read(), RandomGamer(), Predictions())


def ratings(*keys, **more):
    return [{"key": key, "task": "rating", **more} for key in keys]


def reported(found, measure="Judged payoff"):
    table = found.tables["differences"]
    return list(table.contrast[table.reported & (table.measure == measure)])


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
    assert "40 participants, for these 3 games only" in found.summary[1]


def test_outliers_are_judged_within_an_arm_and_a_round_and_stay_in_contrasts(tmp_path):
    arms = [{"arm": pace, "factor_pace": pace} for pace in ["slow"] * 20 + ["fast"] * 2]
    blocks = [{"key": "matches", "task": "play"}]
    export = Export(tmp_path, blocks, arms, {"pace": {"slow": {}, "fast": {}}})
    for person in export.people:
        for number in (1, 2):
            odd = person["participant"] == "p0" and number == 2
            win = 80 if person["arm"] == "fast" or odd else 30
            export.judge("matches", person, win, GAMES[:1], round=number)
    data = export.read()
    kept = data.judgements["play"]
    assert kept.groupby(["arm", "round"]).size().tolist() == [2, 2, 18, 18]
    assert 2 not in set(kept["round"][kept.participant == "p0"])
    assert list(notes_on_arms(kept, data)) == [
        "This pools the arms of pace. Contrasts compares them."
    ]
    assert len(data.all_judgements) == 44
    assert data.all_judgements.outlier.sum() == 4
    once = once_each(kept, "payoff")
    assert len(once) == kept.participant.nunique()
    assert once.payoff.iloc[-1] == pytest.approx(kept.payoff[kept.participant == "p21"].mean())


def test_only_what_has_acted_by_then_parts_an_outliers_peers(tmp_path):
    people = [
        {"factor_pace": pace, "factor_opponents": opponents, "order_ways": order}
        | {"arm": f"{pace}/{opponents}"}
        for pace in ("slow", "fast")
        for opponents in ("people", "model")
        for order in ("a b c", "a c b")
    ]
    blocks = [*ratings("before"), *ratings("a", "b", "c", shuffle="ways"), *ratings("after")]
    export = Export(tmp_path, blocks, people * 4, {"pace": {"slow": {}, "fast": {"b": {}}}})
    for person in export.people:
        for block in blocks:
            export.judge(block["key"], person, 50, GAMES[:1])
    flags = flag_exclusions(export.people, export.tables["judgements"], export.settings)
    # All 32 are peers at first. In "c", so are the 16 who have not met "b". Groups of 8 have none.
    assert [flag.block for flag in flags] == [*["before"] * 3, *["a"] * 3, "c"]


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


def test_a_shuffled_order_decides_what_is_zero_shot_and_has_its_own_effect(tmp_path):
    blocks = [
        *ratings("rate", shuffle="tasks"),
        {"key": "play", "task": "play", "shuffle": "tasks"},
    ]
    orders = [{"order_tasks": "rate play"}, {"order_tasks": "play rate"}]
    export = Export(tmp_path, blocks, orders * 9)
    for person in export.people:
        for number, key in enumerate(person["order_tasks"].split(), 1):
            name = person["participant"]
            export.add("passages", participant=name, block=key, number=number, state="finished")
            export.judge(key, person, 25 * number)
    data = export.read()
    when = data.judgements["rating"].groupby("order_tasks").when.unique().map(list).to_dict()
    assert when == {"rate play": ["zero-shot"], "play rate": ["after playing"]}
    assert "zero-shot" not in data.blocks["rating"][0].when
    assert _zero_shot_means(data, "payoff") == pytest.approx(dict.fromkeys(GAMES, -0.5), abs=0.08)
    assert reported(export.contrasts()) == ["place 2 vs 1 in rate, play"]


def test_an_arm_that_skips_the_matches_still_judges_zero_shot(tmp_path):
    blocks = [{"key": "play", "task": "play"}, *ratings("rate")]
    arms = [{"arm": level, "factor_met": level} for level in ("no", "yes")]
    changes = {"met": {"no": {"play": {"skip": True}}, "yes": {}}}
    export = Export(tmp_path, blocks, arms * 5, changes)
    for person in export.people:
        name = person["participant"]
        state = "finished" if person["arm"] == "yes" else "skipped"
        export.add("passages", participant=name, block="play", number=1, state=state)
        export.add("passages", participant=name, block="rate", number=2, state="finished")
        export.judge("rate", person, 70 if person["arm"] == "yes" else 40)
    judged = export.read().judgements["rating"]
    assert dict(zip(judged.arm, judged.when, strict=True)) == {
        "no": "zero-shot",
        "yes": "after playing",
    }
    assert reported(export.contrasts()) == ["met yes vs no in rate"]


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


def test_practice_and_a_clocks_pieces_are_neither_choices_nor_outcomes(tmp_path):
    export = Export(tmp_path, [{"key": "play", "task": "play"}], [{}, {}])
    export.judge("play", export.people[0], 50)
    endings = {"fair": "line", "practice": "line", "random": "line", "late": "timeout"}
    for match, ending in (endings | {"model": "line"}).items():
        opponent = None if match == "model" else "p1"
        about = {"block": "play", "match": match, "practice": match == "practice"}
        about["played_by"] = "human-human" if opponent else "human-model"
        export.add("matches", **about, ending=ending, player1="p0", player2=opponent)
        export.add("moves", **about, participant="p0", timed_out=False)
        export.add("moves", **about, participant=opponent, timed_out=match == "random")
    data = export.read()

    def names(rows):
        return list(rows.match.str.removeprefix("made-up:"))

    assert names(data.moves) == ["fair", "fair", "random", "late", "late"]
    assert names(data.matches[~data.matches.excluded]) == ["fair"]
    assert names(data.model_moves) == names(data.model_matches) == ["model"]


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
    assert "Analysed in each arm: slow, 6; fast, 6." in page
    assert f"missed an attention check: {inattentive.pseudonym}" in page

    client.force_login(researcher)
    url = f"{study.get_absolute_url()}exclusions/"
    assert "Missed an attention check: 1" in client.get(url).text
    everybody = " ".join(study.participants.values_list("pseudonym", flat=True))
    for _ in range(2):
        client.post(url, {"exclude_missed": everybody})
    assert Decision.objects.get(verdict="exclude").participant == inattentive
    assert "Exclude all of them" not in client.get(url).text
