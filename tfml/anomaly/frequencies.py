"""Flags, counts and categories: each value's probability is how often it was seen, smoothed."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tfml.anomaly.lecture import log_frequency

_NEVER = 1e-100  # What is left of the chance that a constant changes, if none ever has.


class Tallies(NamedTuple):
    """Column by column, each value in rising order, and how many rows have it."""

    column: np.ndarray
    value: np.ndarray
    times: np.ndarray


def tally(X: np.ndarray) -> Tallies:
    ordered = np.sort(np.ascontiguousarray(X.T))
    new = np.ones(ordered.shape, dtype=bool)
    new[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    places = np.flatnonzero(new)
    value, times = ordered.ravel()[places], np.diff(places, append=X.size)
    return Tallies(*(each[~np.isnan(value)] for each in (places // len(X), value, times)))


def both_tallies(a: Tallies, b: Tallies) -> Tallies:
    column, value, times = map(np.append, a, b)
    pairs, which = np.unique(column + 1j * value, return_inverse=True)  # Sorted by both parts.
    return Tallies(pairs.real.astype(np.intp), pairs.imag, np.bincount(which, times).astype(int))


@dataclass(frozen=True, eq=False)
class Frequencies:
    """The tallies of n columns. The ``ordered`` ones hold numbers, which are measured in steps."""

    tallies: Tallies
    ordered: np.ndarray

    @cached_property
    def moments(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each column's number of rows, and the mean and variance of its values."""
        column, value, times = self.tallies
        m = self._totals(times)
        mean = self._totals(times * value) / m.clip(1)
        return m, mean, self._totals(times * (value - mean[column]) ** 2) / m.clip(1)

    @cached_property
    def spacing(self) -> np.ndarray:
        """The usual number of steps between a column's values: more than 1 if they are uneven."""
        column, value, _ = self.tallies
        same = column[1:] == column[:-1]
        gaps, of = np.diff(value)[same], column[1:][same]
        counts = np.bincount(of, minlength=len(self.ordered))
        medians = np.cumsum(counts) - counts + (counts - 1) // 2
        return np.append(gaps[np.lexsort((gaps, of))], 1)[np.where(counts, medians, -1)].clip(1)

    def log_p(self, X: np.ndarray, left_out: bool = False) -> np.ndarray:
        """log p of each entry of X (m, n). A gap counts as an average value.

        With ``left_out``, these are training rows, and each is judged by the others.
        """
        column, value, times = self.tallies
        m, X = self.moments[0], np.asfortranarray(X)
        seen = self._log_p(column, value, times, int(left_out))
        average = self._totals(times * self._log_p(column, value, times, 0)) / m.clip(1)
        log_p, starts = np.zeros_like(X), column.searchsorted(np.arange(len(m) + 1))
        unseen = np.zeros_like(X, dtype=bool)
        for j in np.flatnonzero(m):
            nearest = starts[j] + value[starts[j] : starts[j + 1] - 1].searchsorted(X[:, j])
            log_p[:, j], unseen[:, j] = seen[nearest], value[nearest] != X[:, j]
        new, columns = X[unseen], np.nonzero(unseen)[1]
        log_p[unseen] = np.where(np.isnan(new), average[columns], self._log_p(columns, new, 0, 0))
        return log_p

    def z_scores(self, X: np.ndarray, log_lift: np.ndarray | float) -> np.ndarray:
        """The z at which a Gaussian falls as far below its peak as each value is below the best."""
        column, value, times = self.tallies
        best = np.full(len(self.ordered), -np.inf)
        np.maximum.at(best, column, self._log_p(column, value, times, 0))
        z = np.sqrt(2 * np.maximum(best - self.log_p(X) - log_lift, 0))
        below = self.ordered & (self.moments[1] > X) & (z > 0)
        return np.where(np.isnan(X), np.nan, np.where(below, -z, z))

    @np.errstate(invalid="ignore")  # Gaps pass through.
    def _log_p(
        self, j: np.ndarray, value: np.ndarray, times: np.ndarray | int, own: int
    ) -> np.ndarray:
        """For values of the columns j that were seen so many times, less ``own`` of those rows."""
        m, mean, var = (each[j] for each in self.moments)
        others, alone = np.maximum(m - own, 1), own * (times == 1)
        n_values = self._totals(1)[j] - alone
        # The guess for a number is a bell, wide enough that no value gets a probability above 1.
        distance, var = (value - mean) * m / others / self.spacing[j], var / self.spacing[j] ** 2
        var = np.maximum(var * m / others - own * distance**2 / m.clip(1), 0) + 1 / (2 * np.pi)
        bell = -(np.log(2 * np.pi * var) + distance**2 / var) / 2
        # A category has no distances, and a constant no scale: a new value could be any of many.
        log_guess = np.where(self.ordered[j] & (n_values > 1), bell, -np.log(others + 1))
        # The more values a column has shown, the likelier it is to show another.
        alpha = np.where(n_values > 1, n_values, self._share_of_changed_constants(alone))
        # A 999 among five grades is no ordinary grade for having been seen once or twice. So the
        # part of its distance that the column's values cannot fill counts as it does under a bell.
        empty = np.fmax(np.abs(distance) - n_values, 0) * self.ordered[j]
        trusted = (times - own) * np.exp(-(empty**2) / var / 2)
        return log_frequency.unchecked(trusted, m - own, log_guess, alpha)

    def _share_of_changed_constants(self, left_out: np.ndarray | int) -> np.ndarray:
        """A column that only one row differs in is a constant that changed, and others may too."""
        n_values, singles = self._totals(1), self._totals(self.tallies.times == 1)
        changed = np.sum((n_values == 2) & (singles > 0))
        return np.maximum(changed - left_out, _NEVER) / max(changed + np.sum(n_values == 1), 1)

    def _totals(self, amounts: np.ndarray | int) -> np.ndarray:
        column = self.tallies.column
        return np.bincount(column, amounts + np.zeros(len(column)), len(self.ordered))
