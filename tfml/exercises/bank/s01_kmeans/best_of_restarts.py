"""Run k-means several times, and keep the best run."""

from collections.abc import Callable

import numpy as np

from tfml import cluster
from tfml.exercises import Mistake
from tfml.exercises.bank.chance import draws_from_rng
from tfml.exercises.declaration import Exercise

# Each has many local optima. From every start, k-means settles within six rounds and never meets a
# tie or an empty cluster, which answers may fairly treat in different ways.
LINE = [[27, 9, 13, 1, 0, 28, 6, 22]]
PLANE = [[23, 27, 4, 2, 23, 6, 20, 18, 11, 4], [24, 20, 23, 6, 3, 9, 22, 22, 21, 12]]
SPACE = [
    [3, 22, 26, 14, 26, 2, 7, 15, 16, 9, 18],
    [15, 8, 6, 7, 28, 14, 1, 4, 15, 11, 7],
    [22, 17, 9, 28, 29, 3, 20, 26, 9, 26, 22],
]
CASES = [
    (np.array(columns, dtype=float).T, K, n_init)
    for columns, K, n_init in [(LINE, 3, 6), (PLANE, 3, 2), (SPACE, 4, 5)]
]


def run_kept(function: Callable, X: np.ndarray, K: int, n_init: int) -> dict:
    """Compare ``n_init`` restarts with as many single runs, which draw the same starts."""
    ends = []

    def cost(restarts: int, rng: np.random.Generator) -> float:
        centroids, idx = map(np.asarray, function(X, K, restarts, rng))
        ends.append((centroids, idx))
        return np.sum((X - centroids[idx]) ** 2)

    cost(1, np.random.default_rng(0))  # A result of the wrong form is the first thing to report.
    if not draws_from_rng(function, X, K, 1):
        return {"the starts come from rng": False}
    places = {"first": 0, "last": -1}
    possible, seed = ["first", "last", "worst", "best"], 0
    while seed < 3 or (len(possible) > 1 and seed < 25):
        rng = np.random.default_rng(seed)
        singles = np.array([cost(1, rng) for _ in range(n_init)])
        places |= {"worst": int(singles.argmax()), "best": int(singles.argmin())}
        kept = cost(n_init, np.random.default_rng(seed))
        possible = [run for run in possible if np.isclose(kept, singles[places[run]])]
        seed += 1
    return {
        "the starts come from rng": True,
        "the run that is kept": f"the {possible[0]}" if possible else "none of the n_init runs",
        "each centroid is the mean of its cluster": all(
            np.allclose(centroids, cluster.compute_centroids(X, idx, K), atol=1e-4)
            for centroids, idx in ends
        ),
        "each example has its nearest centroid": all(
            np.all(
                np.linalg.norm(X - centroids[idx], axis=1)
                <= np.linalg.norm(X[:, None] - centroids, axis=2).min(axis=1) + 1e-4
            )
            for centroids, idx in ends
        ),
    }


exercise = Exercise(
    cluster.best_of_restarts,
    edge_cases=CASES,
    observe=run_kept,
    may_use=[cluster.kmeans_steps],
    hints=[
        "Loop n_init times. Each time, draw a new start with init_centroids(X, K, rng).",
        "From each start, repeat the two steps until idx stops changing. Then work out J.",
        "Remember the lowest J so far, with its centroids and idx, and return those two.",
    ],
    mistakes=[
        Mistake(
            "keeps last",
            "You return the last run, whatever its cost; keep the one with the lowest J.",
            {"cost < lowest": "True"},
        ),
        Mistake(
            "keeps worst",
            "You keep the run with the highest J; the best run has the lowest.",
            {"np.inf": "-np.inf", "cost < lowest": "cost > lowest"},
        ),
        Mistake(
            "same start each time",
            "Your result is always the first run's: draw a new start inside the loop, and compare.",
            {"= init_centroids": "= start = start if lowest < np.inf else init_centroids"},
        ),
        Mistake(
            "rng ignored",
            "Your starts do not come from rng; pass it on to init_centroids, and use it there.",
            {"default_rng(rng)": "default_rng(0)"},
        ),
    ],
)
