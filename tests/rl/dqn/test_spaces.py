"""States that come in parts. Gymnasium's own ``flatten`` is the oracle."""

from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pandas as pd
import pytest
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Text, Tuple

from tfml.rl import Spaces

HAND = Tuple([Discrete(4), Discrete(3, start=1), Discrete(2)])
NAMED = Dict([("speed", Box(-1, 1, (1,))), ("gear", Discrete(2))])


def spaces_of(states):
    return Spaces.of(SimpleNamespace(observation_space=states, action_space=Discrete(2)))


@pytest.mark.parametrize(
    "space",
    [
        HAND,
        NAMED,
        Box(0, 255, (2, 3), np.uint8),
        Tuple([Box(0, 1, ()), Box(0, 1, (), np.float64)]),
        Dict(z=Tuple([MultiBinary(2), NAMED]), a=MultiDiscrete([[2, 3]], start=[[-1, 4]])),
    ],
)
def test_one_state_or_many_are_flattened_as_gymnasium_does(space):
    space.seed(0)
    states = [space.sample() for _ in range(3)]
    expected = np.float32([gym.spaces.flatten(space, state) for state in states])
    spaces = spaces_of(space)
    np.testing.assert_array_equal(spaces.checked(states[0]), expected[0])
    np.testing.assert_array_equal(spaces.checked(states), expected)
    assert spaces.state_size == expected.shape[1]


def test_a_frame_has_a_state_in_each_row():
    frame = pd.DataFrame({"gear": [1, 0], "speed": [0.5, 3]})
    assert spaces_of(NAMED).checked(frame).tolist() == [[0.5, 0, 1], [3, 1, 0]]
    hands = pd.DataFrame({"total": [3], "dealer": [1], "ace": [True]})
    assert spaces_of(HAND).checked(hands).tolist() == [[0, 0, 0, 1, 1, 0, 0, 0, 1]]


@pytest.mark.parametrize("state", [(1, 0, 0), (-1, 1, 0), (1.5, 1, 0), (1, 1), 7, (1, np.nan, 0)])
def test_a_misfit_is_refused(state):
    with pytest.raises(ValueError, match="A state must fit Tuple"):
        spaces_of(HAND).checked(state)


def test_a_part_that_is_no_number_is_named():
    with pytest.raises(ValueError, match="holds Text"):
        spaces_of(Dict(mission=Text(5)))
