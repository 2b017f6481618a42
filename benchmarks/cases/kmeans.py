"""K-means and mini-batch k-means. SciPy's and scikit-learn's functions stand beside the steps."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.cluster import vq
from sklearn import cluster, metrics

from benchmarks.sweep.contest import Contest, Score, Shape, cases, saving
from tfml.cluster import (
    KMeans,
    MiniBatchKMeans,
    best_of_restarts,
    compare_k,
    compute_centroids,
    distortion,
    elbow,
    find_closest_centroids,
    init_centroids,
    kmeans_plus_plus,
    kmeans_steps,
    minibatch_step,
)

K = 8
ONE_LOOP = (
    "NumPy makes several passes in double precision; the peer makes one compiled pass on two "
    "cores, and keeps float32."
)
CALLS = "Each step is dozens of NumPy calls, in double precision; the peer's is one compiled loop."
MORE_WORK = (
    "The default makes up to 10 starts, converges fully, then tries merges and splits; the peer "
    "makes one start and stops early."
)


def cost_on(X: np.ndarray) -> Score:
    def cost(result: Any) -> float:
        centroids = getattr(result, "cluster_centers_", result)
        return distortion(X, find_closest_centroids(X, centroids), centroids)

    return Score("J", cost)


@cases(usual=20_000, widths=(4, 64))
def steps(shape: Shape) -> Iterator[Contest]:
    X = shape.table()
    centroids, idx, counts = X[:K].copy(), shape.rng.integers(K, size=len(X)), np.ones(K)
    yield Contest(
        "cluster.find_closest_centroids",
        lambda: find_closest_centroids(X, centroids),
        {
            "SciPy": lambda: vq.vq(X, centroids)[0],
            "scikit-learn": lambda: metrics.pairwise_distances_argmin(X, centroids),
        },
        same=lambda idx: distortion(X, idx, centroids),
        cause=CALLS,
    )
    yield Contest("cluster.compute_centroids", lambda: compute_centroids(X, idx, K))
    yield Contest("cluster.distortion", lambda: distortion(X, idx, centroids))
    yield Contest("cluster.init_centroids", lambda: init_centroids(X, K, 0))
    yield Contest("cluster.minibatch_step", lambda: minibatch_step(X, centroids, counts))
    yield Contest(
        "cluster.kmeans_plus_plus",
        lambda: kmeans_plus_plus(X, K, 0),
        {"scikit-learn": lambda: cluster.kmeans_plusplus(X, K, random_state=0)[0]},
        same=None,  # The same method, with other random draws.
        cause="It first makes a centred single-precision copy of X.",
    )
    yield Contest("cluster.kmeans_steps", lambda: list(kmeans_steps(X, centroids, max_iter=2)))


@cases(usual=10_000, widths=(4, 64))
def fits(shape: Shape) -> Iterator[Contest]:
    X = shape.table()
    ours, theirs, J = KMeans(K, random_state=0), cluster.KMeans(K, random_state=0), cost_on(X)

    def contest(method: str, **options: Any) -> Contest:
        return Contest(
            f"cluster.KMeans.{method}",
            lambda: getattr(ours, method)(X),
            {"scikit-learn": lambda: getattr(theirs, method)(X)},
            **options,
        )

    yield contest("fit", score=J, cause=MORE_WORK)
    yield contest("fit_predict", same=None, cause=MORE_WORK)
    yield contest("fit_transform", same=None, cause=MORE_WORK)
    yield Contest(
        "cluster.KMeans.fit (same start)",
        lambda: KMeans(K, init=X[:K]).fit(X),
        {"scikit-learn": lambda: cluster.KMeans(K, init=X[:K], tol=0).fit(X)},
        score=J,
        cause=CALLS,
    )
    yield contest("predict", same=None, cause=ONE_LOOP)
    yield contest("transform", same=None, cause=ONE_LOOP)
    yield contest("score", same=None, cause=ONE_LOOP)
    yield from saving("cluster.KMeans", shape, ours, theirs)


@cases(usual=10_000, widths=(4, 64))
def mini_batches(shape: Shape) -> Iterator[Contest]:
    X = shape.table()
    ours, theirs = MiniBatchKMeans(K, random_state=0), cluster.MiniBatchKMeans(K, random_state=0)

    def contest(method: str, **options: Any) -> Contest:
        return Contest(
            f"cluster.MiniBatchKMeans.{method}",
            lambda: getattr(ours, method)(X),
            {"scikit-learn": lambda: getattr(theirs, method)(X)},
            **options,
        )

    yield contest("fit", score=cost_on(X), cause=MORE_WORK)
    yield contest("partial_fit", score=cost_on(X), cause=ONE_LOOP)
    yield from saving("cluster.MiniBatchKMeans", shape, ours, theirs)


@cases(usual=1000, widths=(4, 64), dtypes=("float64",))
def many_runs(shape: Shape) -> Iterator[Contest]:
    X, ks = shape.table(), range(2, 10)
    yield Contest(
        "cluster.best_of_restarts",
        lambda: best_of_restarts(X, K, 30, 0)[0],
        {
            "scikit-learn": lambda: cluster.k_means(X, K, init="random", n_init=30, random_state=0)[
                0
            ]
        },
        score=cost_on(X),
        cause="Every run goes on until no example changes; the peer stops at a tolerance.",
    )
    yield Contest(
        "cluster.compare_k",
        lambda: compare_k(X, ks, random_state=0)["distortion"],
        {
            "scikit-learn": lambda: [
                cluster.KMeans(k, random_state=0).fit(X).inertia_ / len(X) for k in ks
            ]
        },
        score=Score("mean J", np.mean),
        cause=MORE_WORK,
    )


@cases()
def choosing(shape: Shape) -> Iterator[Contest]:
    curve = {k: 1 + 100 / min(k, 4) ** 2 - 0.1 * k for k in range(1, 21)}
    yield Contest("cluster.elbow", lambda: elbow(curve))
