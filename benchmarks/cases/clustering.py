"""The families of clustering beside k-means: density, connectivity, medoids and mixtures."""

from collections.abc import Iterator
from typing import Any

import fastcluster
import kmedoids
import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn import cluster, metrics, mixture

from benchmarks.sweep.contest import Contest, Score, Shape, cases, saving
from tfml.cluster import (
    DBSCAN,
    OPTICS,
    AgglomerativeClustering,
    GaussianMixture,
    KMedoids,
    core_distances,
    cut_tree,
    dbscan,
    em_steps,
    gmm_e_step,
    gmm_m_step,
    linkage,
    linkage_distance,
    medoid,
    reachability,
)

K, WIDTHS = 8, (4, 32)

ROUNDS = (
    "Each round of merges is dozens of NumPy calls, whose fixed cost outweighs a few hundred rows."
)
TABLE = (
    "NumPy passes over whole rows of a square table, where C++ updates half a table in one pass."
)
WALK = "Each point costs about 8 µs in NumPy and SciPy calls, however few points are left."
RESTARTS = "On small data it keeps the best of ten searches, where the peer makes one, in Rust."
STARTS = "Three k-means starts, which free it from the columns' units, are most of a small fit."
DOUBLE = "float32 is worked in double precision, and the covariances are factorised at each call."
DRAWS = "Each component's covariance is checked and factorised before it is drawn from."
EXACT = "A quarter of the time measures close calls again exactly, which keeps offset data right."
GRAPH = "It checks that Z is a tree, and builds a sparse graph to label the parts."


def sizes(result: Any) -> np.ndarray:
    """The clusters' sizes, which do not depend on how they are numbered."""
    return np.sort(np.unique(getattr(result, "labels_", result), return_counts=True)[1])


def radius(X: np.ndarray) -> float:
    """An eps that makes about half the points core points."""
    return float(np.median(np.partition(cdist(X[:50], X), 10)[:, 10]))


def both(
    name: str, ours: Any, theirs: Any, method: str, *arguments: Any, **options: Any
) -> Contest:
    """A method that tfml's estimator and scikit-learn's have under one name."""
    peers = {"scikit-learn": lambda: getattr(theirs, method)(*arguments)}
    return Contest(f"{name}.{method}", lambda: getattr(ours, method)(*arguments), peers, **options)


@cases(usual=1000, widths=WIDTHS)
def density(shape: Shape) -> Iterator[Contest]:
    eps = radius(X := shape.table())
    ours, theirs = DBSCAN(eps, min_samples=10), cluster.DBSCAN(eps, min_samples=10)
    yield both("cluster.DBSCAN", ours, theirs, "fit", X, same=sizes, cause=EXACT)
    peers = {"scikit-learn": lambda: cluster.dbscan(X, eps, min_samples=10)[1]}
    yield Contest("cluster.dbscan", lambda: dbscan(X, eps, 10), peers, sizes, cause=EXACT)
    yield from saving("cluster.DBSCAN", shape, ours, theirs)


@cases(usual=250, widths=WIDTHS)
def ordering(shape: Shape) -> Iterator[Contest]:
    eps = radius(X := shape.table())
    options = {"min_samples": 10, "eps": eps, "cluster_method": "dbscan"}
    ours, theirs = OPTICS(**options), cluster.OPTICS(**options)
    yield both("cluster.OPTICS", ours, theirs, "fit", X, same=lambda model: model.core_distances_)

    def their_cut() -> np.ndarray:
        return cluster.cluster_optics_dbscan(
            reachability=theirs.reachability_,
            core_distances=theirs.core_distances_,
            ordering=theirs.ordering_,
            eps=1.1 * eps,
        )

    yield Contest(
        "cluster.OPTICS.cut", lambda: ours.cut(1.1 * eps), {"scikit-learn": their_cut}, np.max
    )
    yield from saving("cluster.OPTICS", shape, ours, theirs)
    D = cdist(X, X)
    yield Contest("cluster.core_distances", lambda: core_distances(D, 10))
    yield Contest("cluster.reachability", lambda: reachability(D, 10))
    yield Contest("cluster.medoid", lambda: medoid(D, np.arange(0, len(D), 2)))
    yield Contest("cluster.linkage_distance", lambda: linkage_distance(X[::2], X[1::2], "average"))


@cases(usual=300, widths=WIDTHS)
def connectivity(shape: Shape) -> Iterator[Contest]:
    X = shape.table()
    for method in "ward", "single", "complete", "average":
        theirs = fastcluster.linkage_vector if method in ("ward", "single") else fastcluster.linkage
        yield Contest(
            f"cluster.linkage ({method})",
            lambda method=method: linkage(X, method),
            {"fastcluster": lambda method=method, theirs=theirs: theirs(X, method)},
            same=lambda Z: Z[:, 2],
            cause={"ward": ROUNDS, "single": WALK}.get(method, TABLE),
        )
    name, ours, theirs = (
        "cluster.AgglomerativeClustering",
        AgglomerativeClustering(K),
        cluster.AgglomerativeClustering(K),
    )
    yield both(name, ours, theirs, "fit", X, same=sizes, cause=ROUNDS)
    Z = fastcluster.linkage_vector(X[:, :2], "single")
    yield Contest(
        "cluster.cut_tree",
        lambda: cut_tree(Z, K),
        {"SciPy": lambda: hierarchy.fcluster(Z, K, "maxclust")},
        sizes,
        cause=GRAPH,
    )
    yield Contest(f"{name}.cut", lambda: ours.cut(5))
    yield from saving(name, shape, ours, theirs)


@cases(usual=300, widths=WIDTHS)
def medoids(shape: Shape) -> Iterator[Contest]:
    X, name, ours = shape.table(), "cluster.KMedoids", KMedoids(K, random_state=shape.seed)
    theirs = kmedoids.KMedoids(K, metric="euclidean", random_state=shape.seed)
    loss = Score("total distance", lambda model: model.inertia_)
    peers = {"kmedoids": lambda: theirs.fit(X)}
    yield Contest(f"{name}.fit", lambda: ours.fit(X), peers, score=loss, cause=RESTARTS)

    theirs.cluster_centers_ = ours.fit(X[:50]).cluster_centers_.astype(X.dtype)
    theirs.medoid_indices_ = np.arange(K)  # It answers with these, where tfml counts from 0.
    yield Contest(
        f"{name}.predict", lambda: ours.predict(X), {"kmedoids": lambda: theirs.predict(X)}
    )
    # The transform of kmedoids 0.5.5 fails. This is the call that it would make.
    peers = {"kmedoids": lambda: metrics.pairwise_distances(X, theirs.cluster_centers_)}
    yield Contest(f"{name}.transform", lambda: ours.transform(X), peers)
    yield Contest(f"{name}.score", lambda: ours.score(X))
    yield from saving(name, shape, ours)


@cases(usual=600, widths=WIDTHS)
def mixture_fit(shape: Shape) -> Iterator[Contest]:
    # The same stopping rule for both: scikit-learn's own default stops sooner.
    X, options = shape.table(), {"tol": 1e-4, "max_iter": 500, "random_state": shape.seed}
    models = GaussianMixture(K, **options), mixture.GaussianMixture(K, **options)
    score = Score("log p", lambda _: next(m for m in models if hasattr(m, "means_")).score(X), True)
    for method in "fit", "fit_predict":
        yield both("cluster.GaussianMixture", *models, method, X, score=score, cause=STARTS)


@cases(usual=2000, widths=WIDTHS)
def mixture_use(shape: Shape) -> Iterator[Contest]:
    X, name = shape.table(), "cluster.GaussianMixture"
    ours = GaussianMixture(K, max_iter=1, tol=0, reg_covar=0.1, means_init=X[:K]).fit(X[:200])
    theirs = mixture.GaussianMixture(K, max_iter=1, init_params="random").fit(X[:200])
    # One set of parameters, so that the answers can be compared.
    theirs.weights_, theirs.means_ = ours.weights_, ours.means_.astype(X.dtype)
    theirs.covariances_ = ours.covariances_.astype(X.dtype)
    theirs.precisions_cholesky_ = np.linalg.inv(np.linalg.cholesky(theirs.covariances_)).mT
    for method in "predict", "predict_proba", "score_samples", "score", "bic", "aic":
        yield both(name, ours, theirs, method, X, cause=DOUBLE)
    yield both(name, ours, theirs, "sample", len(X), same=lambda drawn: drawn[0].shape, cause=DRAWS)
    yield from saving(name, shape, ours, theirs)


@cases(usual=1000, widths=WIDTHS)
def em(shape: Shape) -> Iterator[Contest]:
    X, gamma = shape.table(), shape.rng.dirichlet(np.ones(K), shape.rows)
    weights, means, covs = np.full(K, 1 / K), X[:K] / 4.0, np.array([np.cov(X.T) * 4] * K)
    yield Contest("cluster.gmm_e_step", lambda: gmm_e_step(X, weights, means, covs))
    yield Contest("cluster.gmm_m_step", lambda: gmm_m_step(X, gamma))
    start = {"weights_init": weights, "means_init": means, "precisions_init": np.linalg.inv(covs)}
    theirs = mixture.GaussianMixture(K, max_iter=3, tol=0, **start)
    yield Contest(
        "cluster.em_steps",
        lambda: list(em_steps(X, weights, means, covs, 3, np.full(shape.width, 1e-6)))[-1].weights,
        {"scikit-learn": lambda: theirs.fit(X).weights_},
    )
