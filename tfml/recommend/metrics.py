"""How good a recommender is: the error of its ratings, and the quality of its lists."""

from collections.abc import Collection, Iterable
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from tfml._base.labels import paired_rows
from tfml._base.progress import progress_bar
from tfml._base.validation import as_vector, check_integer, check_number
from tfml.recommend.base import Recommender
from tfml.recommend.data.ids import locate
from tfml.recommend.data.outliers import usual_range
from tfml.recommend.data.ratings import read_ratings
from tfml.recommend.retrieval.checks import item_ids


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
    return float(_hits(ranked, set(item_ids(relevant)), k).sum() / k)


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
    relevant = set(item_ids(relevant))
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
    relevant = set(item_ids(relevant))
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
    items = set(item_ids(catalogue))
    return len(items.intersection(chain.from_iterable(map(item_ids, lists)))) / max(len(items), 1)


def _hits(ranked: Iterable[Any], relevant: set[Any], k: int) -> np.ndarray:
    top = list(islice(item_ids(ranked), check_integer("k", k)))
    if len(set(top)) < len(top):
        raise ValueError("The ranked list repeats an item, which would be counted twice.")
    if (
        top
        and relevant
        and {isinstance(i, str) for i in top}.isdisjoint(isinstance(i, str) for i in relevant)
    ):
        raise TypeError(f"The ids are of two types, such as {top[0]!r} and {min(relevant)!r}.")
    return np.array([item in relevant for item in top], dtype=bool)


def evaluate_lists(
    model: Any, X: Any, y: Any = None, *, k: int = 10, relevant_from: float | None = None
) -> pd.Series:
    """Mean ``precision``, ``recall`` and ``ndcg`` of each user's top k, and their ``coverage``.

    Users with no relevant row are left out.

    Parameters
    ----------
    model : fitted recommender
        Anything with ``recommend(user, k)`` and ``items_``.
    X, y : table and array
        Held-out rows, as for ``fit``.
    k : int
        The length of each list.
    relevant_from : float or None
        The lowest rating that counts as relevant. By default it is the mean of y, or 1 for labels
        and likes.

    Returns
    -------
    Series
        The four measures, each from 0 to 1.

    Examples
    --------
    The only film that Bo has not rated is b, and Bo turns out to like it.

    >>> from tfml.recommend import CollaborativeFilter
    >>> model = CollaborativeFilter(2).fit([("Ann", "a"), ("Ann", "b"), ("Bo", "a")], [4, 5, 3])
    >>> evaluate_lists(model, [("Bo", "b")], [5], k=1).to_dict()
    {'precision': 1.0, 'recall': 1.0, 'ndcg': 1.0, 'coverage': 0.5}
    """
    if isinstance(model, Recommender):
        X = model.align_columns(X)
    held_out, _ = read_ratings(X, y)
    locate(model.items_, held_out.items, "item")  # Ids of another type would all count as misses.
    # Rare labels can leave a fold with only 0s, and those all reach their own mean.
    usual = liked_from(held_out.y) if held_out.y.any() else 1
    cut = usual if relevant_from is None else relevant_from
    liked = held_out.rows(held_out.y >= check_number("relevant_from", cut, low=-np.inf))
    if len(liked) == 0:
        raise ValueError(f"No held-out rating reaches relevant_from={cut}.")
    starts, lists, scores = liked.user_starts(), [], []
    for j in progress_bar(np.unique(liked.user), description="Evaluating", unit="user"):
        relevant = liked.items[liked.item[starts[j] : starts[j + 1]]].tolist()
        lists.append(model.recommend(liked.users[j], k)["item"].tolist())
        scores.append([f(lists[-1], relevant, k) for f in (precision_at_k, recall_at_k, ndcg_at_k)])
    means = [*np.mean(scores, axis=0), coverage(lists, model.items_.tolist())]
    return pd.Series(means, ["precision", "recall", "ndcg", "coverage"])


def liked_from(y: np.ndarray) -> float:
    """The lowest rating that counts as a like: the first that is not below the mean."""
    y = y.clip(*usual_range([y], len(y)))
    return float(y[y >= min(y.mean(), y.max())].min())
