"""Which judgements are compared, and which of them are outliers."""

import pytest

from modeling.statistics.exclusions import flag_exclusions
from modeling.statistics.pooling import notes_on_arms, once_each
from tests.support.made_up import GAMES, Export, ratings


@pytest.mark.parametrize(("distance", "outlier"), [("sliders", 0), ("payoff", 1)])
def test_the_two_distances_for_outliers(distance, outlier):
    answers = [(50, 100), (80, 0), (20, 0), *[(50, 0)] * 7]  # the second and third tie in payoff
    person = {
        "participant_kind": "human",
        "status": "completed",
        "decision": None,
        "decision_note": None,
    }
    people = [person | {"participant": at, "game": "g", "condition": "outcome"} for at in range(10)]
    rows = [people[at] | {"win": win, "draw": draw} for at, (win, draw) in enumerate(answers)]
    flags = flag_exclusions(people, rows, {"kind": "rating", "citation": ""}, distance=distance)
    assert [flag.participant for flag in flags] == [outlier]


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
    assert list(notes_on_arms(kept, data)) == ["This pools the levels of the factor “pace”."]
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
