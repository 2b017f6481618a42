"""The cost that k-means lowers."""

import numpy as np

from tfml import cluster
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def distortion(X: np.ndarray, idx: np.ndarray, centroids: np.ndarray) -> float:
    squared_distances = np.sum((X - centroids[idx]) ** 2, axis=1)  # (m,)
    return np.mean(squared_distances)


def inputs(draw: Draw) -> tuple:
    m, n, K = draw.count(), draw.count(), draw.count()
    return draw.numbers(m, n), draw.rng.integers(K, size=m), draw.numbers(K, n)


exercise = Exercise(
    distortion,
    reference=cluster.distortion,
    inputs=inputs,
    hints=[
        "centroids[idx] has the shape of X: row i is the centroid of example i.",
        "Square the differences, and add along each row to get m squared distances.",
        "J is the mean of those m numbers.",
    ],
    mistakes=[
        Mistake(
            "not squared",
            "You averaged the distances; J averages the squared distances.",
            {"(squared_distances)": "(np.sqrt(squared_distances))"},
        ),
        Mistake(
            "sum",
            "You added up the squared distances, but did not divide by m.",
            {"np.mean": "np.sum"},
        ),
        Mistake(
            "mean over coordinates too",
            "You divided by m * n; add over the n features, and divide by m alone.",
            {"np.sum": "np.mean"},
        ),
        Mistake(
            "idx ignored",
            "You measured to the nearest centroid; J measures to the one that idx names.",
            {"[idx]": "[cluster.find_closest_centroids(X, centroids)]"},
        ),
    ],
)
