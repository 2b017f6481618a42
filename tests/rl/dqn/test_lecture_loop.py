"""The notes' loop learns, and the tuned agent with its additions off is that loop."""

from itertools import islice

import gymnasium as gym
import numpy as np
import pytest

from tests.rl.dqn.test_estimator import Guess, Treadmill
from tfml.rl import (
    DQN,
    DQNConfig,
    MarsRover,
    ReplayBuffer,
    build_q_network,
    deep_q_learning,
    value_iteration,
)

QUICK = {"gamma": 0.5, "tau": 0.2, "batch_size": 32, "learn_every": 1, "rng": 0}


@pytest.mark.slow
def test_it_learns_the_rovers_exact_q():
    q_network = build_q_network(6, 2, (32,), random_state=0)
    list(deep_q_learning(MarsRover(), q_network, ReplayBuffer(1000), 120, alpha=0.03, **QUICK))
    np.testing.assert_allclose(q_network(np.eye(6)), value_iteration(MarsRover(), 0.5), atol=1)


def test_it_learns_past_a_time_out_from_states_that_share_an_array():
    q_network, buffer = build_q_network(1, 2, (8,), random_state=0), ReplayBuffer(100)
    scores = deep_q_learning(Treadmill(), q_network, buffer, 50, alpha=0.03, **QUICK)
    assert list(scores) == [3] * 50
    assert (buffer[-3].state, buffer[-3].next_state) == ([0], [1])
    np.testing.assert_allclose(q_network(np.array([[0], [1]])), 2, atol=0.1)


def test_the_agent_takes_the_same_steps():
    """This also holds the compiled round, and acting in NumPy, to the lecture's answer."""
    shared = {"gamma": 0.9, "tau": 0.1, "batch_size": 8, "epsilon_decay": 0.5}
    config = DQNConfig.notes(
        hidden=(8,), learning_starts=8, steps_per_round=4, updates_per_round=1, **shared
    )
    agent = DQN(config, random_state=0)
    q_network = build_q_network(4, 2, (8,), random_state=agent._seed)
    buffer, rng = ReplayBuffer(config.buffer_size), np.random.default_rng(1)
    agent._rng = np.random.default_rng(1)
    env = gym.make("CartPole-v1")
    scores = list(deep_q_learning(env, q_network, buffer, 5, learn_every=4, rng=rng, **shared))
    assert [episode.score for episode in islice(agent.training(env), 5)] == scores
    assert [each.action for each in agent.buffer_] == [each.action for each in buffer]
    for ours, lectures in zip(agent.q_network.get_weights(), q_network.get_weights(), strict=True):
        np.testing.assert_allclose(ours, lectures, atol=1e-5)
    assert np.abs(q_network.get_weights()[-1]).min() > 1e-3  # The bias has moved from 0.


@pytest.mark.parametrize(
    ("env", "sizes", "capacity", "error", "message"),
    [
        ("CartPole-v1", (4, 2), 50, TypeError, "make_env"),
        (MarsRover(), (4, 2), 50, ValueError, "4 inputs .* 6 states"),
        (Guess(), (2, 2), 50, ValueError, r"actions \(from 5\)"),
        (MarsRover(), (6, 2), 10, ValueError, "holds batch_size = 32"),
        (Treadmill(np.nan), (1, 2), 50, FloatingPointError, "check the rewards"),
    ],
)
def test_parts_that_do_not_fit_are_refused(env, sizes, capacity, error, message):
    with pytest.raises(error, match=message):
        next(deep_q_learning(env, build_q_network(*sizes, ()), ReplayBuffer(capacity), 1, **QUICK))
