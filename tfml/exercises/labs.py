"""Two functions that the course's own labs write with other names and other arguments."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from tfml.exercises.declaration import Exercise, Function


class Lab(NamedTuple):
    exercise: str
    parameters: dict[str, str]  # The lab's name for each of the exercise's that it has.
    call: Callable[..., Any]  # call(function, *the exercise's arguments)

    def adapted(self, function: Function) -> Function:
        return functools.wraps(function)(lambda *arguments: self.call(function, *arguments))


def _with_global_generator(function: Function, X: Any, K: int, rng: np.random.Generator) -> Any:
    """The lab draws from NumPy's global generator, so seed it from rng, and then put it back."""
    state = np.random.get_state()  # noqa: NPY002
    np.random.seed(rng.integers(2**32))  # noqa: NPY002
    try:
        return function(X, K)
    finally:
        np.random.set_state(state)  # noqa: NPY002


LABS = {
    "kMeans_init_centroids": Lab("init_centroids", {"X": "X", "K": "K"}, _with_global_generator),
    "cofi_cost_func_v": Lab(
        "cofiCostFuncV",
        {"X": "X", "W": "W", "b": "b", "Ynorm": "Y", "R": "R", "lambda_": "lambda_"},
        lambda function, *arguments: function(*arguments[:5], arguments[-1]),
    ),
}


def lab_of(exercise: Exercise, function: Function) -> Lab | None:
    """The lab, if ``function`` answers this exercise under the lab's name."""
    lab = LABS.get(getattr(function, "__name__", ""))
    return lab if lab and lab.exercise == exercise.name else None


def spellings(name: str) -> list[str]:
    """The names under which the exercise may be answered."""
    return [*(each for each, lab in LABS.items() if lab.exercise == name), name]


def written_as(name: str, function: Function) -> str:
    """Which of the exercise's spellings ``function`` has."""
    own = getattr(function, "__name__", name)
    return own if own in spellings(name) else name
