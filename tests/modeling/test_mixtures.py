import pytest

from modeling import BadAgent
from modeling.mixtures import parse_mixture


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("Random", "random"),
        (".7*intuitive+.3 * random", "0.7*intuitive + 0.3*random"),
        ("1*intuitive:temperature=1e+1+2*random", "1*intuitive:temperature=10 + 2*random"),
        ("1*random + 2*random", "random"),
    ],
)
def test_a_mixture_has_one_canonical_form(typed, canonical):
    assert str(parse_mixture(typed)) == str(parse_mixture(canonical)) == canonical


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ("intuitive + 0.5*random", "needs a weight"),
        ("0*intuitive + 1*random", "needs a weight"),
        ("-1*random", "needs a weight"),
        ("0.5*clever + 0.5*random", "The agents are"),
        ("1*random + " * 50, "200 characters"),
    ],
)
def test_a_bad_mixture_is_named(typed, named):
    with pytest.raises(BadAgent, match=named):
        parse_mixture(typed)
