import json
import re
from collections import Counter

import numpy as np
import pytest
from django.core.management import call_command
from scipy.optimize import minimize_scalar

from experiments.tasks.watch.models import ClickEvent, Suggestion, Viewing
from games import Position, parse_code
from modeling import parse_agent
from tests.support.blocks import main_block
from tests.support.people import Person
from tests.support.players import begin, pair_up, play


def overhear(person):
    """Every body that the person's client gets, from now on."""
    bodies, request = [], person.client.request

    def recording(**options):
        response = request(**options)
        bodies.append(response.content.decode())
        return response

    person.client.request = recording
    return bodies


def test_no_response_depends_on_a_future_move(make_watch, clock):
    """At each step, all later moves are replaced; not one byte of any response may change."""
    study = make_watch(move_seconds=2, read_seconds=5, suggest_seconds=5)
    person = Person(study).join().go_to("read")
    bodies, checked = overhear(person), 0

    def everything(step):
        bodies.clear()
        person.open_link()
        person.client.get(person.row.path)
        person.submit(number=step["number"] - 1)
        person.submit(number=step["number"] + 1)
        if step["wait_ms"]:
            assert person.submit().status_code == 409
        person.post("clicks/", {"events": [{"step": step["number"] + 1, "key": "k"}]})
        return [re.sub(r'data-served-at="[^"]*"', "", body) for body in bodies]

    while (step := person.step)["name"] != "survey":
        stimulus = Viewing.objects.get(trial__number=step["trial"]).stimulus
        done = person.row.steps.filter(trial__number=step["trial"], name="suggest")
        ends = [*(stop.move - 1 for stop in stimulus.stops.all()), len(stimulus.cells)]
        allowed = 0 if step["name"] == "read" else ends[done.exclude(finished_at=None).count()]
        assert step["cells"] == stimulus.cells[:allowed]

        true, real = everything(step), {one: one.cells for one in main_block(study).stimuli.all()}
        for one, cells in real.items():
            keep = allowed if one == stimulus else 0
            main_block(study).stimuli.filter(pk=one.pk).update(
                cells=cells[:keep] + [99] * (keep < len(cells))
            )
        assert everything(step) == true
        for one, cells in real.items():
            main_block(study).stimuli.filter(pk=one.pk).update(cells=cells)

        clock.advance(step["wait_ms"] / 1000)
        assert person.submit().json()["step"] == person.step  # so the reply is checked next
        checked += len(true)
    assert checked > 2 * 9 * 6


def test_the_server_holds_the_pace_and_the_waits(make_watch, clock):
    person = Person(make_watch(move_seconds=2, read_seconds=5, suggest_seconds=5)).join()
    person.go_to("read")
    while (step := person.step)["name"] != "rate":
        seconds = 2 * (len(step["cells"]) - step["start"]) if step["name"] == "watch" else 5
        clock.advance(seconds - 0.5)
        assert person.step["wait_ms"] == 500
        assert "1 more second " in person.submit().json()["detail"]
        clock.advance(0.5)
        assert person.submit().status_code == 200


def test_a_suggestion_needs_five_clicks_on_empty_cells(make_watch):
    person = Person(make_watch()).join().go_to("suggest")
    step = person.step
    taken, free = step["cells"][0], min({*range(9)} - {*step["cells"]})
    for cells, named in [
        ([free] * 4, "exactly 5"),
        ([free] * 6, "exactly 5"),
        ([free] * 4 + [taken], f"No piece can go in cell {taken}"),
        ([free] * 4 + [-1], "No piece can go in cell -1"),
        ([free] * 4 + [10**9], "No piece can go in cell"),
        ([free] * 4 + [None], "null"),
        ("44444", "list"),
    ]:
        response = person.submit(cells=cells)
        assert (response.status_code, named in response.json()["detail"]) == (400, True)
    event = {"step": step["number"], "key": "a", "action": "click", "cell": free}
    for wrong in ({"cell": taken}, {"cell": None}, {"action": "reset"}, {"step": 2}):
        assert person.post("clicks/", {"events": [event | wrong]}).status_code == 400
    assert Suggestion.objects.count() == ClickEvent.objects.count() == 0

    reset = event | {"key": "b", "action": "reset", "cell": None}
    for _ in range(2):
        person.post("clicks/", {"events": [event, reset, event | {"key": "c"}]})
    assert (person.step["clicked"], ClickEvent.objects.count()) == ([free], 3)
    person.submit(cells=[free] * 5)
    person.submit(number=step["number"])
    assert Suggestion.objects.get().cells == [free] * 5
    assert person.post("scratchpad/", {"events": [event]}).status_code == 400


def test_watchers_fill_sets_conditions_and_matches_evenly(make_watch):
    study = make_watch("both", sets=[["5x5, 4"], ["4x6, 4"]], target=4)
    people = [Person(study).join() for _ in range(16)]
    assert Person(study).consent().json()["exit"]["reason"] == "full"
    own = Viewing.objects.exclude(trial__game__code="3x3, 3")
    views = Counter(own.values_list("trial__participant__condition", "stimulus"))
    assert (len(views), set(views.values())) == (16, {1})
    people[0].post("withdraw/")
    heir = Person(study).join()
    assert heir.row.condition == people[0].row.condition
    assert own.get(trial__participant=heir.row).stimulus == (
        own.get(trial__participant=people[0].row).stimulus
    )


def test_those_who_have_left_are_counted_once_and_steps_take_few_queries(
    transactional_db, make_watch, django_assert_max_num_queries, monkeypatch
):
    monkeypatch.setattr("experiments.blocks.tallies.ARRIVALS_A_BATCH", 1)
    study = make_watch(sets=[["4x4, 4"]], matches_per_game=2, target=3)
    first = Person(study).join().finish()
    second, third = Person(study).join(), Person(study).join()
    assert Person(study).consent().json()["exit"]["reason"] == "full"
    views = Counter(Viewing.objects.values_list("stimulus"))
    assert sorted(views.values()) == [1, 1, 2, 2]
    first.row.trials.all().delete()  # which nobody would notice but by counting them again
    assert Person(study).consent().json()["exit"]["reason"] == "full"
    third.post("withdraw/")
    Person(study).join()

    step = second.step_on_reaching("read")
    while step["name"] != "rate":
        with django_assert_max_num_queries(17):
            step = second.advance(step)


def test_from_live_play_to_watching_to_exports_that_join(
    transactional_db, make_play, make_watch, exported, tmp_path
):
    live, scripts = make_play(sets=[["3x4, 4"]]), {"3x3, 3": [4, 0, 8, 2, 1, 7, 3, 5, 6]}
    scripts["3x4, 4"] = [0, 4, 1, 5, 8, 6, 2, 7]
    players = pair_up(live)
    for _ in scripts:
        match, *seats = begin(players)
        play(match, seats, scripts[match.game.code])
        for person in players:
            person.go_to("skill")
    assert {person.finish().row.exit for person in players} == {"completed"}

    study = make_watch("both", sets=None, source=live)
    watchers = [Person(study).join() for _ in range(2)]
    assert "not one between two people" not in json.dumps(watchers[0].go_to("debrief").step)
    assert {person.finish().row.exit for person in watchers} == {"completed"}

    call_command("export", "live", out=tmp_path)
    moves, matches = exported(live, "moves"), exported(live, "matches")
    boards = exported(study, "stimuli").merge(moves, on=["match", "move"], suffixes=("", "_live"))
    assert len(boards) == 6
    for name in ("seat", "game", "empty_cells", "model_probability", "played_by"):
        assert list(boards[name]) == list(boards[f"{name}_live"])
    assert list(boards.played_cell) == list(boards.cell)

    rows = exported(study, "suggestions")
    each = rows.groupby(["participant", "board"])
    assert (each.ngroups, set(each.clicks.sum()), set(each.played.sum())) == (12, {5}, {1})
    assert list(each.size()) == list(each.empty_cells.first())
    assert list(each.model_probability.sum()) == pytest.approx([1] * 12)
    assert set(rows.click_order.dropna()) == {"1 3 4", "2 5"}
    for row in rows.merge(boards[["board", "cells", "move"]]).itertuples():
        before = Position.start(parse_code(row.game), map(int, row.cells.split()[: row.move - 1]))
        expected = parse_agent("intuitive").evaluate(before).probabilities[row.cell]
        assert row.model_probability == pytest.approx(expected)
    judged = exported(study, "judgements").merge(matches, on=["match", "game"])
    assert judged[["p1_skill", "p2_skill"]].to_numpy().tolist() == [[30, 70]] * 4
    assert (judged.win.count(), judged.fun.count()) == (2, 2)
    assert json.loads((tmp_path / "out/study.json").read_text())["source"] == "live"


@pytest.mark.slow
@pytest.mark.once
def test_simulated_watchers_follow_their_mixture_and_are_marked(make_watch, exported):
    study = make_watch(sets=[["7x7, 4", "5x10, 5"]])
    call_command("simulate_participants", "watch", n=12, agent="7*intuitive + 3*random")
    rows = exported(study, "suggestions")
    assert (set(rows.participant_kind), set(rows.played_by)) == ({"simulated"}, {"model-model"})
    assert set(exported(study, "participants").agent) == {"7*intuitive + 3*random"}

    def surprise(weight):
        chances = weight * rows.model_probability + (1 - weight) / rows.empty_cells
        return -(rows.clicks * np.log(chances)).sum()

    assert minimize_scalar(surprise, bounds=(0, 1)).x == pytest.approx(0.7, abs=0.08)
    clicks = exported(study, "click_events").groupby(["participant", "board", "cell"]).size()
    clicked = rows[rows.clicks > 0].set_index(["participant", "board", "cell"]).clicks
    assert dict(clicks) == dict(clicked)
