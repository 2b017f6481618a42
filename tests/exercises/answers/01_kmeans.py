import math

import numpy as np


def find_closest_centroids(X, centroids):
    idx = np.zeros(X.shape[0], dtype=int)
    for i, x in enumerate(X):
        nearest = math.inf
        for k, mu in enumerate(centroids):
            distance = np.linalg.norm(x - mu)
            if distance <= nearest:  # A tie goes the other way than in the library.
                nearest, idx[i] = distance, k
    return idx


def compute_centroids(X, idx, K):
    totals, counts = np.zeros((K, X.shape[1])), np.zeros((K, 1))
    for x, k in zip(X, idx, strict=True):
        totals[k] += x
        counts[k] += 1
    return totals / counts


def distortion(X, idx, centroids):
    return sum(math.dist(x, centroids[k]) ** 2 for x, k in zip(X, idx, strict=True)) / len(X)


def init_centroids(X, K, rng):
    return X[rng.permutation(X.shape[0])[:K]]


def best_of_restarts(X, K, n_init, rng):
    lowest = math.inf
    for _ in range(n_init):
        centroids = init_centroids(X, K, rng)
        for _ in range(10):
            idx = np.linalg.norm(X[:, None] - centroids, axis=2).argmin(axis=1)
            centroids = compute_centroids(X, idx, K)
        if (cost := distortion(X, idx, centroids)) < lowest:
            lowest, best = cost, (centroids, idx)
    return best


WRONG = {
    "find_closest_centroids": [
        ("farthest", {"np.linalg.norm": "-np.linalg.norm"}),
        ("1-based", {"distance, k": "distance, k + 1"}),
        ("Manhattan", {"x - mu": "x - mu, 1", "<=": "<"}),
        ("summed before squaring", {"np.linalg.norm(x - mu)": "np.sum(x - mu) ** 2", "<=": "<"}),
        ("two features only", {"np.linalg.norm(x - mu)": "math.dist(x[:2], mu[:2])", "<=": "<"}),
        ("float indices", {", dtype=int": ""}),
        (None, {"x - mu": "x + mu"}),
    ],
    "compute_centroids": [
        ("no axis", {"+= x": "+= x.mean()"}),
        ("sum for mean", {" / counts": ""}),
        ("divided by m", {"/ counts": "/ X.shape[0]"}),
        (None, {"counts[k] += 1": "counts[k] += 2"}),
    ],
    "distortion": [
        ("not squared", {" ** 2": ""}),
        ("sum", {" / len(X)": ""}),
        ("mean over coordinates too", {"len(X)": "X.size"}),
    ],
    "init_centroids": [
        ("with replacement", {"rng.permutation(X.shape[0])[:K]": "rng.integers(0, len(X), K)"}),
        ("first K rows", {"rng.permutation": "np.arange"}),
        ("not data points", {"return X[": "return 0.5 + X["}),
    ],
    "best_of_restarts": [
        ("keeps last", {"lowest, best = cost,": "_, best = cost,"}),
        ("keeps worst", {"math.inf": "0", "< lowest": "> lowest"}),
        (
            "same start each time",
            {
                "= init_centroids(X, K, rng)": "= start",
                "math.inf": "1e9; start = rng.permutation(X)[:K]",
            },
        ),
        (None, {"range(10)": "range(1)"}),
    ],
}
GENERATOR = "the checker always passes a generator"
SETTLED = "every run settles within six rounds"
SURVIVORS = {
    "find_closest_centroids": {
        "return (differences ** 2).mean(axis=2).argmin(axis=1)": "the nearest is still nearest",
    },
    "compute_centroids": {
        "for k in idx:": "it works out each mean several times",
        "centroids = np.ones((K, X.shape[1]))": "every row is replaced",
        "first = members[-1]": "any member will do",
    },
    "distortion": {"return np.sum(differences ** 2) / len(X)": "a NumPy float"},
    "init_centroids": {"chosen = rng.choice(len(X), size=K, replace=False)": GENERATOR},
    "best_of_restarts": {
        "def best_of_restarts(X, K, n_init=99, rng=None):": "the checker always passes n_init",
        "def best_of_restarts(X, K, n_init=101, rng=None):": "the checker always passes n_init",
        "rng = rng": GENERATOR,
        "without if np.array_equal(idx, previous):": "further rounds change nothing",
        "if cost <= lowest:": "another run with the same J",
        "for _ in range(299):": SETTLED,
        "for _ in range(301):": SETTLED,
    },
}
