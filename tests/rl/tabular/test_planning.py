"""Problems with no discount, rewards for moves, and Gymnasium's own tables."""

from itertools import product

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfml import rl

TAXI = next(name for name in gym.registry if name.startswith("Taxi-"))


def undiscounted_value(mdp, policy):
    """Σ Pᵗ R over 2⁴⁰ steps, by doubling."""
    states = np.arange(len(mdp.P))
    chain, total = mdp.P[states, policy] * ~mdp.terminal[:, None], mdp.R[states, policy]
    for _ in range(40):
        chain, total = chain @ chain, total + chain @ total
    return total


@pytest.mark.parametrize("misstep", [0, 0.1])
@pytest.mark.parametrize("rewards", [(1, 0, 0, 0, 7), (0, *[0] * 38, 3e-9), (-5, 0, 0, 0, 0, 2)])
def test_with_no_discount_the_rover_earns_what_q_says(rewards, misstep):
    rover = rl.MarsRover(rewards, misstep, start=len(rewards) // 2)
    Q = rl.value_iteration(rover, gamma=1)
    earned = rl.evaluate(rl.greedy_policy(Q), rover, episodes=200).mean
    assert earned == pytest.approx(Q[rover.start].max(), rel=0.05)


def test_waiting_does_not_keep_a_gain_that_is_always_lost_again():
    P = np.eye(3)[[[0, 1], [2, 2], [2, 2]]]  # Wait, or go on to win 1 and then lose 3.
    Q = rl.value_iteration(rl.MDP(P, [0, 1, -3], [False, False, True]), gamma=1)
    np.testing.assert_allclose(Q, [[0, -2], [-2, -2], [-3, -3]], atol=1e-12)


def test_a_reward_on_the_way_to_a_state_with_no_way_out_is_collected():
    P = np.eye(3)[[[0, 1], [2, 2], [2, 2]]]
    assert rl.greedy_policy(rl.value_iteration(rl.MDP(P, [0, 5, 0]), gamma=1))[0] == 1


@given(st.integers(0, 10**6))
def test_with_no_discount_the_greedy_policy_is_the_best_of_all_policies(seed):
    rng, n = np.random.default_rng(seed), 5
    P = rng.multinomial(2, np.ones(n) / n, (n, 2)) / 2
    P[:, 0] = np.eye(n)[rng.integers(n - 1, size=n)]  # Free moves, which can go round in circles.
    P[:, 1] = (P[:, 1] + np.eye(n)[-1]) / 2
    R = np.c_[np.zeros(n), rng.integers(-3, 4, n)]
    R[-1] = rng.integers(-2, 3)
    mdp = rl.MDP(P, R, np.arange(n) == n - 1)
    best = np.max([undiscounted_value(mdp, list(p)) for p in product([0, 1], repeat=n)], axis=0)
    Q = rl.value_iteration(mdp, gamma=1)
    np.testing.assert_allclose(Q.max(axis=1), best, atol=1e-8)
    np.testing.assert_allclose(undiscounted_value(mdp, rl.greedy_policy(Q)), best, atol=1e-8)


def test_a_reward_can_depend_on_the_action_and_on_where_it_leads():
    P = [[[0, 0.25, 0.75], [0, 1, 0]]] * 3
    R = np.zeros((3, 2, 3))
    R[0] = [[99, 8, 4], [99, 1, 99]]  # 0.25 × 8 + 0.75 × 4 = 5, against 1.
    mdp = rl.MDP(P, R, [False, True, True], start=0)
    np.testing.assert_allclose(rl.value_iteration(mdp, 0.5)[0], [5, 1])
    np.testing.assert_allclose(rl.bellman_backup(np.zeros((3, 2)), P, R, 0.5, [0, 1, 1])[0], [5, 1])
    assert set(rl.evaluate([0, 0, 0], mdp).scores) == {4, 8}
    assert set(rl.simulate_returns(mdp, [0, 0, 0], 0.5, 0, random_state=0)) == {4, 8}
    by_action = rl.MDP(P, [[5, 1], [0, 0], [0, 0]], [False, True, True], start=0)
    np.testing.assert_allclose(rl.value_iteration(by_action, 0.5), rl.value_iteration(mdp, 0.5))
    with pytest.raises(ValueError, match=r"R\(s, a\) or .* got \(3, 3\)"):
        rl.MDP(P, np.zeros((3, 3)))


@pytest.mark.parametrize("name", [TAXI, "CliffWalking-v1"])
def test_a_toy_text_table_foretells_each_real_episode(name):
    Q = rl.value_iteration(rl.MDP.from_gymnasium(name), gamma=1)
    for seed in range(10):
        steps = list(rl.play(rl.greedy_policy(Q), name, seed))
        assert sum(step.reward for step in steps) == pytest.approx(Q[steps[0].state].max())


def test_the_slippery_lake_is_crossed_14_times_in_17():
    lake = rl.MDP.from_gymnasium(gym.make("FrozenLake-v1"))
    Q = rl.value_iteration(lake, gamma=1)
    assert (lake.max_steps, lake.reset(seed=0)[0]) == (100, 0)
    assert Q[0].max() == pytest.approx(14 / 17)
    returns = rl.simulate_returns(lake, rl.greedy_policy(Q), 1, 0, 4000, random_state=0)
    assert returns.mean() == pytest.approx(14 / 17, abs=0.025)


def test_an_environment_that_its_table_does_not_describe_is_refused():
    with pytest.raises(TypeError, match="no table"):
        rl.MDP.from_gymnasium("CartPole-v1")
    with pytest.raises(ValueError, match="TransformReward"):
        rl.MDP.from_gymnasium(gym.wrappers.TransformReward(gym.make(TAXI), abs))


def test_an_endless_episode_is_cut_short():
    cliff, upwards = gym.make("CliffWalking-v1").unwrapped, [0] * 48
    assert len(list(rl.play(upwards, cliff))) == 10_000
    assert len(list(rl.play(upwards, cliff, max_steps=7))) == 7
    assert rl.evaluate(upwards, "CliffWalking-v1", 3, max_steps=20).mean == -20
