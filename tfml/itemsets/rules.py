"""Association rules: each way to split a frequent itemset into "if" and "then"."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from tfml._base.validation import as_vector, check_integer, check_number, listed
from tfml.itemsets.baskets import read_lists
from tfml.itemsets.level import Level
from tfml.itemsets.limits import MAX_RESULTS, TooManyResultsError, as_fraction
from tfml.itemsets.ragged import ranges, starts_of
from tfml.itemsets.results import dictionary_order, named


def association_rules(
    itemsets: pd.DataFrame,
    min_confidence: float = 0.5,
    *,
    min_lift: float = 0.0,
    max_rules: int = MAX_RESULTS,
) -> pd.DataFrame:
    """Every rule A → B with A ∪ B in ``itemsets``, the result of ``apriori`` or ``fp_growth``.

    The frame has ``antecedent`` (A), ``consequent`` (B), the ``count`` and ``support`` of A ∪ B,
    ``confidence``, ``lift`` and ``interest``. It is sorted by descending confidence, then by A and
    by B in the miners' order. More than ``max_rules`` confident rules are refused.
    """
    threshold = as_fraction("min_confidence", min_confidence, above_zero=False)
    check_number("min_lift", min_lift)
    check_integer("max_rules", max_rules)
    lattice = _Lattice(itemsets)

    found, n_rules = [np.empty((3, 0), np.intp)], 0
    for size in range(len(lattice.levels) - 1, 1, -1):
        for rules in _confident_splits(lattice, size, threshold):
            found.append(rules)
            if (n_rules := n_rules + rules.shape[1]) > max_rules:
                raise TooManyResultsError(
                    f"A confidence of {min_confidence} gives more than {max_rules:,} rules. Raise "
                    "min_confidence, or mine fewer itemsets (a higher min_support, or max_len=3). "
                    "If you have the memory, about 150 bytes a rule, raise max_rules."
                )
    whole, A, B = np.hstack(found)
    counts, n_baskets = lattice.counts, lattice.n_baskets
    confidence = counts[whole] / counts[A]
    lift = (counts[whole] * n_baskets) / (counts[A] * counts[B])

    order = np.flatnonzero(lift >= min_lift)
    order = order[(A[order] * len(counts) + B[order]).argsort()]
    order = order[np.argsort(-confidence[order], kind="stable")]
    count, confidence, A, B = counts[whole[order]], confidence[order], A[order], B[order]
    columns = {
        "antecedent": pd.Series(lattice.tuples[A], dtype=object, copy=False),
        "consequent": pd.Series(lattice.tuples[B], dtype=object, copy=False),
        "count": count,
        "support": count / n_baskets,
        "confidence": confidence,
        "lift": lift[order],
        "interest": confidence - counts[B] / n_baskets,
    }
    return pd.DataFrame(columns, copy=False)


class _Lattice:
    """The user's frame as linked levels. Row i of ``levels[k]`` is itemset ``first[k] + i``."""

    def __init__(self, frame: Any) -> None:
        if not isinstance(frame, pd.DataFrame) or {"itemset", "count", "support"} - set(frame):
            raise TypeError(
                "itemsets must be the frame that apriori or fp_growth returns, with the columns "
                "'itemset', 'count' and 'support'."
            )
        sets, _ = read_lists(frame["itemset"].tolist(), "itemset")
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
        counts, self.n_baskets = _read_counts(frame)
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


def _read_counts(frame: pd.DataFrame) -> tuple[np.ndarray, int]:
    """The counts, and the number of baskets that they and the supports imply."""
    counts, shares = (as_vector(frame[name], f"Column {name!r}") for name in ("count", "support"))
    if not len(counts):
        return counts.astype(np.int64), 1
    if counts.min() >= 1 and shares.min() > 0:
        n_baskets = round(counts.max() / shares.max())
        if np.allclose(shares * n_baskets, counts.round(), rtol=1e-6, atol=0):
            return counts.astype(np.int64), n_baskets
    raise ValueError(
        "The columns 'count' and 'support' do not fit one number of baskets. Pass the result of "
        "one search, without rounding it."
    )


def _confident_splits(lattice: _Lattice, size: int, threshold: Fraction) -> Iterator[np.ndarray]:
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
