"""PCA beside scikit-learn's default solver, on tall tables and on wide ones."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import decomposition

from benchmarks.sweep.contest import Contest, Score, Shape, cases, saving
from tfml.pca import PCA, pca_fit, pca_project, pca_reconstruct

DOUBLE = "The work is done in double precision; the peer keeps float32, at half the cost."


def variance_kept(X: np.ndarray) -> Score:
    def kept(result: Any) -> float:
        U = result[0] if isinstance(result, tuple) else result.components_.T
        return float((X @ U.astype(float)).var(axis=0).sum() / X.var(axis=0, dtype=float).sum())

    return Score("variance kept", kept, higher_is_better=True)


@cases(usual=20_000, widths=(4, 100))
def tall(shape: Shape) -> Iterator[Contest]:
    X, k = shape.table(), min(shape.width // 2, 10)
    ours, theirs, Z = PCA(k), decomposition.PCA(k, random_state=0), X[:, :k].copy()
    U, mean = np.eye(shape.width, k), np.ones(shape.width)

    def contest(name: str, call: Any, method: str, data: np.ndarray, **options: Any) -> Contest:
        peers = {"scikit-learn": lambda: getattr(theirs, method)(data)}
        return Contest(f"pca.{name}", call, peers, cause=DOUBLE, **options)

    yield contest("PCA.fit", lambda: ours.fit(X), "fit", X, score=variance_kept(X))
    yield contest("pca_fit", lambda: pca_fit(X, k), "fit", X, score=variance_kept(X))
    for method, data in ("fit_transform", X), ("transform", X), ("inverse_transform", Z):
        call = partial(getattr(ours, method), data)
        yield contest(f"PCA.{method}", call, method, data, same=np.std)
    yield contest("pca_project", lambda: pca_project(X, U, mean), "transform", X, same=np.shape)
    yield contest(
        "pca_reconstruct",
        lambda: pca_reconstruct(Z, U, mean),
        "inverse_transform",
        Z,
        same=np.shape,
    )
    yield from saving("pca.PCA", shape, ours, theirs)


@cases(usual=1000, widths=(100, 1000), unit="columns")
def wide(shape: Shape) -> Iterator[Contest]:
    X = np.ascontiguousarray(shape.table().T)
    yield Contest(
        "pca.PCA.fit (wide)",
        lambda: PCA(5).fit(X),
        {"scikit-learn": lambda: decomposition.PCA(5, random_state=0).fit(X)},
        score=variance_kept(X),
        cause="It iterates to convergence in double precision; the peer stops early, in float32.",
    )
