"""Shared by the exercises that take a random generator."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tfml.exercises.declaration import Function, Note
from tfml.exercises.values import close, plain


def draws_from_rng(function: Function, *arguments: Any) -> bool:
    """Whether ``function(*arguments, rng)`` takes anything from ``rng``."""
    rng, twin = np.random.default_rng(0), np.random.default_rng(0)
    function(*arguments, rng)
    return rng.random() != twin.random() or rng.spawn(1)[0].random() != twin.spawn(1)[0].random()


def ignoring_rng(*arguments: Any) -> Note:
    def results(function: Function, seed: int) -> list[Any]:
        rng = np.random.default_rng(seed)
        found = (function(*arguments, rng) for _ in range(60))
        return [plain(list(each) if isinstance(each, Iterator) else each) for each in found]

    def applies(function: Function) -> bool:
        first, again, other = (results(function, seed) for seed in (0, 0, 1))
        return not close(first, again, 0) or close(first, other, 0)

    return Note(
        "Your randomness does not all come from rng, so the seed does not decide the result. "
        "Draw from rng, not from np.random or random.",
        applies,
    )
