"""The distance between two clusters, under four linkages."""

import numpy as np

from tfml import cluster
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def linkage_distance(A: np.ndarray, B: np.ndarray, method: str) -> float:
    D = np.linalg.norm(A[:, None] - B, axis=2)  # (a, b): every pair of points
    if method == "single":
        return D.min()
    if method == "complete":
        return D.max()
    if method == "average":
        return D.mean()
    a, b = len(A), len(B)
    between_means = np.linalg.norm(A.mean(axis=0) - B.mean(axis=0))
    return np.sqrt(2 * a * b / (a + b)) * between_means


def inputs(draw: Draw) -> tuple:
    n, method = draw.count(), draw.choice(["single", "complete", "average", "ward"])
    return draw.numbers(draw.count(), n), draw.numbers(draw.count(), n), method


exercise = Exercise(
    linkage_distance,
    reference=cluster.linkage_distance,
    inputs=inputs,
    trials=80,
    hints=[
        "Three of the four start from the table of distances between each point of A and of B.",
        "np.linalg.norm(A[:, None] - B, axis=2) is that table. Take its min, max or mean.",
        "Ward's needs only the two means, A.mean(axis=0) and B.mean(axis=0), and the two sizes.",
    ],
    mistakes=[
        Mistake(
            "single and complete swapped",
            "You swapped two linkages: single is the shortest distance, and complete the longest.",
            {"return D.min()": "return np.max(D)", "return D.max()": "return np.min(D)"},
        ),
        Mistake(
            "centroid for average",
            "Your average linkage is the distance between the means; average the distances.",
            {"D.mean()": "np.linalg.norm(A.mean(axis=0) - B.mean(axis=0))"},
        ),
        Mistake(
            "Ward without sizes",
            "Your Ward distance ignores the sizes; multiply by sqrt(2ab / (a + b)).",
            {"np.sqrt(2 * a * b / (a + b)) * ": ""},
        ),
        Mistake(
            "Ward's factor",
            "Your Ward factor lacks its 2 or its square root; it is sqrt(2ab / (a + b)).",
            [{"2 * a * b": "a * b"}, {"np.sqrt": ""}],
        ),
        Mistake(
            "squared distances",
            "You used squared distances between the points; take the root of each.",
            {"axis=2)": "axis=2) ** 2"},
        ),
    ],
)
