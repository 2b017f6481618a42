"""Shared by the exercises that take a random generator."""

from typing import Any

import numpy as np

from tfml.exercises.declaration import Function, Note


def draws_from_rng(function: Function, *arguments: Any) -> bool:
    """Whether ``function(*arguments, rng)`` takes anything from ``rng``."""
    rng, twin = np.random.default_rng(0), np.random.default_rng(0)
    function(*arguments, rng)
    return rng.random() != twin.random() or rng.spawn(1)[0].random() != twin.spawn(1)[0].random()


def ignoring_rng(*arguments: Any) -> Note:
    return Note(
        "Your randomness does not come from rng, so the same seed will not give the same result.",
        lambda function: not draws_from_rng(function, *arguments),
    )
