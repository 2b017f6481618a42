"""A table that says what each cluster is like, in the user's own columns."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types
from scipy.sparse import issparse

from tfml._base.frames import as_pandas
from tfml.cluster.judging.checks import numbered
from tfml.cluster.kmeans.sparse import SparseExamples
from tfml.similarity.sparse import as_points

_MOST_TRAITS = 3


class _Trait(NamedTuple):
    """For each cluster, some words, and how strongly they set it apart, from 0 to 1."""

    words: list[str]
    strength: np.ndarray


def describe_clusters(X: Any, labels: Any, columns: Any = None) -> pd.DataFrame:
    """One row for each cluster: its size, its typical values, and what sets it apart.

    Parameters
    ----------
    X : frame or array of shape (m, n)
        The examples in their own units. Any column may be here, whether or not it was clustered:
        numbers, text, categories and dates, with gaps. X may also be a sparse matrix.
    labels : array of shape (m,)
        The cluster of each example, as a number or a name. Noise, -1, gets a row too.
    columns : list of n names, optional
        Names for the columns of an array, such as the words that a sparse matrix counts.

    Returns
    -------
    table : DataFrame
        It is indexed by cluster, and has ``size``, ``share``, each column of X, and ``stands out``.
        A column of X holds the median of a number or a date, the mean of a flag, or the commonest
        category, whose share is in ``NAME share``. ``NAME missing`` is the share of gaps, if there
        are any. Of a sparse matrix it holds the means, for the columns that stand out most.
        ``stands out`` names up to three ways in which the cluster differs from the other rows by
        more than chance would explain, the strongest first.

    Examples
    --------
    >>> import pandas as pd
    >>> people = pd.DataFrame({"age": [20, 22, 30, 60, 70, 71]})
    >>> describe_clusters(people, labels=[0, 0, 0, 1, 1, 1]).reset_index()
       cluster  size  share   age stands out
    0        0     3    0.5  22.0    low age
    1        1     3    0.5  70.0   high age
    """
    X = as_pandas(X)
    table = as_points(X) if issparse(X) else pd.DataFrame(X).infer_objects()
    m, n = table.shape
    if not m:
        raise ValueError("X has no rows to describe.")
    if columns is not None and len(columns) != n:
        raise ValueError(f"columns has {len(columns):,} names, but X has {n:,} columns.")
    names = list(getattr(table, "columns", range(n)) if columns is None else columns)
    idx, clusters = numbered(labels, X, m)
    sizes = np.bincount(idx)
    if issparse(table):
        shown = _telling_columns(table, idx, sizes)
        table, names = pd.DataFrame(table[:, shown].toarray()), [names[j] for j in shown]

    def ours(name: str) -> str:
        return f"cluster {name}" if name in names else name

    summary: list[tuple[Any, Any]] = [(ours("size"), sizes), (ours("share"), sizes / m)]
    traits = []
    for j, name in enumerate(names):
        column = _unboxed(table.iloc[:, j].reset_index(drop=True))
        summary += _typical(name, column, idx, by_mean=issparse(X))
        found = list(_traits(name if isinstance(name, str) else f"column {name}", column, idx))
        best = np.argmax([trait.strength for trait in found], axis=0)  # One for each column.
        traits.append([(found[t].strength[k], found[t].words[k]) for k, t in enumerate(best)])
    summary.append((ours("stands out"), [_phrase(t[k] for t in traits) for k in range(len(sizes))]))
    described = pd.concat([pd.Series(values, name=name) for name, values in summary], axis=1)
    return described.set_axis(clusters.rename("cluster"))


def _unboxed(column: pd.Series) -> pd.Series:
    """A database gives decimals, days and flags with gaps as Python objects. They have an order."""
    kind = types.infer_dtype(column) if column.dtype == object else None
    if kind in ("decimal", "boolean"):
        return column.map(float, na_action="ignore").astype("Float64")
    return pd.to_datetime(column) if kind == "date" else column


def _is_flag(column: pd.Series) -> bool:
    return types.is_numeric_dtype(column) and bool(column.dropna().isin([0, 1]).all())


def _is_ordered(column: pd.Series) -> bool:
    return types.is_numeric_dtype(column) or column.dtype.kind in "mM"


def _commonest(column: pd.Series, idx: np.ndarray) -> tuple[pd.DataFrame, pd.Index]:
    """How many rows of each cluster have each value that occurs in it, and those values."""
    hashable = column.map(lambda v: v if types.is_hashable(v) else str(v), na_action="ignore")
    codes, values = pd.factorize(hashable)
    pairs = pd.DataFrame({"k": idx, "code": codes})[codes >= 0]
    return pairs.value_counts().reset_index(), values


def _typical(
    name: Any, column: pd.Series, idx: np.ndarray, by_mean: bool
) -> Iterator[tuple[Any, Any]]:
    sizes = np.bincount(idx)
    if by_mean or _is_flag(column):
        yield name, column.astype(float).groupby(idx).mean()
    elif _is_ordered(column):
        plain = column.astype(float) if types.is_numeric_dtype(column) else column
        yield name, plain.groupby(idx).median()
    else:
        counts, values = _commonest(column, idx)
        top = counts.drop_duplicates("k").set_index("k")
        every = range(len(sizes))
        yield name, pd.Series(list(values[top["code"]]), top.index, dtype=object).reindex(every)
        yield f"{name} share", top["count"].reindex(every, fill_value=0) / sizes
    if column.hasnans:
        yield f"{name} missing", column.isna().groupby(idx).mean()


def _traits(name: str, column: pd.Series, idx: np.ndarray) -> Iterator[_Trait]:
    """Every claim that this column could make about the clusters. Of equals, the first is used."""
    K, gaps = idx.max() + 1, column.isna().to_numpy()
    sizes = np.bincount(idx[~gaps], minlength=K)
    if _is_ordered(column):
        high, low = f"high {name}", f"low {name}"
        if _is_flag(column):
            high, low = f"more often {name}", f"less often {name}"
        lead = _rank_lead(column[~gaps], idx[~gaps], sizes)
        yield _Trait([high] * K, lead)
        yield _Trait([low] * K, -lead)
        if K > 2:  # A cluster between two others is neither higher nor lower than the rest.
            off_centre = (column[~gaps].rank() - (sizes.sum() + 1) / 2).abs()
            central = -_rank_lead(off_centre, idx[~gaps], sizes)
            yield _Trait([f"middling {name}"] * K, np.where(abs(lead) < 0.5, central, 0))
    elif not gaps.all():
        counts, values = _commonest(column, idx)
        total, size = counts.groupby("code")["count"].transform("sum"), sizes[counts["k"]]
        rest, overall = np.maximum(sizes.sum() - size, 1), total / sizes.sum()
        lead = counts["count"] / size - (total - counts["count"]) / rest
        lead = _beyond_chance(lead, overall * (1 - overall), size, sizes.sum() - size)
        top = counts.assign(lead=lead * (counts["count"] > 1)).sort_values("lead", kind="stable")
        top = top.groupby("k").last().reindex(range(K), fill_value=0)
        yield _Trait([f"{name} = {values[code]}" for code in top["code"]], top["lead"].to_numpy())
    yield _Trait([f"{name} missing"] * K, _rank_lead(pd.Series(gaps), idx, np.bincount(idx)))


def _rank_lead(values: pd.Series, idx: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """P(a member's value is above an outsider's) − P(it is below), for each cluster.

    Outliers and units do not change it, and for a flag it is the difference between two shares.
    """
    if not (m := len(values)):
        return np.zeros(len(sizes))
    ranks = (2 * values.rank().to_numpy(float) - (m + 1)) / m  # From −1 to 1, with a mean of 0.
    lead = np.bincount(idx, ranks, len(sizes)) * m / np.maximum(sizes * (m - sizes), 1)
    return _beyond_chance(lead, ranks.var(), sizes, m - sizes)


def _beyond_chance(lead: Any, variance: Any, inside: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """The lead, or 0 if it is within three standard errors and the groups are not wholly apart."""
    error = np.sqrt(variance * (1 / np.maximum(inside, 1) + 1 / np.maximum(outside, 1)))
    return np.where((np.abs(lead) > np.minimum(3 * error, 0.999)) & (outside > 0), lead, 0.0)


def _phrase(traits: Iterator[tuple[float, str]]) -> str:
    """The strongest few, leaving out any that is under a third as strong as the first."""
    best = sorted(traits, key=lambda trait: -trait[0])[:_MOST_TRAITS]
    return ", ".join(words for strength, words in best if strength > max(best[0][0] / 3, 0))


def _telling_columns(X: Any, idx: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each cluster, the few columns of a sparse X whose mean there is farthest above usual."""
    sums = SparseExamples(X).sums(idx, len(sizes))
    above = sums / sizes[:, None] - sums.sum(axis=0) / len(idx)
    return pd.unique(np.argsort(-above, axis=1, kind="stable")[:, :_MOST_TRAITS].ravel())
