import numpy as np
import pytest

from modeling.statistics.mixing import TINY, most_likely_in_each_sample


@pytest.mark.parametrize("agents", [1, 2, 3, 12])
@pytest.mark.parametrize("choices", [1, 5, 200])
@pytest.mark.parametrize("sharpness", [0.01, 1, 30])
def test_no_shift_of_weight_would_raise_the_likelihood(agents, choices, sharpness):
    rng = np.random.default_rng(0)
    chances = rng.random((6, choices, agents)) ** sharpness
    chances[rng.random(chances.shape) < 0.2] = 0
    counts = rng.multinomial(choices, np.full(choices, 1 / choices), 10)
    weights = most_likely_in_each_sample(chances, counts)
    assert weights.min() >= 0
    assert weights.sum(-1) == pytest.approx(np.ones((6, 10)))
    mixed = weights @ (chances + TINY).swapaxes(1, 2)
    slopes = (counts / choices / mixed) @ (chances + TINY)
    assert slopes.max() < 1 + 1e-4  # the log-likelihood is concave, and so within this of its top


def test_equal_agents_share_their_weight_and_a_useless_one_has_none():
    chances = np.array([[1, 1, 0, 0.1], [0, 0, 1, 0.1]])
    (weights,) = most_likely_in_each_sample(chances, np.array([[3, 1]]))
    assert weights[:3] == pytest.approx([0.375, 0.375, 0.25], abs=1e-4)
    assert weights[3] == 0
