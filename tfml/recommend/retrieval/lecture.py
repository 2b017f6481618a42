"""Recommending from a large catalogue: retrieve some plausible items, and rank only those."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from tfml._base.checked import Array, Indices, checked, floats, matrix, number, vector, whole_number
from tfml._deferred import tf
from tfml.recommend.retrieval.checks import item_ids, known_scores, lists_of_ids, never_missing


@checked(scores=known_scores, k=whole_number(0))
def top_k(scores: Array, k: int) -> Indices:
    """The positions of the k highest scores, found without sorting them all.

    Parameters
    ----------
    scores : array of shape (items,)
        Higher is better.
    k : int
        How many to keep.

    Returns
    -------
    array of shape (k,)
        The best comes first, and a tie goes to the earlier position. There are fewer than k if
        there are fewer scores.

    Examples
    --------
    >>> top_k([2, 9, 4, 9], 3)
    array([1, 3, 2])
    """
    kth_highest = np.partition(scores, -k)[-k] if k < len(scores) else -np.inf
    contenders = np.flatnonzero(scores >= kth_highest)  # More than k, if some tie.
    best_first = np.argsort(-scores[contenders], kind="stable")
    return contenders[best_first[:k]]


@checked(candidate_lists=lists_of_ids, seen=item_ids, score=never_missing, k=whole_number(0))
def retrieve_and_rank(
    candidate_lists: Iterable[Iterable[Any]],
    seen: Iterable[Any],
    score: Callable[[Any], float],
    k: int,
) -> list[Any]:
    """Merge the retrieved lists, drop repeats and seen items, and keep the k that score highest.

    Parameters
    ----------
    candidate_lists : list of lists
        The item ids that each source found. A list may be a frame with a column ``item``.
    seen : collection
        The items that the user has already watched.
    score : function
        ``score(item)`` is the ranking model's number for one item. Higher is better.
    k : int
        How many items to keep.

    Returns
    -------
    list
        At most k ids, the best first. A tie goes to the item that was found first.

    Examples
    --------
    >>> retrieve_and_rank([[1, 2], [2, 3, 4]], seen={4}, score=lambda item: item, k=2)
    [3, 2]
    """
    # Retrieval: combine the lists, without duplicates or items already watched.
    candidates, excluded = [], set(seen)
    for found in candidate_lists:
        for item in found:
            if item not in excluded:
                candidates.append(item)
                excluded.add(item)
    # Ranking: the model scores only those.
    ranked = sorted(candidates, key=score, reverse=True)
    return ranked[:k]


# Beyond the notes: what the sources and the ranker of RetrieveAndRank are made of.


@checked(X=matrix, lambda_=number(above_low=True))
def ease(X: Array, lambda_: float) -> Array:
    """The B that minimises ‖X - XB‖² + λ‖B‖², where no item may predict itself: diag(B) = 0.

    This is EASE (Steck, 2019): a ridge regression of each item on all the others, with one inverse
    for them all. ``X @ B`` scores every item for every user.

    Parameters
    ----------
    X : array of shape (users, items)
        How much each user liked each item, and 0 where they did not choose it.
    lambda_ : float
        The penalty λ.

    Returns
    -------
    array of shape (items, items)
        ``B[i, j]`` is what having chosen item i adds to the score of item j.

    Examples
    --------
    >>> ease([[1, 1], [1, 1], [1, 0]], lambda_=1).round(2)
    array([[0.  , 0.5 ],
           [0.67, 0.  ]])
    """
    identity = np.eye(X.shape[1])
    P = np.linalg.inv(X.T @ X + lambda_ * identity)
    return identity - P / np.diag(P)


@checked(variances=vector, axes=matrix, lambda_=number(above_low=True), noise=number())
def ease_vectors(
    variances: Array, axes: Array, lambda_: float, noise: float = 0.0
) -> tuple[Array, Array]:
    """EASE as a vector for each item, from the main axes of X: B[i, j] = sayᵢ (vᵢ · vⱼ) for i ≠ j.

    With every axis this is exactly ``ease``. With only the main ones, memory grows with the number
    of items and not with its square.

    Parameters
    ----------
    variances : array of shape (d,)
        The largest eigenvalues of XᵀX.
    axes : array of shape (items, d)
        Their eigenvectors, as in PCA.
    lambda_ : float
        The penalty λ.
    noise : float
        The largest eigenvalue that was left out. An axis fades to nothing as it nears that.

    Returns
    -------
    V : array of shape (items, d)
        A vector v for each item.
    say : array of shape (items,)
        How much each item tells about the person who chose it.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.array([[1, 1], [1, 1], [1, 0]])
    >>> V, say = ease_vectors(*np.linalg.eigh(X.T @ X), lambda_=1)
    >>> print(round(say[0] * V[0] @ V[1], 2))
    0.5
    """
    trust = variances / (variances + lambda_) - noise / (noise + lambda_)
    U = axes * np.sqrt(np.maximum(trust, 0))
    say = 1 - np.vecdot(U, U)  # With every axis, λP = I - UUᵀ, and this is its diagonal.
    return U / say[:, None], say


@checked(age=floats, half_life=number(above_low=True))
def fade(age: Array, half_life: float) -> Array:
    """½ ^ (age / half-life): how much something that happened so long ago still counts.

    Parameters
    ----------
    age : array
        How long ago each thing happened.
    half_life : float
        The age, in the same unit, at which a thing counts half.

    Returns
    -------
    array
        Weights from 1, for just now, down towards 0.

    Examples
    --------
    >>> fade([0, 30, 60], half_life=30)
    array([1.  , 0.5 , 0.25])
    """
    return np.exp2(-age / half_life)


@checked(signals=matrix, y=vector, w_prior=floats, lambda_=number(), r=floats)
def ranker_cost(
    signals: Array, y: Array, w: Any, b: Any, w_prior: Array, lambda_: float, r: Any = 1.0
) -> tf.Tensor:
    """J = Σ r [-y log g(z) - (1 - y) log(1 - g(z))] + (λ/2) ‖w - w_prior‖²; z = w · signals + b.

    This is the notes' cost for binary labels. Its penalty draws w to a sensible guess, not to 0.

    Parameters
    ----------
    signals : array of shape (candidates, n)
        What is known about each candidate and the person whom it was retrieved for.
    y : array of shape (candidates,)
        1 if the person went on to choose the candidate, and liked it.
    w : array or variable of shape (n,)
    b : float or variable
    w_prior : array of shape (n,)
        The weights to keep if the labels say nothing.
    lambda_ : float
        The penalty λ.
    r : float or array of shape (candidates,)
        How much each candidate counts.

    Returns
    -------
    tensor
        One number, which a ``GradientTape`` can differentiate.

    Examples
    --------
    >>> J = ranker_cost([[1], [-1]], y=[1, 0], w=[0], b=0, w_prior=[1], lambda_=2)
    >>> print(round(float(J), 3))  # 2 log 2 + 1
    2.386
    """
    signals, y, w, b, w_prior, r = (tf.cast(v, tf.float32) for v in (signals, y, w, b, w_prior, r))
    z = tf.linalg.matvec(signals, w) + b
    losses = tf.math.softplus(z) - y * z  # The bracket, rearranged so that no log sees a 0.
    return tf.reduce_sum(r * losses) + lambda_ / 2 * tf.reduce_sum((w - w_prior) ** 2)
