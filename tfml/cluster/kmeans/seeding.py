"""Where k-means starts: random examples, as in the notes, or k-means++."""

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.validation import Seed, as_matrix, check_integer, generator
from tfml.cluster.kmeans.screen import Screen
from tfml.cluster.kmeans.steps import pairs_below, squared_distance


def init_centroids(X: ArrayLike, K: int, rng: Seed = None) -> np.ndarray:
    """The notes' start: K different rows of X (m, n), picked at random. Returns (K, n)."""
    X = as_matrix(X)
    return random_starts(X, check_cluster_count(X, K), 1, generator(rng))[0]


def kmeans_plus_plus(X: ArrayLike, K: int, rng: Seed = None) -> np.ndarray:
    """A start that is spread out. Returns K rows of X (m, n), as (K, n).

    Each new centroid is drawn with probability proportional to the squared distance from the
    nearest one so far. Of a few such draws, the one that lowers the distortion most is kept.
    """
    X = as_matrix(X)
    return spread_starts(Screen(X), check_cluster_count(X, K), 1, generator(rng))[0]


def random_starts(X: np.ndarray, K: int, n_runs: int, rng: np.random.Generator) -> np.ndarray:
    """The notes' start for several runs, (n_runs, K, n)."""
    return X[np.array([rng.choice(len(X), K, replace=False) for _ in range(n_runs)])]


def spread_starts(screen: Screen, K: int, n_runs: int, rng: np.random.Generator) -> np.ndarray:
    """K-means++ for several runs at once, (n_runs, K, n)."""
    X, runs = screen.X, np.arange(n_runs)
    chosen = np.empty((n_runs, K), dtype=np.intp)
    nearest = np.full((n_runs, len(X)), np.inf, dtype=np.float32)
    for k in range(K):
        draws = _draw(nearest, 2 + int(np.log(K)), rng) if k else rng.choice(len(X), (n_runs, 1))
        outcomes = _rough_squares(screen, X[draws.ravel()]).reshape(n_runs, -1, len(X))
        np.minimum(outcomes, nearest[:, None], out=outcomes)
        winner = np.einsum("rdi->rd", outcomes).argmin(axis=1)
        chosen[:, k], nearest = draws[runs, winner], outcomes[runs, winner]
    return X[chosen]


def _rough_squares(screen: Screen, points: np.ndarray) -> np.ndarray:
    """‖x − point‖² (len(points), m) in the screen's scale, each to within a tenth."""
    squares = screen.weights(points) @ screen.examples.T
    for k, i in pairs_below(squares, 10 * screen.absolute_error, points.shape[1]):
        exact = squared_distance(screen.X[i], points[k])
        floor = 2.0**-126 * (exact > 0)  # Zero means the very same point.
        squares[k, i] = np.maximum(exact * screen.scale**2, floor)
    return squares


def _draw(weights: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """From each row of ``weights``, ``count`` positions, drawn in proportion to their weight."""
    totals = weights.cumsum(axis=1, dtype=np.float64)
    targets = (1 - rng.random((len(weights), count))) * totals[:, -1:]
    return np.array([row.searchsorted(each) for row, each in zip(totals, targets, strict=True)])


def check_cluster_count(X: np.ndarray, K: int, name: str = "K") -> int:
    """K, if X has that many distinct rows."""
    K = check_integer(name, K)
    if len(X) < K:
        raise ValueError(
            f"{name}={K} is more than the number of examples (n_samples={len(X)}). "
            "Ask for fewer clusters."
        )
    if (distinct := len(distinct_rows(X, K))) < K:
        raise ValueError(
            f"{name}={K} is more than the number of distinct examples ({distinct}). "
            "Ask for fewer clusters."
        )
    return K


def distinct_rows(X: np.ndarray, K: int) -> np.ndarray:
    """The first K rows of X that differ from each other, or as many as there are."""
    seen: dict[bytes, None] = {}
    start, size = 0, K
    while start < len(X) and len(seen) < K:
        seen |= dict.fromkeys(map(np.ndarray.tobytes, X[start : start + size] + 0.0))  # −0 + 0 = 0.
        start, size = start + size, 4 * K + 64
    return np.frombuffer(b"".join(list(seen)[:K]), np.result_type(X, 0.0)).reshape(-1, X.shape[1])
