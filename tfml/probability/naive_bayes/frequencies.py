"""How often each class has each value, for all the counts and categories of a table at once.

A *cell* is one value of one column. It is kept as the complex number column + value·i, since NumPy
sorts and searches those by column first, and by value within each column.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from tfml._base.blocks import blocks
from tfml._base.columns import UNSEEN, Columns, distinct_values
from tfml._base.rounding import equal_up_to_rounding
from tfml.probability.naive_bayes._fast import word_counts
from tfml.probability.naive_bayes.features import only
from tfml.probability.naive_bayes.lecture import laplace_smoothing, ordered_frequencies

_MOST_VALUES = 128  # In a column of numbers with more, neighbours share a cell.


@dataclass(frozen=True, eq=False)
class Frequencies:
    """The ``cells`` (C,) in order, and their ``counts`` (K, C). A number goes to its nearest cell.

    ``words`` (D,) marks the columns whose 0 is left out, and ``categories`` those without an order.
    """

    words: np.ndarray
    categories: np.ndarray
    cells: np.ndarray
    counts: np.ndarray
    alpha: float = 1.0

    @classmethod
    def empty(cls, reading: Columns, words: np.ndarray, K: int) -> Self:
        is_word, is_category = np.zeros((2, len(reading.steps)), dtype=bool)
        is_word[words], is_category[reading.of_kind("category")] = True, True
        return cls(is_word, is_category, np.empty(0, dtype=complex), np.empty((K, 0)))

    def with_classes(self, places: np.ndarray, K: int) -> Self:
        """With room for K classes, of which the present ones take these places."""
        counts = np.zeros((K, len(self.cells)))
        counts[places] = self.counts
        return replace(self, counts=counts)

    def with_levels(self, before: Columns | None, now: Columns) -> Self:
        """With a cell for each level of a category. New levels have moved the codes of the old."""
        cells, wanted = self.cells.copy(), []
        for d in now.of_kind("category"):
            wanted.append(_cells(d, np.arange(len(now.levels[d]))))
            if before:
                cells.imag[cells.real == d] = pd.Index(now.levels[d]).get_indexer(before.levels[d])
        if not wanted:
            return self
        return self._moved(cells, to=np.union1d(cells, np.concatenate(wanted)))

    def with_values(self, sample: Any, N: int, reading: Columns, measured: np.ndarray) -> Self:
        """With cells for the numbers in a sample of N rows, but for the ``measured`` columns."""
        wanted, rounding, flags = ~self.categories, reading.rounding, reading.of_kind("flag")
        wanted[measured] = False
        wanted[flags] &= ~(self.words & reading.declared)[flags]
        if not len(columns := np.flatnonzero(wanted)):
            return self
        d, value, times, _ = distinct_values(only(sample, columns), rounding[columns])
        d, totals = columns[d], self.counts.sum(axis=0)
        new = (value != 0) | ~self.words[d]
        cells, place = np.unique(np.r_[self.cells, _cells(d, value)[new]], return_inverse=True)
        weights = np.bincount(place, np.r_[totals, times[new] * N / sample.shape[0]])
        d = cells.real.astype(int)
        sizes, totals = np.bincount(d), np.bincount(d, weights)
        share = (weights.cumsum() - (totals.cumsum() - totals)[d]) / totals[d].clip(min=1)
        quantile = np.where(sizes[d] > _MOST_VALUES, np.ceil(_MOST_VALUES * share), cells.imag)
        same = np.diff(quantile) == 0
        same |= equal_up_to_rounding(cells.imag[1:], cells.imag[:-1], rounding[d[1:]])
        same &= (np.diff(d) == 0) & ~self.categories[d[1:]]
        return self._moved(self.cells, to=np.delete(cells, 1 + np.flatnonzero(same)))

    def with_examples(self, X: Any, y: np.ndarray, present: np.ndarray, alpha: float) -> Self:
        """With X counted too. ``present`` (K, D) says how often each word has occurred in all."""
        counts = self.counts.copy()
        for rows, found in self._one_hot(X):
            counts += word_counts(found, y[rows], len(counts))
        # Most words occur once, so a word's first cell is not searched for, but takes the rest.
        d, first, _ = self._spans
        word = self.words[d]
        if word.any():
            counts[:, first[word]] += (
                present[:, d[word]] - np.add.reduceat(counts, first, 1)[:, word]
            )
        return replace(self, counts=counts, alpha=alpha)

    def of_presence(self) -> np.ndarray | None:
        """log θ of each word's first amount, (K, words), to be added wherever it is present."""
        d, first, sizes = self._spans
        if not (word := self.words[d] & (sizes > 1)).any():
            return None
        log_theta = np.zeros((len(self.counts), len(self.words)))
        log_theta[:, d[word]] = self._log_theta[first[word]].T
        return only(log_theta, np.flatnonzero(self.words))

    def add_scores(self, X: Any, log_p: np.ndarray) -> None:
        """Add the rest of Σ_d log p(x_d | k) to log_p (N, K). A gap or an unseen level adds 0."""
        for rows, found in self._one_hot(X):
            log_p[rows] += found @ self._beyond_presence

    @cached_property
    def _beyond_presence(self) -> np.ndarray:
        d, first, sizes = self._spans
        added = self._log_theta[first] * self.words[d, None]
        return self._log_theta - added.repeat(sizes, axis=0)

    @cached_property
    def _spans(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each column that has cells, its first cell, and their number."""
        first = np.flatnonzero(np.diff(self.cells.real, prepend=-1))
        return self.cells.real[first].astype(int), first, np.diff(first, append=len(self.cells))

    @cached_property
    def _log_theta(self) -> np.ndarray:
        (d, first, sizes), theta = self._spans, np.ones_like(self.counts)
        for smooth, chosen in (laplace_smoothing, True), (ordered_frequencies, False):
            chosen_sizes = np.where(self.categories[d] == chosen, sizes, 0)
            for L in np.unique(chosen_sizes[chosen_sizes > 1]):
                cells = first[chosen_sizes == L, None] + np.arange(L)
                theta[:, cells] = smooth.unchecked(self.counts[:, cells], self.alpha)
        return np.log(theta.T.clip(min=1e-300), order="C")

    @cached_property
    def _edges(self) -> np.ndarray:
        return _upper_edges(self.cells)

    def _moved(self, cells: np.ndarray, to: np.ndarray) -> Self:
        """With the count of each of ``cells`` in the nearest of the new ones."""
        counts = np.zeros((len(self.counts), len(to)))
        np.add.at(counts.T, _upper_edges(to).searchsorted(cells), self.counts.T)
        return replace(self, cells=to, counts=counts)

    def _one_hot(self, X: Any) -> Iterator[tuple[slice, Any]]:
        """For some rows at a time, a sparse table with a 1 in the cell of each of their values."""
        d, first, _ = self._spans
        above = np.full(len(self.words), np.inf)  # Only the values above this need a cell.
        above[d] = np.where(self.words[d], self._edges.imag[first], -np.inf)
        above[self.categories & (above < np.inf)] = UNSEEN
        columns = np.flatnonzero(above < np.inf)
        if sparse.issparse(X) and self.words[columns].any():
            yield slice(None), self._sparse_cells(X, np.where(self.words, above, np.inf))
            columns = columns[~self.words[columns]]
        part = only(X, columns)
        part = part.toarray() if sparse.issparse(part) else part  # These columns are nearly full.
        for rows in blocks(len(part), len(columns), at_least=1024) if len(columns) else ():
            yield rows, self._dense_cells(part[rows], columns, above[columns])

    def _sparse_cells(self, X: Any, above: np.ndarray) -> Any:
        entries = X.tocoo(copy=False)
        kept = np.flatnonzero(entries.data > above.take(entries.col))
        kept = kept[entries.data[kept] != 0]
        cell = self._edges.searchsorted(_cells(entries.col[kept], entries.data[kept]))
        shape = X.shape[0], len(self.cells)
        return sparse.coo_array((np.ones(len(kept)), (entries.row[kept], cell)), shape)

    def _dense_cells(self, X: np.ndarray, columns: np.ndarray, above: np.ndarray) -> Any:
        (N, D), (d, first, sizes) = X.shape, self._spans
        counted = (above < X) & ((X != 0) | ~self.words[columns])  # A gap is above nothing.
        cell, edges, places = np.zeros((N, D), np.int32), self._edges.imag, d.searchsorted(columns)
        for j in np.flatnonzero(counted.any(axis=0)):
            start, size = first[places[j]], sizes[places[j]]
            cell[:, j] = start + edges[start : start + size - 1].searchsorted(X[:, j])
        row_starts = np.arange(0, N * D + 1, D, dtype=np.int32)
        shape = N, len(self.cells)
        return sparse.csr_array((1.0 * counted.ravel(), cell.ravel(), row_starts), shape)


def _upper_edges(cells: np.ndarray) -> np.ndarray:
    """Where each cell ends: halfway to the next, or at infinity if it is its column's last."""
    ends = cells.imag + np.diff(cells.imag, append=0) / 2
    ends[np.diff(cells.real, append=-1) != 0] = np.inf
    return _cells(cells.real, ends)


def _cells(columns: Any, values: np.ndarray) -> np.ndarray:
    cells = np.empty(len(values), dtype=complex)
    cells.real, cells.imag = columns, values
    return cells
