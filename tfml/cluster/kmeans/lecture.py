"""K-means as in the notes: two steps, the cost that both of them lower, and where to start.

X is (m, n), with one example in each row, and ``centroids`` is (K, n). ``idx`` is (m,), and holds
the notes' c⁽ⁱ⁾, counted from 0.
"""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from tfml._base.checked import Array, Indices, checked, matrix, seed, vector, whole_number
from tfml.cluster.kmeans.checks import (
    AVERAGED_ROWS,
    SUMMED_ROWS,
    assigned_examples,
    batch_arguments,
    cluster_numbers,
    enough_examples,
    measurable_draws,
    measurable_examples,
    not_a_table,
    usable_start,
    usable_weights,
)


@checked(measurable_examples, in_blocks="X")
def find_closest_centroids(X: Array, centroids: Array) -> Indices:
    """Step 1: c⁽ⁱ⁾ = the k that minimises ‖x⁽ⁱ⁾ − μₖ‖². A tie goes to the lowest k.

    Parameters
    ----------
    X : array of shape (m, n)
        One example in each row.
    centroids : array of shape (K, n)
        One centroid in each row.

    Returns
    -------
    idx : array of shape (m,)
        The number of each example's closest centroid, counted from 0.

    Examples
    --------
    >>> find_closest_centroids([[1], [2], [9]], centroids=[[0], [10]])
    array([0, 0, 1])
    """
    differences = X[:, None, :] - centroids  # (m, K, n)
    return (differences**2).sum(axis=2).argmin(axis=1)


@checked(X=matrix, K=whole_number(), then=cluster_numbers)
def compute_centroids(X: Array, idx: Indices, K: int) -> Array:
    """Step 2: μₖ = the mean of the examples that have c⁽ⁱ⁾ = k.

    Parameters
    ----------
    X : array of shape (m, n)
        One example in each row.
    idx : array of shape (m,)
        The cluster of each example, from 0 to K − 1.
    K : int
        The number of clusters.

    Returns
    -------
    centroids : array of shape (K, n)
        The means. An empty cluster has none, so ``restart_empty_clusters`` places its centroid.

    Examples
    --------
    >>> compute_centroids([[1], [2], [9]], idx=[0, 0, 1], K=2)
    array([[1.5],
           [9. ]])
    """
    centroids = np.zeros((K, X.shape[1]))
    for k in np.unique(idx):
        members = X[idx == k]
        first = members[0]  # Measuring from here keeps the digits of data that is far from 0.
        centroids[k] = first + (members - first).mean(axis=0)
    return restart_empty_clusters(X, idx, centroids)


@checked(assigned_examples)
def restart_empty_clusters(X: Array, idx: Indices, centroids: Array) -> Array:
    """Move each centroid that has no example to the x⁽ⁱ⁾ with the largest ‖x⁽ⁱ⁾ − μ_c⁽ⁱ⁾‖².

    Parameters
    ----------
    X : array of shape (m, n)
        One example in each row.
    idx : array of shape (m,)
        The cluster of each example.
    centroids : array of shape (K, n)
        One centroid in each row.

    Returns
    -------
    centroids : array of shape (K, n)
        A copy, in which the unused centroids have moved to different examples.

    Examples
    --------
    No example is in cluster 1, and 9 is the farthest from its own centroid.

    >>> restart_empty_clusters([[1], [2], [9]], idx=[0, 0, 0], centroids=[[4], [100]])
    array([[4.],
           [9.]])
    """
    centroids = centroids.copy()
    empty = np.flatnonzero(np.bincount(idx, minlength=len(centroids)) == 0)
    if len(empty):
        errors = ((centroids[idx] - X) ** 2).sum(axis=1)
        for k in empty:
            centroids[k] = X[errors.argmax()]
            errors = np.minimum(errors, ((X - centroids[k]) ** 2).sum(axis=1))
    return centroids


@checked(assigned_examples, in_blocks=AVERAGED_ROWS)
def distortion(X: Array, idx: Indices, centroids: Array) -> float:
    """The cost J = (1/m) Σᵢ ‖x⁽ⁱ⁾ − μ_c⁽ⁱ⁾‖², which neither step can raise.

    Parameters
    ----------
    X : array of shape (m, n)
        One example in each row.
    idx : array of shape (m,)
        The cluster of each example.
    centroids : array of shape (K, n)
        One centroid in each row.

    Returns
    -------
    J : float
        The mean squared distance from an example to its centroid.

    Examples
    --------
    The squared distances are 1, 4 and 1.

    >>> distortion([[1], [2], [9]], idx=[0, 0, 1], centroids=[[0], [10]])
    2.0
    """
    differences = X - centroids[idx]  # (m, n)
    return float(np.sum(differences**2) / len(X))


class HalfStep(NamedTuple):
    """The state of k-means just after one of its two steps.

    Parameters
    ----------
    step : {"assign", "move"}
        The step that was just taken.
    centroids : array of shape (K, n)
        Where the centroids are.
    idx : array of shape (m,)
        The cluster of each example.
    distortion : float
        The cost J.

    Examples
    --------
    >>> from tfml.cluster import kmeans_steps
    >>> next(kmeans_steps([[1], [3]], centroids=[[0]]))
    HalfStep(step='assign', centroids=array([[0.]]), idx=array([0, 0]), distortion=5.0)
    """

    step: Literal["assign", "move"]
    centroids: Array
    idx: Indices
    distortion: float


@checked(not_a_table, measurable_examples, max_iter=whole_number(), then=usable_start)
def kmeans_steps(X: Array, centroids: Array, max_iter: int = 300) -> Iterator[HalfStep]:
    """K-means: assign the examples and move the centroids, until no example changes cluster.

    Parameters
    ----------
    X : array of shape (m, n)
        One example in each row.
    centroids : array of shape (K, n)
        Where to start.
    max_iter : int
        The most moves to make.

    Yields
    ------
    HalfStep
        The state after each assign and each move. The first and the last are assigns.

    Examples
    --------
    >>> for step in kmeans_steps([[1], [3], [8]], centroids=[[0], [10]]):
    ...     print(step.step, step.centroids.ravel(), step.idx)
    assign [ 0. 10.] [0 0 1]
    move [2. 8.] [0 0 1]
    assign [2. 8.] [0 0 1]
    """
    idx = find_closest_centroids(X, centroids)
    yield HalfStep("assign", centroids, idx, distortion(X, idx, centroids))
    for _ in range(max_iter):
        centroids = compute_centroids(X, idx, len(centroids))
        yield HalfStep("move", centroids, idx, distortion(X, idx, centroids))
        previous, idx = idx, find_closest_centroids(X, centroids)
        yield HalfStep("assign", centroids, idx, distortion(X, idx, centroids))
        if np.array_equal(idx, previous):
            break


@checked(not_a_table, X=matrix, rng=seed, then=enough_examples)
def init_centroids(X: Array, K: int, rng: Any = None) -> Array:
    """The notes' start: μ₁ … μ_K = K different rows of X, picked at random.

    Parameters
    ----------
    X : array of shape (m, n)
        One example in each row.
    K : int
        The number of clusters.
    rng : int, Generator or None
        The same number gives the same start.

    Returns
    -------
    centroids : array of shape (K, n)
        The rows that were picked.

    Examples
    --------
    >>> init_centroids([[1], [2], [9]], K=2, rng=0)
    array([[2.],
           [9.]])
    """
    chosen = np.random.default_rng(rng).choice(len(X), size=K, replace=False)
    return X[chosen]


@checked(not_a_table, X=matrix, n_init=whole_number(), rng=seed, then=measurable_draws)
def best_of_restarts(X: Array, K: int, n_init: int = 100, rng: Any = None) -> tuple[Array, Indices]:
    """The notes' recipe: run k-means from ``n_init`` random starts, and keep the lowest J.

    ``KMeans(K, init="random")`` reaches the same answer much sooner.

    Parameters
    ----------
    X : array of shape (m, n)
        One example in each row.
    K : int
        The number of clusters.
    n_init : int
        The number of starts.
    rng : int, Generator or None
        The same number gives the same starts.

    Returns
    -------
    centroids : array of shape (K, n)
        The centroids of the best run.
    idx : array of shape (m,)
        The cluster of each example in that run.

    Examples
    --------
    >>> centroids, idx = best_of_restarts([[1], [3], [8]], K=2, rng=0)
    >>> centroids[idx].ravel()  # The centroid of each example.
    array([2., 2., 8.])
    """
    rng = np.random.default_rng(rng)
    lowest = np.inf
    for _ in range(n_init):
        centroids = init_centroids(X, K, rng)
        idx = find_closest_centroids(X, centroids)
        for _ in range(300):
            centroids = compute_centroids(X, idx, K)
            previous, idx = idx, find_closest_centroids(X, centroids)
            if np.array_equal(idx, previous):
                break
        cost = distortion(X, idx, centroids)
        if cost < lowest:
            lowest, best = cost, (centroids, idx)
    return best


@checked(weights=vector, count=whole_number(), rng=seed, then=usable_weights)
def draw_by_weight(weights: Array, count: int, rng: Any = None) -> Indices:
    """Draw positions at random, where P(i) = wᵢ / Σⱼ wⱼ.

    Parameters
    ----------
    weights : array of shape (m,)
        None is negative. In k-means++ they are the squared distances to the nearest centroid.
    count : int
        How many positions to draw. One may come up more than once.
    rng : int, Generator or None
        The same number gives the same draws.

    Returns
    -------
    positions : array of shape (count,)
        Numbers from 0 to m − 1.

    Examples
    --------
    >>> draw_by_weight([0, 5, 0], count=3)
    array([1, 1, 1])
    """
    # Lay the weights end to end, and see in which of them each random point falls.
    ends = np.cumsum(weights, dtype=float)
    points = (1 - np.random.default_rng(rng).random(count)) * ends[-1]
    return ends.searchsorted(points)


@checked(not_a_table, X=matrix, rng=seed, then=measurable_draws)
def kmeans_plus_plus(X: Array, K: int, rng: Any = None) -> Array:
    """A start that is spread out: P(x⁽ⁱ⁾ is next) ∝ minₖ ‖x⁽ⁱ⁾ − μₖ‖², over the μₖ so far.

    Of a few such draws, the one that lowers the distortion most is kept (greedy k-means++).

    Parameters
    ----------
    X : array of shape (m, n)
        One example in each row.
    K : int
        The number of clusters.
    rng : int, Generator or None
        The same number gives the same start.

    Returns
    -------
    centroids : array of shape (K, n)
        K different rows of X.

    Examples
    --------
    A copy of a centroid is at distance 0 from it, and so is never drawn.

    >>> np.sort(kmeans_plus_plus([[1], [1], [1], [9]], K=2).ravel())
    array([1., 9.])
    """
    rng = np.random.default_rng(rng)
    chosen = [rng.choice(len(X))]
    nearest = ((X - X[chosen]) ** 2).sum(axis=1)  # (m,)
    for _ in range(K - 1):
        draws = draw_by_weight(nearest, 2 + int(np.log(K)), rng)
        outcomes = [np.minimum(nearest, ((X - X[i]) ** 2).sum(axis=1)) for i in draws]
        best = np.sum(outcomes, axis=1).argmin()
        chosen.append(draws[best])
        nearest = outcomes[best]
    return X[chosen]


@checked(X=matrix, K=whole_number(), then=cluster_numbers, in_blocks=SUMMED_ROWS)
def cluster_sums(X: Array, idx: Indices, K: int) -> Array:
    """Sₖ = the sum of the examples that have c⁽ⁱ⁾ = k. Unlike means, sums can be added up later.

    Parameters
    ----------
    X : array of shape (m, n)
        One example in each row.
    idx : array of shape (m,)
        The cluster of each example, from 0 to K − 1.
    K : int
        The number of clusters.

    Returns
    -------
    sums : array of shape (K, n)
        The row of an empty cluster is zero.

    Examples
    --------
    >>> cluster_sums([[1], [2], [9]], idx=[0, 0, 1], K=2)
    array([[3.],
           [9.]])
    """
    n = X.shape[1]
    cells = np.arange(K * n).reshape(K, n)  # A number for each cell of the result.
    targets = cells.take(idx, axis=0)  # (m, n): the cell to which each value of X is added.
    return np.bincount(targets.ravel(), weights=X.ravel(), minlength=K * n).reshape(K, n)


@checked(batch_arguments)
def minibatch_step(
    batch: Array, centroids: Array, counts: Array, *, idx: Indices | None = None
) -> tuple[Array, Array]:
    """μₖ ← μₖ + Σ (x − μₖ) / Nₖ, summed over the batch's examples that are closest to μₖ.

    Nₖ counts every example that μₖ has ever been given, so μₖ is always the mean of them all.

    Parameters
    ----------
    batch : array of shape (b, n)
        A few examples.
    centroids : array of shape (K, n)
        One centroid in each row.
    counts : array of shape (K,)
        How many examples each centroid was given before this batch.
    idx : array of shape (b,), optional
        The closest centroid of each example, if you have it already.

    Returns
    -------
    centroids : array of shape (K, n)
        The new centroids.
    counts : array of shape (K,)
        The new counts.

    Examples
    --------
    The centroid is the mean of two examples at 0, and now of one at 6 as well.

    >>> minibatch_step([[6]], centroids=[[0]], counts=[2])
    (array([[2.]]), array([3.]))
    """
    if idx is None:
        idx = find_closest_centroids(batch, centroids)
    K = len(centroids)
    counts = counts + np.bincount(idx, minlength=K)
    pulls = cluster_sums(batch - centroids[idx], idx, K)
    return centroids + pulls / np.maximum(counts, 1)[:, None], counts
