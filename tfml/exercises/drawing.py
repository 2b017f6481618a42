"""Seeded inputs that start small enough to work by hand, and grow."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

Option = TypeVar("Option")

LARGEST_SIZE = 12


@dataclass(frozen=True)
class Draw:
    """What an exercise's ``inputs`` draws from.

    Parameters
    ----------
    rng : Generator
    size : int
        It grows from 1 to 12 over the trials.
    scale : float
        The unit of ``numbers`` of either sign. It is 1, except in the large and the tiny trials.

    Examples
    --------
    >>> draw = Draw(np.random.default_rng(0), size=1)
    >>> draw.numbers(2, 3).shape
    (2, 3)
    """

    rng: np.random.Generator
    size: int
    scale: float = 1

    def count(self, least: int = 1) -> int:
        """A length, from ``least`` to ``least + size``.

        Parameters
        ----------
        least : int

        Returns
        -------
        length : int
        """
        return least + int(self.rng.integers(self.size + 1))

    def numbers(self, *shape: int, low: float = -5, high: float = 5) -> np.ndarray:
        """Floats from ``low`` to ``high``: round in small trials, with more digits later.

        Parameters
        ----------
        *shape : int
        low, high : float

        Returns
        -------
        numbers : array of that shape
        """
        digits = (self.size > 2) + (self.size > 5) + (high - low <= 2)
        drawn = self.rng.uniform(low, high, shape).round(digits).clip(low, high) + 0.0  # No -0.
        return drawn * self.scale if low < 0 < high else drawn

    def flags(self, *shape: int, chance: float = 0.5) -> np.ndarray:
        """Integers that are 1 with this chance, and otherwise 0.

        Parameters
        ----------
        *shape : int
        chance : float

        Returns
        -------
        flags : array of that shape
        """
        return (self.rng.random(shape) < chance).astype(int)

    def choice(self, options: Sequence[Option]) -> Option:
        """One of the options, each with the same chance.

        Parameters
        ----------
        options : list

        Returns
        -------
        option : object
        """
        return options[int(self.rng.integers(len(options)))]
