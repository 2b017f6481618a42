import numpy as np
import pytest

from tfml.backend import keras, tf
from tfml.rl import (
    build_q_network,
    build_state_action_network,
    compute_loss,
    decay_epsilon,
    double_q,
    epsilon_greedy,
    for_every_action,
    soft_update,
)


def online(states):
    return states * [1.0, 2.0]


def target(states):
    return states * [10.0, 3.0]


STATES, NEXT_STATES = [[1.0], [2.0]], [[1.0], [-1.0]]


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int64, np.uint8])
@pytest.mark.parametrize("shape", [(2,), (2, 1)])
def test_the_loss_by_hand(dtype, shape):
    actions, rewards, done = (np.array(x, dtype).reshape(shape) for x in ([1, 0], [1, 5], [0, 1]))
    loss = compute_loss((STATES, actions, rewards, NEXT_STATES, done), 0.985, online, target)
    # The first goes on, so y = 1 + 0.985 · 10. The second ended, so y = 5. Both Q are 2.
    assert float(loss) == pytest.approx(((10.85 - 2) ** 2 + (5 - 2) ** 2) / 2)


def test_actions_that_count_from_one_are_refused():
    with pytest.raises(ValueError, match="Actions count from 0 to 1"):
        compute_loss((STATES, [1, 2], [0, 0], NEXT_STATES, [0, 0]), 0.5, online, target)


def test_double_q_values_the_online_networks_choice():
    experiences = STATES, [1, 0], [0, 0], NEXT_STATES, [False, False]
    loss = compute_loss(experiences, 1.0, online, double_q(online, target))
    # The online network picks actions 1 and 0, which the target values at 3 and -10.
    assert float(loss) == pytest.approx(((3 - 2) ** 2 + (-10 - 2) ** 2) / 2)


def test_the_targets_come_first_and_pass_no_gradient():
    w, calls = tf.Variable(3.0), []

    def network(states):
        calls.append(float(states[0, 0]))
        return w * states

    with tf.GradientTape() as tape:
        loss = compute_loss(([[1]], [0], [0], [[2]], [0]), 1.0, network, network)
    assert calls == [2, 1]
    assert float(tape.gradient(loss, w)) == pytest.approx(-2 * (6 - 3))


def test_soft_update():
    q_network, target_network = (build_q_network(2, 2, (3,), random_state=s) for s in (0, 1))
    new, old = q_network.get_weights(), target_network.get_weights()
    soft_update(q_network, target_network, 0.01)
    for w, before, after in zip(new, old, target_network.get_weights(), strict=True):
        np.testing.assert_allclose(after, 0.01 * w + 0.99 * before, atol=1e-7)
    np.testing.assert_array_equal(q_network.get_weights()[0], new[0])


def test_the_courses_network():
    layers = build_q_network(8, 4).layers
    relu, linear = keras.activations.relu, keras.activations.linear
    assert [(x.units, x.activation) for x in layers] == [(64, relu), (64, relu), (4, linear)]


def test_the_first_network_takes_twelve_inputs_once_per_action():
    network = build_state_action_network(8, 4, random_state=0)
    assert (network.input_shape, network.output_shape) == ((None, 12), (None, 1))
    state = np.linspace(-1, 1, 8)
    one_by_one = network(np.hstack([np.tile(state, (4, 1)), np.eye(4)]))
    np.testing.assert_allclose(for_every_action(network, 4)(state[None])[0], one_by_one[:, 0], 1e-4)


@pytest.mark.parametrize("epsilon", [0, 0.4, 1])
def test_epsilon_greedy_explores_every_action_evenly(epsilon):
    rng = np.random.default_rng(0)
    actions = [epsilon_greedy([[1, 9, 3, 2]], epsilon, rng) for _ in range(4000)]
    expected = epsilon / 4 + (1 - epsilon) * np.array([0, 1, 0, 0])
    np.testing.assert_allclose(np.bincount(actions, minlength=4) / 4000, expected, atol=0.03)


def test_epsilon_greedy_refuses_several_states():
    with pytest.raises(ValueError, match="one state's"):
        epsilon_greedy([[1, 2], [3, 9]], 0, np.random.default_rng(0))


@pytest.mark.parametrize(("before", "after"), [(1, 0.5), (0.15, 0.1), (0.1, 0.1), (0.04, 0.04)])
def test_epsilon_decays_to_its_end_and_never_rises(before, after):
    assert decay_epsilon(before, 0.5, 0.1) == after
