"""Clusters that grow from core points."""

import numpy as np

from tfml.cluster import dbscan
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    """Whole numbers, so that some points lie at exactly eps."""
    m, n = 2 + 2 * draw.count(), draw.choice([1, 2, 2, 3] if draw.size > 2 else [1])
    X = draw.rng.integers(0, 1 + round(1.5 * m ** (1 / n)), (m, n)).astype(float)
    eps = draw.choice([1.0, 1.5, 2.0])
    return X * draw.scale, eps * draw.scale, draw.choice([1, 2, 3, 3, 4, 4, 5])


def same_clusters(
    got: np.ndarray, expected: np.ndarray, X: np.ndarray, eps: float, min_pts: int
) -> bool:
    """Clusters may have any numbers, and a border point may join any cluster that reaches it."""
    if ((got == -1) != (expected == -1)).any() or (got < -1).any() or (got % 1).any():
        return False
    near = np.linalg.norm(X[:, None] - X, axis=2) <= eps
    core, together = near.sum(axis=1) >= min_pts, got[:, None] == got
    differs = together != (expected[:, None] == expected)
    attached = (near & together)[:, core].any(axis=1) | (got == -1)
    return not differs.any() or (attached.all() and not differs[np.ix_(core, core)].any())


def borders_seen_early_stay_noise(X: np.ndarray, eps: float, min_pts: int) -> np.ndarray:
    labels = dbscan(X, eps, min_pts)
    near = np.linalg.norm(X[:, None] - X, axis=2) <= eps
    core = np.flatnonzero(near.sum(axis=1) >= min_pts)
    for i in np.setdiff1d(range(len(X)), core):
        if labels[i] not in labels[core[core < i]]:
            labels[i] = -1
    return labels


exercise = Exercise(
    dbscan,
    inputs=inputs,
    agree=same_clusters,
    trials=80,
    hints=[
        "First make the table of who is within eps of whom, and from it find the core points.",
        "Label everything -1. Then start a new cluster at each core point that still has -1.",
        "Keep a list of points to visit. Each unlabelled one joins the cluster, and only if it is "
        "a core point do its neighbours go on the list.",
    ],
    mistakes=[
        Mistake(
            "self not counted",
            "Your core points need one neighbour too many; a point counts towards its own min_pts.",
            {"eps, min_pts)  #": "eps, min_pts + 1)  #"},
        ),
        Mistake(
            "grows through borders",
            "Your clusters grow on through border points; only a core point brings in others.",
            {"reached[core[reached]]": "reached"},
        ),
        Mistake(
            "noise never reclaimed",
            "Your noise stays noise; a later cluster must be able to take it as a border point.",
            borders_seen_early_stay_noise,
        ),
        Mistake(
            "no border points",
            "Only your core points get a cluster; the other points within eps of one join it too.",
            {"return labels": "return np.where(core, labels, -1)"},
        ),
        Mistake(
            "< for <=",
            "You left out points at a distance of exactly eps; they are neighbours.",
            {"    core = ": "    eps = np.nextafter(eps, 0)\n    core = "},
        ),
        Mistake(
            "squared distances",
            "You compared squared distances with eps; take the root, or square eps.",
            {"    core = ": "    eps = np.sqrt(eps)\n    core = "},
        ),
    ],
)
