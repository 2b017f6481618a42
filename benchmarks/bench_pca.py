"""PCA beside scikit-learn's default solver, on its digits and on synthetic data."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn import decomposition
from sklearn.datasets import load_digits

from benchmarks.harness import Row, warm
from tfml.pca import PCA


def run(data: Path | None) -> Iterator[Row]:
    yield compare("Digits", load_digits().data, 2)
    yield compare("Tall", structured(100_000, 10), 2)
    yield compare("Tall", structured(1_000_000, 10), 2)
    yield compare("Tall", structured(100_000, 100), 10)
    yield compare("Tall, plus 1e9", structured(100_000, 100) + 1e9, 10)
    yield compare("Tall", structured(20_000, 784), 50)
    yield compare("Square", structured(2000, 2000), 10)
    yield compare("Wide", structured(200, 20_000), 10)
    yield compare("Wide", structured(200, 20_000), 0.95)
    yield compare("Wide", structured(2000, 5000), 10)
    noise = np.random.default_rng(0).normal(size=(2000, 5000))
    yield compare("Wide, pure noise", noise, 10)
    yield compare("Wide, pure noise", noise, 10, solver="arpack")


def structured(m: int, n: int) -> np.ndarray:
    """Up to 100 directions of falling strength, plus noise."""
    rng, rank = np.random.default_rng(0), min(n, 100)
    strengths = 3 / np.arange(1, rank + 1)
    return rng.normal((rng.normal(size=(m, rank)) * strengths) @ rng.normal(size=(rank, n)))


def compare(name: str, X: np.ndarray, k: float, solver: str = "auto") -> Row:
    seconds, ours = warm(lambda: PCA(k).fit(X), budget=1.5)
    peer = decomposition.PCA(k, svd_solver=solver, random_state=0)
    peer_seconds, theirs = warm(lambda: peer.fit(X), budget=1.5)
    centred = X - X.mean(axis=0)
    kept = [
        f"keeps {((centred @ model.components_.T) ** 2).sum() / (centred**2).sum():.3%}"
        for model in (ours, theirs)
    ]
    task = f"{name}, {len(X):,} × {X.shape[1]:,}, n_components = {k}"
    library = "scikit-learn" if solver == "auto" else f"scikit-learn ({solver})"
    return Row(task, seconds, library, peer_seconds, *kept)
