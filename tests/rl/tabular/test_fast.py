import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import issparse

from tfml.rl import MDP, bellman_backup, discounted_return, simulate_returns, value_iteration_steps
from tfml.rl.tabular._fast import StackedTransitions, next_state_search


@st.composite
def mdps(draw):
    states, actions = draw(st.integers(2, 8)), draw(st.integers(1, 3))
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    P = rng.multinomial(5, np.ones(states) / states, (states, actions)) / 5
    return MDP(P, rng.normal(size=states), np.arange(states) == 0)


@given(mdps())
def test_each_sweep_is_the_lectures_backup(mdp):
    expected = np.zeros(mdp.P.shape[:2])
    for Q in value_iteration_steps(mdp, 0.5, tol=1e-3):
        expected = bellman_backup(expected, mdp.P, mdp.R, 0.5, mdp.terminal)
        np.testing.assert_allclose(Q, expected, atol=1e-12)


@given(mdps())
def test_the_search_draws_the_states_that_the_mdp_would(mdp):
    s = np.arange(50) % len(mdp.R)
    found = next_state_search(mdp.P[:, 0], np.random.default_rng(0))(s)
    np.testing.assert_array_equal(found, mdp.next_states(s, 0, np.random.default_rng(0)))


@given(mdps())
def test_a_simulated_return_is_the_lectures_return_of_that_episode(mdp):
    rng, states = np.random.default_rng(0), [1]
    while not mdp.terminal[states[-1]] and len(states) < 60:
        states.append(mdp.next_states(states[-1], 0, rng))
    [found] = simulate_returns(mdp, [0] * len(mdp.R), 0.5, 1, episodes=1, random_state=0)
    np.testing.assert_allclose(found, discounted_return(mdp.R[states], 0.5), atol=1e-10)


def test_leaving_out_the_zeros_of_a_large_maze_changes_no_sweep():
    rng = np.random.default_rng(0)
    P = rng.multinomial(3, np.ones(150) / 150, (150, 2)) / 3
    mdp, expected = MDP(P, rng.normal(size=150), np.arange(150) == 0), np.zeros((150, 2))
    assert issparse(StackedTransitions(P)._rows)
    for Q in value_iteration_steps(mdp, 0.5, tol=1e-3):
        expected = bellman_backup(expected, mdp.P, mdp.R, 0.5, mdp.terminal)
        np.testing.assert_allclose(Q, expected, atol=1e-12)
