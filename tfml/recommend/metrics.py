"""How good a recommender is: the error of its ratings, and the quality of its lists."""

from collections.abc import Collection, Iterable
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from tfml._base.frames import as_pandas, as_pandas_or_array
from tfml._base.labels import paired_rows
from tfml._base.progress import progress_bar
from tfml._base.validation import as_vector, check_integer, check_number
from tfml.recommend.base import Recommender
from tfml.recommend.data.ids import encode_ids, locate
from tfml.recommend.data.ratings import Ratings, read_ratings, with_plain_names
from tfml.recommend.retrieval.checks import item_ids
from tfml.recommend.shelf import Pairs, Shelf, places_in_list


def rmse(y: Any, predicted: Any) -> float:
    """The root of the mean of (predicted - y)², in the ratings' own units.

    Parameters
    ----------
    y, predicted : arrays of shape (ratings,)
        The true ratings and the predictions. Two Series are paired by their labels.

    Returns
    -------
    float
        Lower is better.

    Examples
    --------
    >>> rmse([1, 5], [3, 3])
    2.0
    """
    predicted, y = paired_rows(predicted, y, "predicted", "y"), as_vector(y)
    if len(y) == 0:
        raise ValueError("y is empty: there is no error to average.")
    return float(np.sqrt(np.mean((as_vector(predicted, "predicted", length=len(y)) - y) ** 2)))


def precision_at_k(ranked: Iterable[Any], relevant: Iterable[Any], k: int = 10) -> float:
    """The share of the first k places that hold a relevant item.

    Parameters
    ----------
    ranked : list of ids, or a frame from ``recommend``
        The items, best first.
    relevant : collection of ids
        The items that the user really liked.
    k : int
        How many places to judge.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    >>> precision_at_k(["a", "b", "c"], relevant={"b", "c"}, k=2)
    0.5
    """
    return float(_hits(ranked, set(_ids(relevant)), k).sum() / k)


def recall_at_k(ranked: Iterable[Any], relevant: Iterable[Any], k: int = 10) -> float:
    """The share of the relevant items that are in the first k places; 0 if none is relevant.

    Parameters
    ----------
    ranked : list of ids, or a frame from ``recommend``
        The items, best first.
    relevant : collection of ids
        The items that the user really liked.
    k : int
        How many places to judge.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    >>> recall_at_k(["a", "b", "c"], relevant={"b", "c", "d", "e"}, k=2)
    0.25
    """
    relevant = set(_ids(relevant))
    return float(_hits(ranked, relevant, k).sum() / max(len(relevant), 1))


def ndcg_at_k(ranked: Iterable[Any], relevant: Iterable[Any], k: int = 10) -> float:
    """Σ hit / log₂(place + 1) over the first k places, as a share of the best that k could do.

    Parameters
    ----------
    ranked : list of ids, or a frame from ``recommend``
        The items, best first.
    relevant : collection of ids
        The items that the user really liked.
    k : int
        How many places to judge.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    A hit in third place counts 1 / log₂ 4, and in first place it would have counted 1.

    >>> ndcg_at_k(["a", "b", "c"], relevant={"c"}, k=3)
    0.5
    """
    relevant = set(_ids(relevant))
    hits = _hits(ranked, relevant, k)
    best = np.sum(1 / np.log2(np.arange(min(k, len(relevant))) + 2))
    return float(np.sum(1 / np.log2(np.flatnonzero(hits) + 2)) / (best or 1))


def coverage(lists: Iterable[Iterable[Any]], catalogue: Collection[Any]) -> float:
    """The share of the catalogue that is in at least one of the lists.

    Parameters
    ----------
    lists : lists of ids, or frames from ``recommend``
        One for each user.
    catalogue : collection of ids
        All the items.

    Returns
    -------
    float
        From 0 to 1. It is low if everybody is shown the same few items.

    Examples
    --------
    >>> coverage([["a", "b"], ["b", "c"]], catalogue=["a", "b", "c", "d"])
    0.75
    """
    items = set(_ids(catalogue))
    return len(items.intersection(chain.from_iterable(map(_ids, lists)))) / max(len(items), 1)


def _ids(items: Any) -> Iterable[Any]:
    return item_ids(as_pandas(items))


def _first_k(ranked: Iterable[Any], k: int) -> list[Any]:
    top = list(islice(_ids(ranked), check_integer("k", k)))
    if len(set(top)) < len(top):
        raise ValueError("The ranked list repeats an item, which would be counted twice.")
    return top


def _hits(ranked: Iterable[Any], relevant: set[Any], k: int) -> np.ndarray:
    top = _first_k(ranked, k)
    if (
        top
        and relevant
        and {isinstance(i, str) for i in top}.isdisjoint(isinstance(i, str) for i in relevant)
    ):
        raise TypeError(f"The ids are of two types, such as {top[0]!r} and {min(relevant)!r}.")
    return np.array([item in relevant for item in top], dtype=bool)


def evaluate_lists(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    k: int = 10,
    relevant_from: float | None = None,
    include_seen: bool = False,
    among: Any = None,
    exclude: Any = None,
) -> pd.Series:
    """How good each user's top k is on average, beside a list of the best-sellers.

    A held-out item that may not be listed is no miss. So a row does not count if its item is
    unknown to the model, is ruled out by a filter, or is one that the user had in training
    (unless ``include_seen``). Users with no relevant row are left out.

    Parameters
    ----------
    model : fitted recommender
        Or anything else with ``recommend(user, k)`` and ``items_``. Its training rows are then
        unknown, so it gets no baseline.
    X, y : table and array
        Held-out rows, as for ``fit``.
    k : int
        The length of each list.
    relevant_from : float or None
        The lowest rating that counts as relevant. By default it is the mean of y, or 1 for labels
        and likes.
    include_seen, among, exclude : as for ``recommend``
        They say which items may be listed, by the model and by the baseline.

    Returns
    -------
    Series
        ``precision``, ``recall``, ``ndcg`` and ``coverage`` of the items that may be listed, each
        from 0 to 1. Then come ``best_seller_precision`` and so on: the same four, for lists of the
        items that the most users had in training.

    Examples
    --------
    The only film that Bo has not rated is b, and Bo turns out to like it.

    >>> from tfml.recommend import CollaborativeFilter
    >>> model = CollaborativeFilter(2).fit([("Ann", "a"), ("Ann", "b"), ("Bo", "a")], [4, 5, 3])
    >>> quality = evaluate_lists(model, [("Bo", "b")], [5], k=1)
    >>> quality[["ndcg", "best_seller_ndcg", "coverage"]].to_dict()
    {'ndcg': 1.0, 'best_seller_ndcg': 1.0, 'coverage': 0.5}
    """
    ours, k = isinstance(model, Recommender), check_integer("k", k)
    X = model.align_columns(X) if ours else as_pandas(X)
    if ours and hasattr(model, "feature_names_in_"):
        X = with_plain_names(X)  # Which column is which was settled in training.
    liked = _relevant_rows(X, y, relevant_from)
    items = encode_ids(model.items_, "item")[1]
    shelf = Shelf.read(items, include_seen, among, exclude)
    seen = model.seen() if ours else pd.DataFrame({"user": [], "item": []})

    item = locate(items, liked.items, "item")[liked.item]
    may_be_listed = (item >= 0) & shelf.allowed[item]
    wanted = liked.user[may_be_listed].astype(np.int64) * len(items) + item[may_be_listed]
    if not include_seen:
        owner, owned = _positions(seen, liked.users, items)
        wanted = wanted[~np.isin(wanted, owner * len(items) + owned)]
    if len(wanted) == 0:
        raise ValueError(
            "No relevant held-out item may be listed: each is unknown to the model, ruled out by "
            "among or exclude, or was that user's in training. To judge repeats, pass "
            "include_seen=True."
        )
    judged, row = np.unique(wanted // len(items), return_inverse=True)
    users, relevant = liked.users[judged], (row, wanted % len(items))

    # Only the filters in use are passed on, so that a model of the user's own need not take them.
    filters: dict[str, Any] = {"include_seen": True} if include_seen else {}
    filters |= {} if shelf.allowed.all() else {"among": items[shelf.allowed]}
    if not ours:
        lists = _one_at_a_time(model, users, k, filters)
        return _quality(_positions(lists, users, items), relevant, k, shelf)
    lists = _positions(model.recommend_all(k, users, **filters), users, items)
    popularity = np.bincount(locate(items, seen["item"], "item"), minlength=len(items))
    baseline = _best_sellers(popularity, _positions(seen, users, items), len(users), k, shelf)
    beside = _quality(baseline, relevant, k, shelf).add_prefix("best_seller_")
    return pd.concat([_quality(lists, relevant, k, shelf), beside])


def _relevant_rows(X: Any, y: Any, relevant_from: float | None) -> Ratings:
    held_out, _ = read_ratings(X, as_pandas_or_array(y))
    # Rare labels can leave a fold with only 0s, and those all reach their own mean.
    usual = liked_from(held_out.y) if held_out.y.any() else 1
    cut = usual if relevant_from is None else relevant_from
    liked = held_out.rows(held_out.y >= check_number("relevant_from", cut, low=-np.inf))
    if len(liked) == 0:
        raise ValueError(f"No held-out rating reaches relevant_from={cut}.")
    return liked


def _positions(table: pd.DataFrame, users: np.ndarray, items: np.ndarray) -> Pairs:
    """The rows of a table of ``user`` and ``item`` that belong to these users."""
    row, item = locate(users, table["user"], "user"), locate(items, table["item"], "item")
    return row[row >= 0].astype(np.int64), item[row >= 0]


def _one_at_a_time(model: Any, users: np.ndarray, k: int, filters: dict[str, Any]) -> pd.DataFrame:
    pairs = []
    for user in progress_bar(users, description="Evaluating", unit="user"):
        top = _first_k(model.recommend(user, k, **filters), k)
        pairs += [(user, item) for item in top]
    return pd.DataFrame(pairs, columns=["user", "item"])


def _best_sellers(popularity: np.ndarray, seen: Pairs, users: int, k: int, shelf: Shelf) -> Pairs:
    """The most popular items on the shelf, for each user."""
    # Nobody needs more of them than k and the number that they already have.
    needed = min(k, len(popularity)) + np.bincount(seen[0], minlength=users)
    ranked = np.argsort(-popularity, kind="stable")
    ranked = ranked[shelf.allowed[ranked]]
    row = np.repeat(np.arange(users), needed.clip(max=len(ranked)))
    item = ranked[places_in_list(row)]
    if not shelf.include_seen:
        new = ~_is_in((row, item), seen, len(popularity))
        row, item = row[new], item[new]
    first = places_in_list(row) < k
    return row[first], item[first]


def _is_in(pairs: Pairs, others: Pairs, items: int) -> np.ndarray:
    return np.isin(pairs[0] * items + pairs[1], others[0] * items + others[1]) & (pairs[1] >= 0)


def _quality(lists: Pairs, relevant: Pairs, k: int, shelf: Shelf) -> pd.Series:
    """The means of ``precision_at_k``, ``recall_at_k`` and ``ndcg_at_k``, and the ``coverage``."""
    (row, item), wanted = lists, np.bincount(relevant[0])
    hit = _is_in(lists, relevant, len(shelf.allowed))
    hits = np.bincount(row, hit, len(wanted))
    gain = np.bincount(row, hit / np.log2(places_in_list(row) + 2), len(wanted))
    best = np.cumsum(1 / np.log2(np.arange(wanted.max()) + 2))[np.minimum(wanted, k) - 1]
    shown = shelf.allowed[np.unique(item[item >= 0])].sum() / shelf.allowed.sum()
    means = np.mean(hits / k), np.mean(hits / wanted), np.mean(gain / best), shown
    return pd.Series(means, ["precision", "recall", "ndcg", "coverage"])


def liked_from(y: np.ndarray) -> float:
    """The lowest rating that counts as a like: the first that is not below the mean."""
    return float(y[y >= min(y.mean(), y.max())].min())
