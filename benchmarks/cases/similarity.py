"""Distances, neighbours and scalings."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree, distance
from sklearn import metrics, neighbors, preprocessing

from benchmarks.sweep.contest import Contest, Shape, cases, saving
from tfml.similarity import (
    MaxScaler,
    MinMaxScaler,
    ZScoreScaler,
    distance_contrast,
    edge_length,
    euclidean,
    manhattan,
    minkowski,
    nearest_neighbors,
    pairwise_distances,
    scale,
    volume_fraction,
)

DOUBLE = "float32 is worked and returned in double precision, which doubles the memory passed over."
CHECKS = "On small input, checking it and guarding against overflow outlast the arithmetic."
HALF = (
    "It runs SciPy's own loop over all pairs, on one core when small; pdist takes each pair once."
)
CLOSE = "It checks the input, and looks for close pairs, whose digits the product would lose."
TREE = "With few features it is SciPy's own tree, after checks of the input."


@cases(usual=10_000, widths=(4, 64))
def matching_rows(shape: Shape) -> Iterator[Contest]:
    X, Y, paired = shape.table(), shape.table(), metrics.pairwise.paired_distances
    for measure in euclidean, manhattan:
        name = measure.__name__
        peers = {"scikit-learn": lambda name=name: paired(X, Y, metric=name)}
        yield Contest(f"similarity.{name}", lambda f=measure: f(X, Y), peers, cause=DOUBLE)
    yield Contest(
        "similarity.minkowski",
        lambda: minkowski(X, Y[0], 3),
        {"SciPy": lambda: distance.cdist(X, Y[:1], "minkowski", p=3)},
        cause=CHECKS,
    )


@cases()
def two_points(shape: Shape) -> Iterator[Contest]:
    x, y = shape.rng.normal(size=(2, 10))
    peers = {"SciPy": lambda: distance.euclidean(x, y)}
    yield Contest("similarity.euclidean (two points)", lambda: euclidean(x, y), peers, cause=CHECKS)
    shares = np.linspace(0, 1, 100)
    yield Contest("similarity.volume_fraction", lambda: volume_fraction(shares, 10))
    yield Contest("similarity.edge_length", lambda: edge_length(shares, 10))


@cases(usual=300, widths=(4, 64))
def tables(shape: Shape) -> Iterator[Contest]:
    X = shape.table()
    yield Contest(
        "similarity.pairwise_distances",
        lambda: pairwise_distances(X),
        {
            "scikit-learn": lambda: metrics.pairwise_distances(X),
            "SciPy": lambda: distance.cdist(X, X),
        },
        cause=CLOSE,
    )
    yield Contest(
        "similarity.pairwise_distances (Manhattan)",
        lambda: pairwise_distances(X, q=1),
        {"SciPy": lambda: distance.squareform(distance.pdist(X, "cityblock"))},
        cause=HALF,
    )
    yield Contest("similarity.distance_contrast", lambda: distance_contrast(X))


@cases(usual=1000, widths=(4, 64))
def neighbours(shape: Shape) -> Iterator[Contest]:
    X = shape.table()
    queries = (X + shape.rng.normal(size=X.shape)).astype(shape.dtype)
    search = neighbors.NearestNeighbors(n_neighbors=5)
    peers = {"scikit-learn": lambda: search.fit(X).kneighbors(queries)}
    if shape.width < 16:  # Beyond that, a tree is many times slower than scikit-learn.
        peers["SciPy"] = lambda: KDTree(X).query(queries, 5, workers=-1)
    yield Contest(
        "similarity.nearest_neighbors",
        lambda: nearest_neighbors(X, queries, 5),
        peers,
        same=lambda found: found[0],
        cause=TREE,
    )


def scaler(X: np.ndarray, shape: Shape, ours: object, theirs: object) -> Iterator[Contest]:
    name = f"similarity.{type(ours).__name__}"
    for method in "fit", "transform", "inverse_transform":
        yield Contest(
            f"{name}.{method}",
            lambda method=method: getattr(ours, method)(X),
            {"scikit-learn": lambda method=method: getattr(theirs, method)(X)},
            same=(lambda model: model.transform(X[:50])) if method == "fit" else np.asarray,
            cause=DOUBLE,
        )
    yield from saving(name, shape, ours, theirs)


@cases(usual=10_000, widths=(4, 64))
def scalings(shape: Shape) -> Iterator[Contest]:
    X = shape.table()
    yield from scaler(X, shape, ZScoreScaler(), preprocessing.StandardScaler())
    yield from scaler(X, shape, MinMaxScaler(), preprocessing.MinMaxScaler())
    yield from scaler(X, shape, MaxScaler(), preprocessing.MaxAbsScaler())
    peers = {"scikit-learn": lambda: preprocessing.StandardScaler().fit(X).transform(X)}
    yield Contest("similarity.scale", lambda: scale(X, X), peers, cause=DOUBLE)
