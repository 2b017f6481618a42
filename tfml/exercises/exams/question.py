"""What a question consists of."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from string import ascii_lowercase

import numpy as np

# Two decimals are enough, whether they were rounded or cut off.
TOLERANCE = 0.01


@dataclass(frozen=True)
class Part:
    """One number to find. ``working`` is ``rule`` with the numbers put in, as Python would read it.

    ``mistakes`` maps what to tell the learner to the number that the mistake gives.
    ``from_earlier`` holds the ways to work it from the answers to earlier parts, named by letter.
    """

    asks: str
    answer: float
    rule: str
    working: str
    mistakes: Mapping[str, float] = field(default_factory=dict)
    from_earlier: tuple[str, ...] = ()

    def is_clear(self) -> bool:
        """Whether no number could be taken for two of the answer, the mistakes and a guess of 0."""
        numbers = [0, self.answer, *self.mistakes.values()]
        return all(abs(u - v) > 2 * TOLERANCE for u, v in combinations(numbers, 2))


@dataclass(frozen=True)
class Question:
    title: str
    text: str
    parts: tuple[Part, ...]

    @property
    def lettered(self) -> dict[str, Part]:
        return dict(zip(ascii_lowercase, self.parts, strict=False))


def whole(rng: np.random.Generator, low: int, high: int, n: int) -> list[int]:
    """n whole numbers from ``low`` to ``high``, both included."""
    return rng.integers(low, high + 1, size=n).tolist()


def added(terms: Iterable[object]) -> str:
    return " + ".join(map(str, terms))
