import io
import re

import pytest

from experiments.design.files import import_design, write_design
from experiments.design.lifecycle import clone_study
from experiments.tasks.watch import sampling
from games import InputError
from groundwork.jobs.queue import cancel_job
from tests.support.blocks import main_block

URL = "/admin/studies/watch/stimuli/"


def matches(study):
    return {stimulus.pk: stimulus.cells for stimulus in main_block(study).stimuli.all()}


def swap(client, stimulus):
    return client.post(f"{URL}{stimulus.pk}/swap/", {"rank": stimulus.rank}, follow=True)


def test_a_swap_keeps_its_card_in_place_and_says_how_it_went(make_watch, paymaster, run_jobs):
    study = make_watch(opened=False)
    before = matches(study)
    shown = main_block(study).stimuli.first()
    waiting = swap(paymaster, shown)
    assert "playing another match" in waiting.text
    assert "already been swapped" in swap(paymaster, shown).text
    run_jobs()
    after = matches(study)
    assert list(after) == list(before)
    assert [pk for pk in after if after[pk] != before[pk]] == [shown.pk]
    assert paymaster.get(waiting.redirect_chain[0][0]).text.count("This is the new match") == 1

    assert "another match than your page showed" in swap(paymaster, shown).text
    run_jobs()
    assert matches(study) == after


def test_swaps_go_on_through_the_order_and_bring_no_match_back(make_watch, run_jobs):
    study = make_watch(opened=False)
    seen = list(matches(study).values())
    first, second, *_ = matches(study)
    for pk in (first, first, second, first):
        sampling.swap(main_block(study).stimuli.get(pk=pk))
        run_jobs()
        assert matches(study)[pk] not in seen
        seen.append(matches(study)[pk])


def test_a_swap_that_finds_no_other_match_says_so(make_watch, paymaster, run_jobs, monkeypatch):
    monkeypatch.setattr("experiments.tasks.watch.sources.SELF_PLAY_TRIES", 1)
    study = make_watch(sets=[["1x9, 9"]], opened=False)
    swap(paymaster, main_block(study).stimuli.get(game__code="1x9, 9"))
    run_jobs()
    assert "Not swapped" in paymaster.get(URL).text


def test_cancelled_self_play_is_named_and_can_be_resumed(make_watch, paymaster, run_jobs):
    study = make_watch(opened=False)
    sampling.sample(main_block(study), afresh=True)
    cancel_job(study.jobs.latest("pk"))
    page = paymaster.get(URL).text
    assert "Self-play was cancelled before it gave a match of: 3x3, 3" in page
    assert "no eligible" not in page
    assert "Resume self-play" in page
    paymaster.post(f"{URL}fill/")
    run_jobs()
    assert main_block(study).stimuli.count() == 8
    assert "Resume self-play" not in paymaster.get(URL).text


def test_a_clone_keeps_imported_stops(make_watch, researcher):
    text = re.sub(r"stops: .*", "stops: 2 3 4", write_design(make_watch(opened=False)))
    original = import_design(io.BytesIO(text.encode()), "", owner=researcher)
    clone = clone_study(original, owner=researcher)
    stimuli = write_design(clone).partition("stimuli:")[2]
    assert stimuli == text.partition("stimuli:")[2]
    assert stimuli.count("stops: 2 3 4") == 8


def test_a_design_that_repeats_a_match_is_refused(make_watch):
    text = write_design(make_watch(sets=[["3x3, 3"]], matches_per_game=1, opened=False))
    item = re.search(r"stimuli:\n(  - .*\n(    .*\n)+)", text)[1]
    with pytest.raises(InputError, match="item 2 repeats an earlier match of 3x3, 3"):
        import_design(io.BytesIO(text.replace(item, item * 2).encode()), "", owner=None)
