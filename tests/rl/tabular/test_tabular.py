import itertools

import numpy as np
import pandas as pd
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

from tfml.rl import (
    MDP,
    MarsRover,
    bellman_backup,
    discounted_return,
    greedy_policy,
    play,
    simulate_returns,
    value_iteration,
    value_iteration_steps,
)


def random_mdp(seed, states=4, actions=2):
    rng = np.random.default_rng(seed)
    P = rng.dirichlet(np.ones(states), size=(states, actions))
    return MDP(P, rng.normal(size=states), np.arange(states) == 0)


def exact_values(mdp, policy, gamma):
    """V = R + γ P V for one policy, by linear algebra."""
    P = mdp.P[np.arange(len(policy)), policy] * ~mdp.terminal[:, None]
    return np.linalg.solve(np.eye(len(P)) - gamma * P, mdp.R)


@pytest.mark.parametrize(
    ("rewards", "gamma", "expected"),
    [
        ([0, 0, 0, 100], 0.5, 12.5),
        ([0, 0, 0, 100], 0.9, 72.9),
        ([0, 0, -100], 0.5, -25),
        ([7, 5], 0, 7),
        (np.array([200, 200], dtype=np.uint8), 1, 400),
        ([], 0.5, 0),
    ],
)
def test_discounted_return(rewards, gamma, expected):
    assert discounted_return(rewards, gamma) == pytest.approx(expected)


def test_a_backup_takes_the_max_inside_the_expectation_and_stops_at_the_end():
    Q = [[10, 0], [0, 20]]
    P = [[[0.5, 0.5], [1, 0]], [[1, 0], [1, 0]]]
    new = bellman_backup(Q, P, [1, 2], 0.5, [False, True])
    np.testing.assert_allclose(new, [[1 + 0.5 * 15, 1 + 0.5 * 10], [2, 2]])


@pytest.mark.parametrize(
    ("gamma", "misstep", "left", "right"),
    [
        (0.5, 0, [50, 25, 12.5, 6.25], [12.5, 6.25, 10, 20]),
        (0.5, 0.1, [46.06, 21.25, 10.49, 6.72], [14.56, 7.02, 9.40, 18.52]),
        (0.9, 0, [90, 81, 72.9, 65.61], [72.9, 65.61, 59.05, 36]),
    ],
)
def test_the_rovers_worked_values(gamma, misstep, left, right):
    Q = value_iteration(MarsRover(misstep=misstep), gamma)
    np.testing.assert_allclose(Q.T, [[100, *left, 40], [100, *right, 40]], atol=0.005)


@given(st.integers(0, 10_000), st.floats(0, 0.95))
def test_value_iteration_finds_the_best_of_all_policies(seed, gamma):
    mdp = random_mdp(seed)
    values = [exact_values(mdp, p, gamma) for p in itertools.product(range(2), repeat=4)]
    Q = value_iteration(mdp, gamma)
    np.testing.assert_allclose(Q.max(axis=1), np.max(values, axis=0), atol=1e-8)


def test_each_sweep_carries_the_reward_one_state_further():
    sweeps = list(value_iteration_steps(MarsRover((100, 0, 0, 0, 0, 0)), 0.5))
    assert [np.count_nonzero(Q.max(axis=1)) for Q in sweeps[:5]] == [1, 2, 3, 4, 5]


def test_a_far_reward_still_shows_the_way():
    Q = value_iteration(MarsRover([0] * 99 + [1]), 0.5)
    assert (greedy_policy(Q)[1:-1] == MarsRover.RIGHT).all()


def test_a_discount_postpones_a_penalty():
    Q = value_iteration(MarsRover((-100, 0, 0, -100)), 0.9)
    assert greedy_policy(Q)[1:3].tolist() == [MarsRover.RIGHT, MarsRover.LEFT]


def test_an_endless_return_is_refused():
    rover = MarsRover((0, 1, 1, 0))
    with pytest.raises(ValueError, match="no finite return"):
        value_iteration(rover, 1, max_iter=500)
    with pytest.raises(ValueError, match="no finite return"):
        simulate_returns(rover, [0, 1, 0, 0], 1, start=1)


def test_walking_in_circles_is_worth_what_the_circle_pays():
    assert not simulate_returns(MarsRover(), [0, 1, 0, 0, 0, 0], 1, start=1).any()
    returns = simulate_returns(MarsRover((0, 1, 1, 0)), [0, 1, 0, 0], 0.99, start=1, episodes=2)
    np.testing.assert_allclose(returns, 100)


@pytest.mark.parametrize("mdp", [MarsRover(misstep=0.2), random_mdp(0, states=6)])
def test_simulation_agrees_with_the_expected_return(mdp):
    policy = [0, 0, 0, 0, 1, 1]
    returns = simulate_returns(mdp, policy, 0.8, start=3, episodes=20_000, random_state=0)
    error = returns.std() / np.sqrt(len(returns))
    assert returns.mean() == pytest.approx(exact_values(mdp, policy, 0.8)[3], abs=4 * error)


@pytest.mark.parametrize("misstep", [0, 0.3])
def test_the_rover_passes_gymnasiums_checker(misstep):
    check_env(MarsRover(misstep=misstep), skip_render_check=True)


def test_an_episode_pays_the_lectures_rewards():
    steps = list(play(lambda _: MarsRover.LEFT, MarsRover(start=3)))
    assert [(step.state, step.reward) for step in steps] == [(3, 0), (2, 0), (1, 0), (0, 100)]
    assert len(list(play(lambda s: s % 2, MarsRover(start=2, max_steps=7)))) == 7


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: MarsRover(misstep=1.5), "misstep"),
        (lambda: MarsRover((1, 2)), "two ends"),
        (lambda: MarsRover((1, np.nan, 2)), "NaN"),
        (lambda: MarsRover(start=6), "from 0 to 5"),
        (lambda: MarsRover().step(-1), "from 0 to 1"),
        (lambda: MDP(np.ones((2, 1, 2)), [0, 1]), r"P\[0, 0\]"),
        (lambda: MDP(np.ones((2, 2)), [0, 1]), "states, actions, states"),
        (lambda: MDP(np.ones((2, 1, 2)) / 2, [0, 1], [1]), "each of the 2 states"),
        (lambda: value_iteration(MarsRover(), 1.1), "gamma"),
        (lambda: simulate_returns(MarsRover(), [0, 2], 0.5, 1), "each of the 6 states"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_tables_from_pandas_give_the_arrays_result():
    rover = MarsRover(misstep=0.1)
    Q = value_iteration(rover, 0.5).round()
    states = pd.DataFrame({"R": rover.R, "end": rover.terminal}, [*"fedcba"]).convert_dtypes()
    table = pd.DataFrame(Q, states.index).convert_dtypes()
    np.testing.assert_allclose(
        bellman_backup(table, rover.P, states["R"], 0.5, states["end"]),
        bellman_backup(Q, rover.P, rover.R, 0.5, rover.terminal),
    )
    mdp = MDP(rover.P, states["R"].astype("category"), states["end"])
    np.testing.assert_array_equal(value_iteration(mdp, 0.5), value_iteration(rover, 0.5))
    np.testing.assert_array_equal(greedy_policy(table), greedy_policy(Q))
    assert discounted_return(states[["R"]], 0.5) == discounted_return(states["R"], 0.5) == 101.25


def test_minus_infinity_rules_an_action_out():
    assert greedy_policy([[-np.inf, -5], [1, 0]]).tolist() == [1, 0]


HALVES, R = np.full((2, 1, 2), 0.5), pd.Series([0, 1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: greedy_policy(pd.DataFrame({"left": ["10"], "right": ["9"]})), "'left' of Q"),
        (lambda: greedy_policy(pd.DataFrame({"left": [5], "right": [np.nan]})), "'right' of Q"),
        (lambda: greedy_policy(pd.DataFrame({"a": R, "b": pd.Categorical([5, None])})), "'b' of Q"),
        (lambda: discounted_return(pd.Series([1, None], dtype="Int64"), 0.5), "rewards .* row 1"),
        (lambda: bellman_backup([[0], [0]], HALVES, R, 0.5, ["False"] * 2), "terminal holds text"),
        (lambda: bellman_backup([[0], [0]], HALVES, R, 0.5, [1]), "each of the 2 states"),
        (lambda: bellman_backup([[0], [0]], HALVES, [1], 0.5, [0, 1]), "R has 1 values"),
        (lambda: MDP(HALVES, R, (R == 1)[::-1]), "R and terminal list the states in different"),
        (lambda: MDP(HALVES, R, pd.array([True, None])), "terminal holds a missing value"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
