"""States that come in parts, such as Blackjack's tuple, as the vectors that Gymnasium makes."""

import math
from functools import cache
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Tuple

from tfml._base.labels import is_frame

Layout = tuple[Any, ...]
_MISFITS = LookupError, TypeError, ValueError


def layout_of(space: gym.Space) -> Layout:
    """All that flattening needs to know of a space, as plain values that a saved file can hold."""
    match space:
        case Discrete():
            return "number", int(space.n), int(space.start)
        case MultiDiscrete():
            counts, starts = space.nvec.ravel().tolist(), space.start.ravel().tolist()
            return "numbers", space.shape, tuple(counts), tuple(starts)
        case Box() | MultiBinary():
            return "array", space.shape
        case Tuple():
            return "tuple", *map(layout_of, space.spaces)
        case Dict():
            return "dict", *((key, layout_of(part)) for key, part in space.spaces.items())
    raise ValueError(
        "A DQN needs a state that is Discrete, an array, or a Tuple or Dict of those; this "
        f"environment's holds {space}."
    )


@cache
def space_of(layout: Layout) -> gym.Space:
    """The inverse of ``layout_of``, except that an array has no bounds."""
    match layout:
        case "number", n, start:
            return Discrete(n, start=start)
        case "numbers", shape, counts, starts:
            return MultiDiscrete(np.reshape(counts, shape), start=np.reshape(starts, shape))
        case "array", shape:
            return Box(-math.inf, math.inf, shape)
        case "tuple", *parts:
            return Tuple(map(space_of, parts))
    return Dict([(key, space_of(part)) for key, part in layout[1:]])


def flattened(states: Any, layout: Layout) -> np.ndarray:
    """One state as a vector, or several as the rows of a matrix."""
    space = space_of(layout)
    if is_frame(states):
        states = states.to_dict("records") if isinstance(space, Dict) else states.to_numpy()
    try:
        try:
            return np.asarray(gym.spaces.flatten(space, _fitted(states, space)))
        except _MISFITS:
            rows = [gym.spaces.flatten(space, _fitted(state, space)) for state in states]
            return np.reshape(np.array(rows), (len(rows), gym.spaces.flatdim(space)))
    except _MISFITS:
        raise ValueError(f"A state must fit {space}; got {states!r:.80}.") from None


def _fitted(state: Any, space: Any) -> Any:
    """The state, or an error if it does not fit. Gymnasium would flatten a misfit silently."""
    if isinstance(space, Tuple):
        return tuple(_fitted(*pair) for pair in zip(state, space.spaces, strict=True))
    if isinstance(space, Dict):
        return {key: _fitted(state[key], part) for key, part in space.spaces.items()}
    values = np.asarray(state, dtype=float)
    if values.ndim > len(space.shape) or not np.isfinite(values).all():
        raise ValueError
    values = values.reshape(space.shape)
    if isinstance(space, Box):
        return values
    if (values % 1).any() or not space.contains(values.astype(np.int64)):
        raise ValueError
    return values.astype(np.int64)
