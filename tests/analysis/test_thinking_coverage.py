"""A small version of `benchmarks.coverage.thinking`."""

import numpy as np
import pytest

from benchmarks.coverage import thinking

SMALL = thinking.Scenario(people=20, games=10)


@pytest.mark.slow
def test_intervals_of_play_cover_the_truth():
    truths = thinking.truths_of_play(spread=1, people=200)
    coverage = thinking.play_coverage(SMALL, 10, truths)
    assert min(coverage.values()) >= 0.8
    assert np.mean(list(coverage.values())) >= 0.9


@pytest.mark.slow
def test_intervals_of_scratchpads_cover_the_truth():
    coverage = thinking.scratchpad_coverage(SMALL, 10)
    assert min(coverage.values()) >= 0.8
    assert np.mean(list(coverage.values())) >= 0.9
