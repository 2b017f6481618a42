"""Putting one experience into the replay buffer."""

from collections import deque
from collections.abc import Callable

import numpy as np

from tfml import rl
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    maxlen, (s, s2) = draw.count(), draw.numbers(2, draw.count())
    stored = min(draw.count(least=0), maxlen)
    endings = (draw.flags(2) == 1).tolist()
    return maxlen, stored, s, draw.count(least=0), float(draw.numbers(1)[0]), s2, *endings


def buffer_afterwards(
    function: Callable,
    maxlen: int,
    already_stored: int,
    s: np.ndarray,
    a: int,
    r: float,
    s2: np.ndarray,
    terminated: bool,
    truncated: bool,
) -> dict:
    earlier = [rl.Experience(s.copy(), 0, 100 + t, s.copy(), False) for t in range(already_stored)]
    buffer = deque(earlier, maxlen)
    function(buffer, s, a, r, s2, terminated, truncated)
    s[:] = s2[:] = 99
    names = {id(experience): f"old {t + 1}" for t, experience in enumerate(earlier)}
    found: dict = {"buffer": ", ".join(names.get(id(each), "new") for each in buffer)}
    if buffer and id(buffer[-1]) not in names:
        found["new, once the caller has filled s and s2 with 99"] = tuple(buffer[-1])
    return found


exercise = Exercise(
    rl.store_transition,
    inputs=inputs,
    observe=buffer_afterwards,
    changes=["buffer"],
    hints=[
        "Append one tuple, (s, a, r, s2, done). A full deque drops its oldest entry by itself.",
        "done means that there is no future to count. A time-out does not mean that.",
        "The caller may write the next state into the same arrays, so store copies of s and s2.",
    ],
    mistakes=[
        Mistake(
            "time-out as ending",
            "You marked a time-out as done; s2 still had a future, so only terminated counts.",
            {"bool(terminated)": "terminated or truncated"},
        ),
        Mistake(
            "newest dropped",
            "When the buffer is full you drop the new experience; it is the oldest that goes.",
            {"    buffer.append": "    if len(buffer) < buffer.maxlen: buffer.append"},
        ),
        Mistake(
            "state aliased",
            "You stored the caller's own array, which changes when it is reused; store a copy.",
            [
                {"np.array(s)": "s", "np.array(s2)": "s2"},
                {"np.array(s)": "s"},
                {"np.array(s2)": "s2"},
            ],
        ),
    ],
)
