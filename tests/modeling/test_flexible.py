import io
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from experiments.design.files import import_design, write_design
from games import InputError, Position, format_code, parse_code
from modeling import BadAgent, networks, parse_agent
from modeling.agents.layer import INPUTS
from modeling.fits import store_fit
from modeling.fitting import Choices, chances_by, fit_weights, read_choices
from modeling.kernels.features import FEATURES
from modeling.models import Fit
from tests.support.games import EAGER, LAYERED, any_rules, whole_games


@settings(max_examples=60)
@given(whole_games(any_rules(max_side=6)) | whole_games(any_rules(max_side=25, max_k=25)))
def test_the_kernel_plays_by_the_network_that_is_fitted(positions):
    position = positions[2 * (len(positions) - 1) // 3]
    rules = position.rules
    pieces = len(position.moves)
    cell = position.legal_moves[-1]
    choices = read_choices(format_code(rules), [((*position.moves, cell), [pieces])])
    context = [1 + pieces, rules.cells, rules.player(position.seat).k]
    assert list(choices.context[0]) == pytest.approx(list(map(math.log, context)))
    expected = chances_by(LAYERED.fit.misere if rules.misere else LAYERED.fit.usual, choices)
    chances = np.array(LAYERED.evaluate(position).probabilities)
    assert chances[cell] == pytest.approx(expected[0], rel=1e-4)
    assert np.sort(chances[list(position.legal_moves)]) == pytest.approx(sorted(expected), rel=1e-4)


def made_up(value_of, moves, rng):
    """Choices among six cells, by a softmax of `value_of(features, stage)`."""
    features = np.zeros((moves, 6, len(FEATURES)), np.float32)
    features[..., :2] = rng.integers(2, size=(moves, 6, 2))
    context = np.ones((moves, 3), np.float32)
    context[:, 0] = rng.uniform(0, 3, moves)
    values = value_of(features, context[:, :1]) + rng.gumbel(size=(moves, 6))
    best_first = np.take_along_axis(features, np.argsort(-values)[..., None], axis=1)
    return Choices(best_first.reshape(-1, len(FEATURES)), np.full(moves, 6), context)


def score(policy, choices):
    return np.log(chances_by(policy, choices)[choices.starts]).mean()


def test_the_gradient_is_that_of_the_likelihood():
    rng = np.random.default_rng(0)
    moves = networks._Moves([made_up(lambda features, _: features[..., 0], 40, rng)])
    batches = moves.batches(np.ones(40, bool), rng)
    network = networks._Network(3)
    network.vector[:] = rng.normal(0, 0.7, len(network.vector))
    gradient = networks._gradient(network, batches[0])
    for index, centre in enumerate(network.vector.tolist()):
        sides = []
        for step in (-0.01, 0.01, 0):
            network.vector[index] = centre + step
            sides.append(networks._log_likelihood(network, batches) / 40)
        assert gradient[index] == pytest.approx((sides[0] - sides[1]) / 0.02, abs=2e-4)


def test_the_layer_learns_what_weights_alone_cannot():
    def changing(features, stage):
        return 3 * features[..., 0] * np.sign(stage - 1.5)

    rng = np.random.default_rng(0)
    games = {f"{side}x{side}, 3": made_up(changing, 200, rng) for side in (3, 4, 5)}
    fresh = made_up(changing, 3000, rng)
    found = networks.fit_flexible(games)
    assert found.usual.layer.units
    assert score(found.usual, fresh) > score(fit_weights(games).usual, fresh) + 0.25
    assert (found.kind, found.misere.weights) == ("flexible", ())


def test_it_finds_nothing_in_noise_and_repeats_itself():
    rng = np.random.default_rng(0)
    noise = {"3x3, 3 L": made_up(lambda *_: 0, 120, rng)}
    found = networks.fit_flexible(noise, seed=1)
    assert score(found.misere, made_up(lambda *_: 0, 3000, rng)) > -math.log(6) - 0.02
    assert found == networks.fit_flexible(noise, seed=1)


def test_with_very_few_moves_it_plays_at_random():
    found = networks.fit_flexible({"3x3, 3": read_choices("3x3, 3", [((4, 0, 8), range(3))])})
    view = replace(LAYERED, fit=found).evaluate(Position.start(parse_code("3x3, 3")))
    assert (found.kind, view.probabilities) == ("flexible", pytest.approx([1 / 9] * 9))


def test_each_agent_has_its_own_stored_fits(db):
    store_fit(EAGER.fit, as_newest=True)
    with pytest.raises(BadAgent, match="Run: firstplay fit_agent STUDY --flexible"):
        parse_agent("flexible")
    name = str(store_fit(LAYERED.fit, as_newest=True))
    assert name == str(LAYERED) == f"flexible:fit={LAYERED.fit}"
    assert (parse_agent("fitted"), parse_agent("Flexible")) == (EAGER, LAYERED)
    assert str(parse_agent(name)) == name
    with pytest.raises(BadAgent, match=f"Name it {name}"):
        parse_agent(f"fitted:fit={LAYERED.fit}")


def test_a_design_takes_its_network_along(make_study):
    store_fit(LAYERED.fit, as_newest=True)
    text = write_design(make_study(agent=str(LAYERED), opened=False))
    Fit.objects.all().delete()
    damaged = text.replace(f"unit2_{INPUTS[-1]}:", "unit2_other:")
    with pytest.raises(InputError, match="weights have been changed"):
        import_design(io.BytesIO(damaged.encode()), "", owner=None)
    assert parse_agent(import_design(io.BytesIO(text.encode()), "", owner=None).agent) == LAYERED
