"""K-means, step 1: give each example to its nearest centroid."""

import numpy as np

from tfml import cluster
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple | None:
    n = draw.count()
    X, centroids = draw.numbers(draw.count(), n), draw.numbers(draw.count(), n)
    distances = np.sort(np.linalg.norm(X[:, None] - centroids, axis=2))
    return (X, centroids) if np.all(np.diff(distances) > 1e-6 * draw.scale) else None


def equally_near(
    idx: np.ndarray, expected: np.ndarray, X: np.ndarray, centroids: np.ndarray
) -> bool:
    """A tie may go to either centroid."""
    yours, right = (np.linalg.norm(X - centroids[each], axis=1) for each in (idx, expected))
    return idx.dtype.kind in "iu" and idx.min() >= 0 and np.allclose(yours, right)


exercise = Exercise(
    cluster.find_closest_centroids,
    inputs=inputs,
    edge_cases=[(np.array([[0.0]]), np.array([[3.0], [-1.0], [1.0]]))],
    agree=equally_near,
    needs_arrays=True,  # The answer to best_of_restarts works with its result.
    hints=[
        "Start with one example, X[i]. You need its squared distance to each of the K centroids.",
        "np.sum((X[i] - centroids) ** 2, axis=1) gives all K distances at once.",
        "np.argmin gives the position of the smallest. Collect these in an array of integers.",
    ],
    mistakes=[
        Mistake(
            "farthest",
            "You chose the farthest centroid; an example goes to the nearest.",
            {"argmin": "argmax"},
        ),
        Mistake(
            "1-based",
            "You numbered the centroids from 1, as the notes do; in code they start at 0.",
            {"axis=1)": "axis=1) + 1"},
        ),
        Mistake(
            "Manhattan",
            "You added absolute differences (Manhattan distance); k-means adds their squares.",
            {"(differences**2)": "np.abs(differences)"},
        ),
        Mistake(
            "summed before squaring",
            "You added the differences before squaring, so they cancel; square each one first.",
            {"**2).sum(axis=2)": ".sum(axis=2) ** 2)"},
        ),
        Mistake(
            "two features only",
            "You used only the first two features; X can have any number of columns.",
            {"axis=2)": "axis=2, where=np.arange(X.shape[1]) < 2)"},
            error="IndexError: index 1 is out of bounds for axis . with size 1",
        ),
        Mistake(
            "float indices",
            "Your indices are floats, which cannot index an array; make idx with dtype=int.",
            {"return ": "return 1.0 * "},
        ),
    ],
)
