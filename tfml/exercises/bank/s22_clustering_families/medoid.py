"""The most central member of a cluster."""

import numpy as np

from tfml import similarity
from tfml.cluster import medoid
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    m = draw.count(least=4)
    D = similarity.pairwise_distances(draw.numbers(m, 2) ** 3 / 10).round(1 + (draw.size > 3))
    return D, draw.rng.permutation(m)[: draw.rng.integers(m // 2, m + 1)]


def as_central(got: int, expected: int, D: np.ndarray, members: np.ndarray) -> bool:
    """Any member with the same total distance."""
    if got == expected:
        return True
    totals = D[members].sum(axis=0)
    both = got in members and expected in members
    return both and abs(totals[int(got)] - totals[int(expected)]) < 1e-9


exercise = Exercise(
    medoid,
    inputs=inputs,
    agree=as_central,
    trials=100,
    hints=[
        "For each member j, add up its distances from all the members: D[members, j].",
        "np.argmin gives a position in members. Look it up there to get the row number of D.",
    ],
    mistakes=[
        Mistake(
            "local index",
            "You returned a position within members; return the row number that stands there.",
            {"members[np.argmin(totals)]": "np.argmin(totals)"},
        ),
        Mistake(
            "squared distances",
            "You squared the distances, as k-means does; a medoid minimises their plain sum.",
            {"D[members, j]": "(D[members, j] ** 2)"},
        ),
        Mistake(
            "all points considered",
            "You brought in points from outside the cluster; use only its own rows and columns.",
            [
                {"D[members, j]": "D[:, j]"},
                lambda D, members: np.argmin(D[members].sum(axis=0)),
                lambda D, members: np.argmin(D.sum(axis=0)),
            ],
        ),
        Mistake(
            "farthest",
            "You picked the member with the largest total distance; the medoid has the least.",
            {"argmin": "argmax"},
        ),
    ],
)
