"""The one reading of columns: each, by itself, is a measurement, count, flag or category.

category
    Text, or pandas' categorical type. Its values have no order.
flag
    Only 0s and 1s, or at most two values that repeat: true/false, 1/2, ±1, or a constant.
count
    A few numbers that repeat: counts, grades, codes 0/1/2. They may be in any unit, so they need
    not be whole or positive.
measurement
    Any other numbers: lengths, but also ages, prices in cents, and samples too small to repeat.

A flag is a count that has shown only two values so far, and a measurement is a count with very many
values. So that the verdict is no cliff, a model should treat neighbouring kinds nearly alike: trust
the frequency of a value as far as it has been seen, and otherwise go by its distance from the rest.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from tfml._base.frames import as_pandas
from tfml._base.rounding import constant_columns, equal_up_to_rounding, rounding_of, snapped
from tfml._base.tables import (
    UNSEEN,
    as_table,
    codes_of,
    column_of,
    label_of,
    levels_of,
    numbers_of,
    text_columns,
    without_repeats,
)
from tfml._base.validation import check_option, column_names, listed

__all__ = [
    "KINDS",
    "UNSEEN",
    "Columns",
    "constant_columns",
    "equal_up_to_rounding",
    "read_columns",
    "rounding_of",
]

KINDS = ("measurement", "count", "flag", "category")
MEASUREMENT, COUNT, FLAG, CATEGORY = range(4)
ColumnKinds = str | Sequence[str | None] | Mapping[Any, str | None] | None

_FEW = 16  # A column is a count if it behaves like this many equally common values, or fewer.


@dataclass(frozen=True, eq=False)
class Columns:
    """What ``read_columns`` found. ``vars(columns)`` can be saved, and ``Columns(**that)`` loads.

    Attributes
    ----------
    kinds : array of n strings
        The kind of each column, for an estimator's ``column_kinds_``.
    levels : dict
        For the position of each category (and each flag that is text), its values in order.
    lowest, highest : arrays of shape (n,)
        The ends of each encoded column, in the rows that were read. They are a flag's two values,
        and equal if it was constant. A column of only 0s, only 1s or only gaps has 0 and 1.
    steps : array of shape (n,)
        The smallest gap between a column's values. It is 0 for a constant, and for a measurement in
        which no value repeats.
    rounding : array of shape (n,)
        ``rounding_of`` each column's type.
    declared : array of shape (n,)
        Whether the user gave the column's kind.
    """

    kind_numbers: np.ndarray
    levels: dict[int, np.ndarray]
    lowest: np.ndarray
    highest: np.ndarray
    steps: np.ndarray
    rounding: np.ndarray
    declared: np.ndarray

    @property
    def kinds(self) -> np.ndarray:
        return np.array(KINDS, dtype=object)[self.kind_numbers]

    def of_kind(self, *kinds: str) -> np.ndarray:
        """The positions of the columns of these kinds."""
        return np.flatnonzero(np.array([kind in kinds for kind in KINDS])[self.kind_numbers])

    def encode(self, X: Any) -> Any:
        """X (m, n), or any piece of it, as floats. Never write to the result: it may be X itself.

        Numbers stay as they are, float32 too, and a gap (None, NaN, NA, a blank level) is NaN. A
        category becomes its position in ``levels[j]``, or ``UNSEEN`` (-1). A flag that is within
        rounding of ``lowest`` or ``highest`` becomes exactly that. A sparse X stays sparse, unless
        there are categories. Infinity, dates, and text among numbers are errors that name the
        column. The columns must be in the order of training: see ``Estimator._in_fitted_order``.
        """
        table = as_table(X)
        if table.shape[1] != len(self.steps):
            raise ValueError(
                f"X has {table.shape[1]} features, but the model is expecting {len(self.steps)} "
                "features as input."
            )
        if sparse.issparse(table) and not self.levels:
            return without_repeats(table)
        table = table.toarray() if sparse.issparse(table) else table
        codes = {j: codes_of(table, j, each, self.rounding[j]) for j, each in self.levels.items()}
        values, flags = numbers_of(table, codes), self.of_kind("flag")
        if (rounding := np.maximum(self.rounding, rounding_of(table)))[flags].any():
            levels = np.array([self.lowest[flags], self.highest[flags]])
            values = snapped(values, flags, levels, rounding)
        return values

    def with_levels_of(self, X: Any) -> "Columns":
        """The same reading, in which each category also has the levels of another batch."""
        table, levels = as_table(X), dict(self.levels)
        for j in self.of_kind("category").tolist() if table.shape[1] == len(self.steps) else ():
            new = column_of(table, j)[codes_of(table, j, levels[j], self.rounding[j]) == UNSEEN]
            levels[j] = levels_of(pd.Series([*levels[j], *levels_of(new)], dtype=object))
        return replace(self, levels=levels)

    def in_steps(self, values: np.ndarray, which: Any = slice(None)) -> np.ndarray:
        """The columns ``which`` of encoded values, as steps above ``lowest``, whatever their unit.

        A flag gives 0 or 1. Round a count to the nearest whole number, and each value that was read
        has a number of its own. New values may be negative, or fall between steps.
        """
        steps = self.steps[which]
        return (values[:, which] - self.lowest[which]) / np.where(steps > 0, steps, 1)


def read_columns(
    X: Any,
    column_kinds: ColumnKinds = None,
    *,
    names: Sequence[str] | None = None,
    most_rows: int | None = 5000,
) -> Columns:
    """Judge each column of X by itself.

    Parameters
    ----------
    X : array, list, frame or sparse matrix of shape (m, n)
        It may hold text and gaps. For Dask data, pass a sample of its rows.
    column_kinds : str, list, dict or None
        The user's override: one kind for all, a kind for each, or a dict by name or position.
        None, or a column left out, is judged from its values.
    names : list of str, optional
        The columns' names, if X is a sample that has lost them.
    most_rows : int or None
        Numbers are judged from this many rows, the same ones each time; None reads them all. So the
        other rows may hold values beyond ``lowest`` and ``highest``. Levels come from every row.

    Examples
    --------
    >>> X = [[1.5, 0, 1, "red"], [2.5, 1, 2, "tan"], [0.1, 0, 3, None]] * 2 + [[7, 0, 1, "red"]]
    >>> columns = read_columns(X)
    >>> columns.kinds.tolist()
    ['measurement', 'flag', 'count', 'category']
    >>> columns.encode([[None, True, 9, "tan"], [0.5, 0, 1, "blue"]]).tolist()
    [[nan, 1.0, 9.0, 1.0], [0.5, 0.0, 1.0, -1.0]]
    """
    names, table = names or column_names(as_pandas(X)), as_table(X)
    m, n = table.shape
    wanted = _wanted_kinds(column_kinds, names, n)
    declared = wanted >= 0
    for j in (text := text_columns(table)):
        if not declared[j] and _is_category(table, j):
            wanted[j] = CATEGORY
    coded = [j for j in text if wanted[j] == FLAG] + np.flatnonzero(wanted == CATEGORY).tolist()
    levels = {j: levels_of(column_of(table, j)) for j in sorted(coded)}

    sample, rounding = table, np.zeros(n) + rounding_of(table)
    if most_rows is not None and m > most_rows:
        rows = np.sort(np.random.default_rng(0).choice(m, most_rows, replace=False))
        sample = table.iloc[rows] if isinstance(table, pd.DataFrame) else table[rows]
    if not sparse.issparse(sample):
        try:
            sample = numbers_of(sample, {j: codes_of(sample, j, levels[j]) for j in coded})
        except (TypeError, ValueError):
            numbers_of(table, {j: np.zeros(m) for j in coded})  # This names the true row.
            raise
    kinds, lowest, highest, steps, n_values = _judged(sample, rounding)
    for j in coded:
        n_values[j] = len(levels[j])
        lowest[j], highest[j], steps[j] = 0, max(len(levels[j]) - 1, 0), 1
    if len(crowded := np.flatnonzero((wanted == FLAG) & (n_values > 2))):
        raise ValueError(
            f"column_kinds calls column {(names or range(n))[crowded[0]]!r} a flag, but it has "
            "more than two values. Call it a count or a category."
        )
    kinds = np.where(wanted < 0, kinds, wanted).astype(np.int8)
    return Columns(kinds, levels, lowest, highest, steps, rounding, declared)


def _wanted_kinds(column_kinds: Any, names: Sequence[str] | None, n: int) -> np.ndarray:
    """The number of the kind that the user gave for each column, or -1."""

    def number(kind: Any) -> int:
        check_option("Each kind in column_kinds", kind, (*KINDS, None))
        return -1 if kind is None else KINDS.index(kind)

    if not hasattr(column_kinds, "__len__") or isinstance(column_kinds, str):
        return np.full(n, number(column_kinds))
    if not hasattr(column_kinds, "items"):
        if len(column_kinds) != n:
            raise ValueError(f"column_kinds lists {len(column_kinds)} kinds for {n} columns.")
        return np.array([number(kind) for kind in column_kinds])
    wanted, positions = np.full(n, -1), {name: j for j, name in enumerate(names or ())}
    for key, kind in column_kinds.items():
        j = positions.get(str(key), key)
        if not isinstance(j, int | np.integer) or not 0 <= j < n:
            known = listed(names, most=20) if names else f"numbered from 0 to {n - 1}"
            raise ValueError(f"column_kinds names {key!r}, but the columns are {known}.")
        wanted[j] = number(kind)
    return wanted


def _is_category(table: Any, j: int) -> bool:
    """Whether a text or categorical column has levels. If not, it is read as numbers, or refused.

    One "?" in a file makes text of a whole column, which as a category would lose its order.
    """
    column = column_of(table, j)
    rows, values = pd.factorize(column)
    rows, values = rows[rows >= 0], np.asarray(values, dtype=object)
    text = np.array([isinstance(value, str) for value in values], dtype=bool)
    numbers = pd.to_numeric(values, errors="coerce").astype(float)
    numeric = np.isfinite(numbers)
    if 2 * numeric.sum() <= len(values):
        if len(values) < len(rows) or len(values) <= _FEW:
            return True
        culprit, trouble = 0, "never repeats, like an id. Drop it"
    else:
        if isinstance(column.dtype, pd.CategoricalDtype):  # Believed, if its values repeat.
            measured = len(values) > max(_FEW, len(rows) / 2)
        else:
            measured = _judged(numbers[rows[numeric[rows]], None], np.zeros(1))[0][0] == MEASUREMENT
        if not (measured and text.any()):
            return not measured
        culprit = int((text & ~numeric if (text & ~numeric).any() else text).argmax())
        trouble = "looks like numbers. Turn it into numbers (pandas.to_numeric)"
    row = column.isin([values[culprit]]).to_numpy().argmax()
    raise ValueError(
        f"{label_of(table, j)} holds text, such as {values[culprit]!r} at row {row}, but "
        f"{trouble}, or call it a 'category' in column_kinds."
    )


@np.errstate(over="ignore", invalid="ignore")
def _judged(X: Any, rounding: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each column's kind, lowest and highest value, step, and number of different values."""
    column, value, times, dense = distinct_values(X, rounding)
    starts = np.flatnonzero(np.r_[True, column[1:] != column[:-1]])
    n_values, m = np.diff(starts, append=len(value)), np.add.reduceat(times, starts)
    lowest, highest = value[starts], value[starts + n_values - 1]
    gaps = np.diff(value, append=np.inf)
    gaps[starts[1:] - 1] = np.inf
    steps = np.where((n_values > 1) & (n_values < m) & ~dense, np.minimum.reduceat(gaps, starts), 0)

    # Of K equally common values, one pair of rows in K agrees, however many rows there are.
    agreeing, commonest = (
        np.add.reduceat(times * (times - 1), starts),
        np.maximum.reduceat(times, starts),
    )
    few = (_FEW * agreeing >= m * (m - 1)) & (2 * n_values <= m) & ~dense
    # An amount that is mostly 0 agrees often too, so the other values must also be few.
    others, others_agreeing = m - commonest, agreeing - commonest * (commonest - 1)
    others_few = _FEW * others_agreeing > others * (others - 1)
    few &= others_few | (highest - lowest <= (_FEW + 0.5) * steps)
    kinds = np.where(few, np.where(n_values > 2, COUNT, FLAG), MEASUREMENT)

    ends = np.array([lowest, highest])
    binary = ((ends == 0) | equal_up_to_rounding(ends, 1, rounding)).all(axis=0) & (n_values <= 2)
    kinds[binary], lowest[binary], highest[binary], steps[binary] = FLAG, 0, 1, 1
    return kinds, lowest, highest, steps, n_values


@np.errstate(over="ignore")
def distinct_values(X: Any, rounding: np.ndarray) -> tuple[np.ndarray, ...]:
    """Column by column, each value in rising order: its column, itself, and its number of rows.

    Neighbours within rounding are one value. The fourth result marks the columns so densely packed
    that a chain of such neighbours spans more than rounding.
    """
    column, value, times = _tallies(X)
    same = equal_up_to_rounding(value[1:], value[:-1], rounding[column[1:]])
    same &= column[1:] == column[:-1]
    if not same.any():
        return column, value, times, np.zeros(X.shape[1], dtype=bool)
    first = np.flatnonzero(np.r_[True, ~same])
    last = np.r_[first[1:], len(value)] - 1
    chained = ~equal_up_to_rounding(value[first], value[last], rounding[column[first]])
    dense = np.bincount(column[first[chained]], minlength=X.shape[1]) > 0
    return column[first], value[first], np.add.reduceat(times, first), dense


def _tallies(X: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    m, n = X.shape
    if sparse.issparse(X):
        X = without_repeats(X).tocoo()
        one = X.data == 1  # Most entries of a text are, and need no sorting.
        zeros, ones = m - np.bincount(X.col, minlength=n), np.bincount(X.col[one], minlength=n)
        tally = np.column_stack([zeros, ones]).ravel()
        column, value = np.divmod(np.flatnonzero(tally), 2)
        column, value = np.r_[column, X.col[~one]], np.r_[value, X.data[~one].astype(float)]
        times = np.r_[tally[tally > 0], np.ones(np.count_nonzero(~one), dtype=int)]
        order = np.argsort(column + 1j * value, kind="stable")  # By column, and then by value.
        return column[order], value[order], times[order]
    ordered = np.array(X.T, order="C")
    ordered.sort()
    ordered[np.isnan(ordered[:, 0]), 0] = 0  # A column of gaps is read as a flag.
    new = np.ones((n, m), dtype=bool)
    new[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    places = np.flatnonzero(new)
    value, times = ordered.ravel()[places].astype(float), np.diff(places, append=m * n)
    known = ~np.isnan(value)
    return places[known] // m, value[known], times[known]
