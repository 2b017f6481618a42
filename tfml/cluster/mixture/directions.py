"""Projection pursuit: the directions along which the examples look least like one Gaussian.

Long clusters side by side differ along a direction of little variance, which k-means ignores, and
which need not be any column. But seen along it the examples fall into clumps.
"""

from collections.abc import Callable

import numpy as np

from tfml.cluster.mixture.floors import deviations

# Of waves, in radians per deviation. Slow ones feel clumps from afar, and quick ones fit closely.
_SLOW = np.array([1.5, 2.5], dtype=np.float32)
_ALL = np.arange(1.5, 20, 1.5, dtype=np.float32)
_STARTS, _KEPT = 64, 6


def clumpy_axes(
    X: np.ndarray, K: int, rng: np.random.Generator
) -> Callable[[np.ndarray], np.ndarray]:
    """A map onto the few axes that show K clumps best, the best first and longest."""
    mu, sigma = X.mean(axis=0), deviations(X)
    scaled = (X - mu) / sigma
    variances, axes = np.linalg.eigh(scaled.T @ scaled / len(X))
    kept = variances > 1e-13 * variances[-1]  # Columns may be constant, or follow from others.
    if not kept.any():
        return lambda rows: rows
    whitening = axes[:, kept] / np.sqrt(variances[kept])  # Every direction gets a variance of 1.
    Z = (scaled @ whitening).astype(np.float32)  # Its sines are many times quicker.
    n = Z.shape[1]
    W, misses = _climb(Z, rng.normal(size=(min(_STARTS, 4 * n), n)), _SLOW, rounds=10 + min(n, 30))
    W, misses = _climb(Z, W[_best_apart(W, misses, _KEPT)], _ALL, rounds=10)
    chosen = _best_apart(W, misses, K - 1)
    projection = whitening @ W[chosen].T * misses[chosen]
    return lambda rows: (rows - mu) / sigma @ projection


def _best_apart(W: np.ndarray, misses: np.ndarray, most: int) -> list[int]:
    """The best directions, but for those that nearly repeat a better one."""
    chosen: list[int] = []
    for j in np.argsort(-misses):
        if len(chosen) < most and np.all(np.abs(W[chosen] @ W[j]) < 0.8):
            chosen.append(j)
    return chosen


def _climb(
    Z: np.ndarray, W: np.ndarray, frequencies: np.ndarray, rounds: int
) -> tuple[np.ndarray, np.ndarray]:
    """Turn each direction, a row of W, away from the Gaussian. Also give how far it has come.

    A Gaussian y has a mean cos(ty) of exp(-t²/2) and a mean sin(ty) of 0. FastICA's fixed-point
    step raises the sum of the squares by which y = Zw misses those.
    """
    for _ in range(rounds):
        W = (W / np.linalg.norm(W, axis=1, keepdims=True)).astype(np.float32)
        Y = W @ Z.T
        slope, curvature, misses = np.zeros_like(Y), np.zeros(len(W)), np.zeros(len(W))
        for t in frequencies:
            cos, sin = np.cos(t * Y), np.sin(t * Y)
            c, s = cos.mean(axis=1), sin.mean(axis=1)
            miss = c - np.exp(-(t**2) / 2)
            slope += (t * s)[:, None] * cos - (t * miss)[:, None] * sin
            curvature += t**2 * (miss * c + s * s)
            misses += miss**2 + s**2
        reached, W = W, slope @ Z / len(Z) + curvature[:, None] * W
    return reached, misses
