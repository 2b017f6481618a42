"""The confident rules among very many itemsets, with each split of a level made in one call.

This is another algorithm than trying every split: it stops at the first that is not confident.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from tfml._base.validation import listed
from tfml.itemsets._fast.flat_lists import ranges, starts_of
from tfml.itemsets._fast.itemset_lattice import Level
from tfml.itemsets.baskets import Baskets
from tfml.itemsets.results import dictionary_order, named


class Lattice:
    """Itemsets as linked levels. Row i of ``levels[k]`` is itemset ``first[k] + i``."""

    def __init__(self, sets: Baskets, counts: np.ndarray) -> None:
        self.names, starts = sets.names, starts_of(sets.lengths)
        self.levels = [Level(np.empty((1, 0), np.intp), np.empty((0, 1), np.intp), 0)]
        self.first, positions = [0], np.empty(0, np.intp)
        for size in range(1, sets.lengths.max(initial=0) + 1):
            which = np.flatnonzero(sets.lengths == size)
            rows = sets.codes[starts[which, None] + np.arange(size)]
            order = dictionary_order(rows)
            self.levels.append(self._linked(rows[order]))
            self.first.append(len(positions))
            positions = np.append(positions, which[order])
        tuples = (each for level in self.levels[1:] for each in named(level.rows, self.names))
        self.tuples = np.fromiter(tuples, object, len(positions))
        self.counts = counts[positions]

    def _linked(self, rows: np.ndarray) -> Level:
        """The next level up, once it is seen to hold no set twice and to lack no subset."""
        if (repeated := (rows[1:] == rows[:-1]).all(axis=1)).any():
            twice = tuple(self.names[rows[repeated.argmax()]])
            raise ValueError(f"The itemset {twice} is listed twice. Pass the result of one search.")
        prefix, below = np.zeros(len(rows), np.intp), self.levels[-1]
        for j, level in enumerate(self.levels[1:]):
            prefix = self._required(level.find(prefix, rows[:, j]), rows)
        others = [below.find(without[prefix], rows[:, -1]) for without in below.subsets]
        subsets = np.array([*others, prefix], dtype=np.intp)
        self._required(subsets.min(axis=0), rows)
        return Level(rows, subsets, len(self.names))

    def _required(self, positions: np.ndarray, rows: np.ndarray) -> np.ndarray:
        if (positions < 0).any():
            raise ValueError(
                f"A subset of the itemset ({listed(self.names[rows[positions.argmin()]], 20)}) is "
                "missing, and its count is needed. Pass all the itemsets, and filter the rules."
            )
        return positions


def confident_splits(lattice: Lattice, size: int, threshold: Fraction) -> Iterator[np.ndarray]:
    """Batches (3, n) of rules from the itemsets of one size: the numbers of A ∪ B, A and B.

    Items move from A to B one at a time, left to right. A smaller A is in more baskets, so the
    confidence can only fall, and a rule that fails needs no further look.
    """
    levels, first, counts = lattice.levels, lattice.first, lattice.counts
    everything = np.arange(len(levels[size]))
    zeros = np.zeros_like(everything)
    # Each entry is the size of B, and rules as (whole, A, B, the first column that may move).
    pending = [(0, np.array([everything, everything, zeros, zeros]))]
    while pending:
        moved, rules = pending.pop()
        if rules.shape[1] > 2**16:
            pending += [(moved, half) for half in np.array_split(rules, 2, axis=1)]
            continue
        choices = size - rules[3]
        whole, A, B = np.repeat(rules[:3], choices, axis=1)
        column = ranges(rules[3], choices)
        A = levels[size - moved].subsets[column - moved, A]
        moved += 1
        both, with_a = counts[first[size] + whole], counts[first[size - moved] + A]
        confident = both * threshold.denominator >= with_a * threshold.numerator
        whole, A, B, column = whole[confident], A[confident], B[confident], column[confident]
        B = levels[moved].find(B, levels[size].rows[whole, column])
        yield np.array([first[size] + whole, first[size - moved] + A, first[moved] + B])
        if moved < size - 1 and len(whole):
            pending.append((moved, np.array([whole, A, B, column + 1])))
