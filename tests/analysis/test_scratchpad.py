"""A scratchpad's log is read as the games that were tried on it."""

import numpy as np
import pytest

from games import Position, parse_code
from modeling import IntuitiveGamer, RandomGamer
from modeling.statistics import scratchpad
from modeling.statistics.attempts import as_shown, attempts_in
from modeling.statistics.findings import CannotEstimate
from modeling.statistics.moves import ALPHAS, GAIN
from modeling.statistics.predictions import Predictions
from modeling.statistics.scratchpad import boards_for, scratchpad_fit, scratchpads_in
from tests.support.made_up import Export, ratings
from tests.support.sections import figures_of, words_of

AGENTS = [IntuitiveGamer(), IntuitiveGamer(w_block=0), RandomGamer()]
WIN = "b0 r3 b1 r4 b2"


def log_of(text):
    """Such as "b4 r0 undo": a blue piece on cell 4, a red one on cell 0, and an undo."""
    colours = {"b": "blue", "r": "red"}
    return [
        ("place", int(word[1:]), colours[word[0]]) if word[1].isdigit() else (word, 0, "")
        for word in text.split()
    ]


@pytest.mark.parametrize(
    ("game", "log", "expected"),
    [
        ("3x3, 3", "", []),
        ("3x3, 3", "undo clear swap", []),
        ("3x3, 3", WIN, [(5, 5, "finished")]),
        ("3x3, 3 L", WIN, [(5, 5, "finished")]),
        ("3x3, 3", "swap r0 b3 r1 b4 r2", [(5, 5, "finished")]),
        ("3x3, 3", "b0 r1 b2 r4 b3 r5 b7 r6 b8", [(9, 9, "finished")]),
        ("3x3, 3", f"{WIN} r5 b6", [(5, 7, "played_on")]),
        ("3x3, 3 D", WIN, [(5, 5, "left_unfinished")]),
        ("3x3, 3", "b0 swap b1 swap b2", [(1, 3, "out_of_turn")]),
        ("3x3, 3", "b0 r0", [(1, 2, "out_of_turn")]),
        ("3x3, 3 (P1 2p)", "b0 swap b1 r4 b2", [(4, 4, "finished")]),
        ("3x3, 3 (P1 2p)", WIN, [(1, 5, "out_of_turn")]),
        ("3x3, 3", f"{WIN} clear clear b4 clear", [(5, 5, "finished"), (1, 1, "left_unfinished")]),
        ("3x3, 3", "b4 r0 undo undo b0", [(2, 2, "left_unfinished"), (1, 1, "left_unfinished")]),
        ("3x3, 3", "b0 r8 undo r3 b1 r4 b2", [(5, 5, "finished")]),
        ("3x3, 3", f"{WIN} undo b8 r7", [(5, 5, "finished")]),
        ("infxinf, 3", "b142 r0 b155 r1 b168", [(5, 5, "finished")]),
    ],
)
def test_attempts(game, log, expected):
    attempts = attempts_in(log_of(log), as_shown(parse_code(game)))
    assert [(len(tried.moves), tried.pieces, tried.fate) for tried in attempts] == expected


def test_a_move_that_was_taken_back_and_replaced_is_not_scored():
    (attempt,) = attempts_in(log_of("b0 r8 undo r3"), parse_code("3x3, 3"))
    assert attempt.moves == (0, 3)


def use(export, block, person, log, game="3x3, 3", step_name="think"):
    about = {name: person[name] for name in ("participant", "participant_kind")}
    about |= {"block": block, "game": game, "step_name": step_name}
    for action, cell, colour in log_of(log):
        export.add("scratchpad_events", **about, action=action, cell=cell, colour=colour)


def study_of(folder, logs, game="3x3, 3"):
    export = Export(folder, ratings("rating"), [{}] * len(logs))
    for person, log in zip(export.people, logs, strict=True):
        export.judge("rating", person, 50, [game])
        use(export, "rating", person, log, game)
    return export


def fit(export):
    return scratchpad_fit(scratchpads_in(export.read()), AGENTS, Predictions())


def test_counts_are_of_judgements_with_or_without_a_log(tmp_path):
    export = study_of(tmp_path, ["", WIN, f"{WIN} clear b4", "b4 clear " * 7])
    use(export, "rating", export.people[0], WIN, game=None, step_name="instructions")
    use(export, "rating", export.people[0], WIN, game="4x4, 3")  # which they never judged
    found = fit(export)
    expected = {"share_used": 0.75, "games_begun": 2.5, "games_finished": 0.5, "pieces": 1.8}
    expected |= {"share_reaching_k": 0.25, "share_ended": 0.2, "share_left_unfinished": 0.8}
    assert {name: found.value("people", name) for name in expected} == pytest.approx(expected)
    assert list(found.tables["counts"].value[:7]) == pytest.approx([0.25] * 3 + [0] * 3 + [0.25])
    assert "people begin 2.50 [" in words_of("scratchpad", found)
    assert set(figures_of("scratchpad", found)) == {"counts", "fates", "likelihoods"}


def test_moves_are_scored_on_the_board_that_people_saw(tmp_path):
    found = fit(study_of(tmp_path, ["b84 b85"] * 3, game="infxinf, 3"))
    centre = AGENTS[0].evaluate(Position.start(parse_code("13x13, 3"))).probabilities[84]
    gain = np.log(ALPHAS * 169 * centre + 1 - ALPHAS).mean()
    assert found.value("intuitive", GAIN) == pytest.approx(gain)
    assert found.value("all", "moves_scored") == 3
    assert "finish 0.00." in words_of("scratchpad", found)


def test_workers_get_the_very_sample_that_is_scored(tmp_path, monkeypatch):
    class Noting(Predictions):
        def views(self, boards, agent):
            asked.add(boards)
            return super().views(boards, agent)

    asked = set()
    monkeypatch.setattr(scratchpad, "SAMPLE_SIZE", 4)
    data = study_of(tmp_path, [f"b{cell}" for cell in range(9)]).read()
    found = scratchpad_fit(scratchpads_in(data), AGENTS, Noting(seed=5))
    assert asked == set(boards_for(data))
    assert (len(asked), found.value("all", "attempts")) == (4, 9)


def test_only_those_who_had_a_scratchpad_count(tmp_path):
    blocks = [*ratings("first"), *ratings("second", scratchpad=False), *ratings("imported")]
    swapped = {"first": {"scratchpad": False}, "second": {"scratchpad": True}}
    people = [{"arm": arm, "factor_board": arm} for arm in ("early", "early", "late")]
    export = Export(tmp_path, blocks, people, {"board": {"early": {}, "late": swapped}})
    for person in export.people:
        for block in blocks:
            export.judge(block["key"], person, 50, ["3x3, 3"])
    use(export, "first", export.people[0], WIN)
    use(export, "second", export.people[2], "b4")
    trials = scratchpads_in(export.read())
    counted = zip(trials.block, trials.participant, trials.log.map(len), strict=True)
    assert list(counted) == [("first", "p0", 5), ("first", "p1", 0), ("second", "p2", 1)]


def test_an_export_without_the_table_has_no_scratchpads(tmp_path):
    data = study_of(tmp_path, [""] * 3).read()
    assert not (tmp_path / "scratchpad_events.csv").exists()
    assert (len(scratchpads_in(data)), list(boards_for(data))) == (0, [])


@pytest.mark.parametrize(
    ("logs", "reason"), [([WIN] * 2, "needs 3 participants"), (["swap"] * 3, "put a piece")]
)
def test_it_says_why_it_cannot_run(tmp_path, logs, reason):
    export = study_of(tmp_path, logs)
    assert all(boards.cells for boards in boards_for(export.read()))
    with pytest.raises(CannotEstimate, match=reason):
        fit(export)
