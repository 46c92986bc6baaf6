import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments.blocks.games import games_each
from experiments.blocks.registry import task_of
from experiments.design.lifecycle import clone_study, open_study, remove_test_data
from experiments.models import Participant, Study
from experiments.participation.flow import withdraw
from experiments.participation.simulated import queue_participants
from experiments.predictions.self_play import queue_predictions
from experiments.tasks.play.models import Match
from experiments.tasks.watch import sampling
from experiments.tasks.watch.models import Stop
from experiments.tasks.watch.sampling import sample, swap
from experiments.tasks.watch.sources import eligible
from experiments.tasks.watch.stops import choose_stops
from groundwork.errors import Refused
from groundwork.jobs.queue import cancel_job
from modeling import RandomGamer
from tests.support.blocks import change_settings, main_block
from tests.support.people import Person
from tests.support.players import begin, pair_up, play
from tests.support.published import import_matches

LONG = "1x9, 9"  # always a full board, after nine moves


def pool(study):
    return [
        (one.cells, [stop.move for stop in one.stops.all()])
        for one in main_block(study).stimuli.all()
    ]


@settings(max_examples=20)
@given(st.randoms(use_true_random=True))
def test_the_stops_of_every_match_length(rng):
    seen = set()
    for length in range(8, 25 * 25 + 1):
        early, middle, late = choose_stops(length, rng)
        assert early < middle < late
        assert middle == math.ceil(length / 2) + 1
        seen.add((early, length - late))
    assert seen == {(3, 1), (3, 2), (4, 1), (4, 2)}
    for length in range(8):
        with pytest.raises(ValueError, match="at least 8"):
            choose_stops(length, rng)


@pytest.mark.slow
@pytest.mark.once
def test_the_papers_study_is_built_from_the_published_matches(make_watch, published_data):
    source = import_matches(published_data)[0]
    study = make_watch("both", sets=None, source=source)
    assert (
        len(study.all_games),
        main_block(study).stimuli.count(),
        games_each(main_block(study)),
    ) == (21, 84, 6)
    assert (
        min(len(list(eligible(main_block(study), game, after=-1))) for game in study.all_games) >= 5
    )
    assert not task_of(main_block(study)).warnings()
    assert Stop.objects.filter(distribution__agent="intuitive").count() == 252
    for one in main_block(study).stimuli.all():
        assert (one.cells, one.played_by) == (one.match.cells, "human-human")
        assert one.match.ending in ("line", "full_board")
        assert len(one.cells) >= 8
    same = make_watch(sets=None, source=source, slug="same", opened=False)
    other = make_watch(sets=None, source=source, slug="other", sample_seed=2, opened=False)
    assert pool(same) == pool(study) != pool(other)


def record(source, cells, *, surrender=False):
    match, *people = begin(pair_up(source))
    play(match, people, cells)
    if surrender:
        people[0].act("surrender", match=match.pk)
    return match


def test_shortages_are_named_and_new_matches_fill_them(make_play, make_watch):
    source = make_play(sets=[[LONG]], anchored=False)
    record(source, range(8), surrender=True)
    withdrawn = record(source, [1, 0, *range(2, 9)]).first.participant
    withdraw(withdrawn.token)
    simulated = record(source, range(8, -1, -1)).pair
    simulated.kind = "simulated"
    simulated.save()
    Participant.objects.filter(players__pair=simulated).update(kind="simulated")
    study = make_watch(sets=None, source=source, opened=False)
    with pytest.raises(Refused, match=f"no eligible match of: 3x3, 3; {LONG}"):
        open_study(study)

    main_block(study).anchors.clear()
    first = record(source, range(9))
    record(source, range(9))  # the same moves are no new stimulus
    sample(main_block(study))
    assert task_of(main_block(study)).warnings() == [
        f"Some games have fewer than 4 eligible matches: {LONG} has 1."
    ]
    assert main_block(study).stimuli.get().cells == first.cells
    open_study(study)
    with pytest.raises(Refused, match="no other eligible match"):
        swap(main_block(study).stimuli.get())

    change_settings(main_block(study), people_only=False)
    sample(main_block(study), afresh=True)
    assert {one.played_by for one in main_block(study).stimuli.all()} == {
        "human-human",
        "simulated-simulated",
    }
    before = pool(study)
    remove_test_data(source)
    assert (pool(study), Match.objects.count()) == (before, 4)


def test_a_worker_samples_the_same_matches_from_a_large_source(
    make_play, make_watch, run_jobs, monkeypatch
):
    source = make_play(sets=[[LONG]], anchored=False)
    record(source, range(9))
    record(source, range(8, -1, -1))
    study = make_watch(sets=None, source=source, opened=False)
    main_block(study).anchors.clear()
    at_once = pool(study)
    monkeypatch.setattr(sampling, "_FEW_MATCHES", 1)
    sample(main_block(study), afresh=True)
    assert not pool(study)
    with pytest.raises(Refused, match="still sampling"):
        open_study(study)
    cancel_job(study.jobs.get(kind=sampling.JOB_KIND))
    with pytest.raises(Refused, match="Sampling was cancelled"):
        open_study(study)
    sample(main_block(study))
    run_jobs()
    assert len(at_once) == 2
    assert pool(study) == at_once


def test_a_game_with_no_long_self_play_stops_the_launch(make_watch):
    with pytest.raises(Refused, match=r"no eligible match of: 5x5, 2\.$"):
        make_watch(sets=[["5x5, 2"]])


def test_a_swap_changes_one_match_until_a_person_starts(make_watch, run_jobs, researcher):
    study = make_watch(opened=False)
    queue_participants(study, 4)
    run_jobs()
    before, leaving = pool(study), main_block(study).stimuli.first()
    swap(leaving)
    run_jobs()
    after = pool(study)
    assert ([one in after for one in before], len(after)) == ([False, *[True] * 7], 8)
    assert Participant.objects.count() == 3  # one of the four had watched it
    assert not Stop.objects.filter(distribution=None).exists()

    open_study(study)
    with pytest.raises(Refused, match="Close the study"):
        swap(main_block(study).stimuli.first())
    Person(study).join()
    for change in (
        lambda: swap(main_block(study).stimuli.first()),
        lambda: sample(main_block(study), afresh=True),
    ):
        with pytest.raises(Refused, match="frozen"):
            change()
    assert pool(study) == pool(clone_study(study, owner=researcher)) == after


def test_a_model_that_is_changed_while_it_runs_starts_again(
    make_watch, run_jobs, clock, monkeypatch
):
    study, think = make_watch(opened=False), RandomGamer.think

    def meddle(*arguments):
        Study.objects.update(agent="deterministic")
        return think(*arguments)

    monkeypatch.setattr(RandomGamer, "think", meddle)
    Study.objects.update(agent="random")
    queue_predictions(study)
    for _ in range(2):
        run_jobs()
        clock.advance(5)
    assert set(Stop.objects.values_list("distribution__agent", flat=True)) == {
        "intuitive:temperature=0"
    }
