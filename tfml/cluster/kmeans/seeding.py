"""Where k-means starts: random examples, as in the notes, or k-means++."""

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.validation import Seed, as_matrix, check_integer, generator
from tfml.cluster.kmeans.screen import Screen
from tfml.cluster.kmeans.steps import squared_distance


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
    return spread_starts(X, Screen(X), check_cluster_count(X, K), 1, generator(rng))[0]


def random_starts(X: np.ndarray, K: int, n_runs: int, rng: np.random.Generator) -> np.ndarray:
    """The notes' start for several runs, (n_runs, K, n)."""
    return X[np.array([rng.choice(len(X), K, replace=False) for _ in range(n_runs)])]


def spread_starts(
    X: np.ndarray, screen: Screen, K: int, n_runs: int, rng: np.random.Generator
) -> np.ndarray:
    """K-means++ for several runs at once, (n_runs, K, n)."""
    m, runs = len(X), np.arange(n_runs)
    examples = np.ascontiguousarray(screen.examples.T)
    unreliable = 100 * screen.absolute_error
    chosen = np.empty((n_runs, K), dtype=np.intp)
    nearest = np.full((n_runs, m), np.inf, dtype=np.float32)
    candidates = rng.integers(m, size=(n_runs, 1))
    for k in range(K):
        distances = (screen.weights(X[candidates.ravel()]) @ examples).reshape(n_runs, -1, m)
        outcomes = np.minimum(distances, nearest[:, None])
        winner = np.einsum("rci->rc", outcomes).argmin(axis=1)
        chosen[:, k] = candidates[runs, winner]
        if k == K - 1:
            break
        # Small distances are worked out exactly, so that a chosen point is never drawn again.
        distances = distances[runs, winner]
        run, row = np.divmod(np.flatnonzero(distances < unreliable), m)
        distances[run, row] = squared_distance(X[row], X[chosen[run, k]]) * screen.scale**2
        np.minimum(nearest, distances, out=nearest)
        candidates = _draw(nearest, 2 + int(np.log(K)), rng)
    return X[chosen]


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
    seen: set[bytes] = set()
    for start in range(0, len(X), 4 * K + 64):
        seen.update(map(np.ndarray.tobytes, X[start : start + 4 * K + 64] + 0.0))  # −0 + 0 is 0.
        if len(seen) >= K:
            return K
    raise ValueError(
        f"{name}={K} is more than the number of distinct examples ({len(seen)}). "
        "Ask for fewer clusters."
    )
