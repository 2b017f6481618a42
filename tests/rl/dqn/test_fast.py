import numpy as np
import pytest

from tfml.backend import tf
from tfml.rl import (
    DQNConfig,
    Experience,
    Spaces,
    build_q_network,
    build_state_action_network,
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


def test_a_compiled_round_is_its_updates_one_by_one():
    rng, ones = np.random.default_rng(0), np.ones(2, np.float32)
    fast, plain = (Learner(DQNConfig(hidden=(4,)), Spaces(2, 2), 0, ones, ones) for _ in range(2))
    (s, s2), (a, done) = rng.normal(size=(2, 3, 8, 2)), rng.integers(2, size=(2, 3, 8))
    batches = Experience(*map(np.float32, (s, a, rng.normal(size=(3, 8)), s2, done)))
    fast.learn(batches, k=np.ones((3, 8)))
    losses = [plain.update(*map(tf.constant, b), tf.ones(8)) for b in zip(*batches, strict=True)]
    assert fast.outcome()[0] == pytest.approx(np.mean(losses), rel=1e-5)
    for found, expected in zip(fast.state()[:-1], plain.state()[:-1], strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-5)
