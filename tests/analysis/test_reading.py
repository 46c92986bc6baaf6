"""Which rows of an export are analysed, and what is known of their experience."""

import pytest

from modeling.statistics.suite import _zero_shot_means
from tests.support.made_up import GAMES, Export, ratings, reported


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
