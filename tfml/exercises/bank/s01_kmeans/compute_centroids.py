"""K-means, step 2: move each centroid to the mean of its examples."""

import numpy as np

from tfml import cluster
from tfml.exercises import Draw, Mistake, Note
from tfml.exercises.declaration import Exercise

MEAN = "first + (members - first).mean(axis=0)"


def inputs(draw: Draw) -> tuple:
    K = draw.count()
    idx = draw.rng.permutation([*range(K), *draw.rng.integers(K, size=2 * draw.count() - 1)])
    return draw.numbers(len(idx), draw.count()), idx, K


exercise = Exercise(
    cluster.compute_centroids,
    inputs=inputs,
    needs_arrays=True,  # The answer to best_of_restarts works with its result.
    hints=[
        "Go through the clusters, k = 0 to K - 1. Each gives one row of the result.",
        "X[idx == k] holds the examples of cluster k.",
        "Their mean needs one number for each feature, so average down the rows: axis=0.",
    ],
    mistakes=[
        Mistake(
            "no axis",
            "You averaged all of a cluster's numbers into one; axis=0 keeps the features apart.",
            [
                {MEAN: "members.mean()"},
                lambda X, idx, K: np.array([X[idx == k].mean() for k in range(K)]),
            ],
        ),
        Mistake(
            "sum for mean",
            "You added up each cluster's examples, but did not divide by how many there are.",
            {MEAN: "members.sum(axis=0)"},
        ),
        Mistake(
            "divided by m",
            "You divided by m, the number of all examples; divide by the size of the cluster.",
            {MEAN: "members.sum(axis=0) / len(X)"},
        ),
        Mistake(
            "median",
            "You took the median; the mean is what makes the squared distances smallest.",
            {MEAN: "np.median(members, axis=0)"},
        ),
    ],
    notes=[
        Note(
            "A cluster with no examples gives you NaN or an error. The course's answer does that "
            "too; tfml moves such a centroid to an example.",
            lambda function: not np.isfinite(function(np.eye(2), np.array([0, 2]), 3)).all(),
        )
    ],
)
