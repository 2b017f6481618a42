import numpy as np

from tfml.rl import ReplayBuffer, epsilon_greedy, store_transition
from tfml.rl.dqn.exploration import Explorer

Q = np.array([1.0, 0.0, 0.0])


def actions(states, rewards, epsilon, thorough=True):
    explorer = Explorer(ReplayBuffer(10_000), 3, np.random.default_rng(0), thorough)
    taken = []
    for state, reward in zip(np.float32(states), rewards, strict=True):
        taken.append(explorer.choose(state, Q, epsilon))
        explorer.observe(state, taken[-1], reward)
    return np.array(taken)


def longest_random_run(taken):
    runs = np.split(taken, np.flatnonzero(np.diff(taken)) + 1)
    return max(len(run) for run in runs if run[0])


def test_unless_thorough_it_is_the_lectures_epsilon_greedy():
    rng = np.random.default_rng(0)
    expected = [epsilon_greedy(Q, 0.3, rng) for _ in range(50)]
    assert actions(np.zeros(50), np.zeros(50), 0.3, thorough=False).tolist() == expected


def test_a_random_action_is_held_only_while_the_reward_stays_the_same():
    steps = np.arange(2000)
    assert longest_random_run(actions(steps, 0 * steps, 0.3)) > 20
    assert longest_random_run(actions(steps, steps, 0.3)) < 6


def test_a_familiar_state_has_every_action_tried_and_a_new_one_does_not():
    assert np.bincount(actions(np.zeros(200), np.zeros(200), 0)).tolist() == [180, 10, 10]
    assert not actions(np.arange(200), np.zeros(200), 0).any()


def test_it_remembers_what_the_buffer_does():
    buffer, (a, b, c) = ReplayBuffer(2), np.float32([[0], [1], [2]])
    for state in a, b:
        store_transition(buffer, state, 0, 0, state, False, False)
    explorer = Explorer(buffer, 3, np.random.default_rng(0), thorough=True)
    assert [explorer.has_met(state) for state in (a, b, c)] == [True, True, False]
    explorer.observe(c, 0, 0)
    assert [explorer.has_met(state) for state in (a, b, c)] == [False, True, True]
