from functools import partial

import numpy as np
import pytest

from tfml.backend import tf
from tfml.rl import (
    DQNConfig,
    Experience,
    GreedyPolicy,
    Spaces,
    build_q_network,
    build_state_action_network,
    compute_loss,
    for_every_action,
)
from tfml.rl.dqn._fast import numpy_network
from tfml.rl.dqn.learner import Learner


@pytest.mark.parametrize("hidden", [(), (5, 4)])
def test_numpy_gives_what_either_keras_network_does(hidden):
    rng = np.random.default_rng(0)
    first = for_every_action(build_state_action_network(3, 2, hidden), 2)
    for network in build_q_network(3, 2, hidden), first:
        network.set_weights([rng.normal(size=each.shape) for each in network.weights])
        x = rng.normal(size=(6, 3)).astype(np.float32)
        found = numpy_network.q_values(network.get_weights(), x)
        np.testing.assert_allclose(found, network(x), atol=1e-4)


@pytest.mark.parametrize("architecture", ["all_actions", "state_action"])
def test_numpy_gives_what_the_tuned_network_does_in_the_users_units(architecture):
    rng, mean, scale = np.random.default_rng(0), np.float32([5, -3]), np.float32([2, 0.1])
    learner = Learner(DQNConfig(hidden=(5, 4), architecture=architecture), Spaces(2, 3), 0)
    learner.units.standardize(mean, scale)
    learner.units.unit.assign(50)
    network = learner.q_network
    network.set_weights([rng.normal(size=each.shape) for each in network.weights])
    additions = {"layer_norm": True, "dueling": architecture == "all_actions"}
    policy = GreedyPolicy(Spaces(2, 3), network.get_weights(), mean, scale, 50, **additions)
    states = rng.normal(mean, scale, (6, 2)).astype(np.float32)
    np.testing.assert_allclose(policy.q_values(states), network(states), atol=1e-3)
    np.testing.assert_allclose(policy.q_values(states[0]), network(states)[0], atol=1e-3)


def test_a_compiled_round_is_its_updates_one_by_one():
    rng, config = (
        np.random.default_rng(0),
        DQNConfig(hidden=(4,), updates_per_round=3, batch_size=8),
    )
    fast, plain = (Learner(config, Spaces(2, 2), 7) for _ in range(2))
    (s, s2), (a, done) = rng.normal(size=(2, 3, 8, 2)), rng.integers(2, size=(2, 3, 8))
    batches = Experience(*map(np.float32, (s, a, rng.normal(size=(3, 8)), s2, done)))
    fast.learn(batches, k=np.ones((3, 8)), unit=1, loss=None)
    update = partial(plain.update, compute_loss, config.gamma)
    losses = [update(*map(tf.constant, b), tf.ones(8)) for b in zip(*batches, strict=True)]
    assert fast.outcome()[0] == pytest.approx(np.mean(losses), rel=1e-5)
    for found, expected in zip(fast.state()[:-2], plain.state()[:-2], strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-5)
