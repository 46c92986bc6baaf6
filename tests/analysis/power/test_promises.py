"""A small version of `python -m benchmarks.coverage.power`."""

from dataclasses import replace

import pytest

from benchmarks.coverage.power_checks import CHECKS


@pytest.mark.once
@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("Simulated participants: 20 rate 6 of 12 games and an anchor", 3),
        ("Made up unlike the model, with a pilot: the same design", 15),
        ("Made up from the model: 4 pairs play 6 games", 6),
    ],
)
def test_studies_of_that_size_show_what_was_promised(prepared, name, count):
    request = replace(CHECKS[name].request, runs=60)
    check = replace(CHECKS[name], count=count, pilots=2, request=request)
    comparisons = list(check.run())
    assert comparisons
    for comparison in comparisons:
        promised = comparison.promised
        seen = comparison.seen
        low, high = comparison.chance_range
        assert seen.width.mean() == pytest.approx(promised.width, rel=0.25)
        assert seen.value.mean() == pytest.approx(promised.value, abs=promised.width / 4)
        assert low < promised.chance_high
        assert high > promised.chance_low
