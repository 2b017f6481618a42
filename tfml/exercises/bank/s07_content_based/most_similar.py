"""The items whose vectors lie nearest to one item's."""

import numpy as np

from tfml import recommend
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise

TWINS = [(1, 0), (1, 1), (2, 2)]  # How many other rows equal row i, and i.


def inputs(draw: Draw) -> tuple | None:
    items = draw.count(least=3)
    V, i = draw.numbers(items, draw.count()), int(draw.rng.integers(items))
    no_ties = np.diff(np.sort(recommend.sq_dist(V, V[i]))).min() > 1e-3
    return (V, i, int(draw.rng.integers(1, items))) if no_ties else None


def equally_near(got: np.ndarray, expected: np.ndarray, V: np.ndarray, i: int, k: int) -> bool:
    yours, right = (recommend.sq_dist(V[each], V[i]) for each in (got, expected))
    return got.min() >= 0 and (i in got) == (i in expected) and np.allclose(yours, right)


exercise = Exercise(
    recommend.most_similar,
    inputs=inputs,
    edge_cases=[(np.array([[1.0]] * (twins + 1) + [[4.0]]), i, 1) for twins, i in TWINS],
    agree=equally_near,
    integers=False,  # V is learned, and so never whole numbers.
    hints=[
        "First find the squared distance from V[i] to every row.",
        "np.argsort gives the row numbers, from the nearest to the farthest.",
        "Take i out of that order by its number, and keep the first k.",
    ],
    mistakes=[
        Mistake(
            "returns itself",
            "Your list starts with item i, which is always nearest to itself; leave it out.",
            {"nearest[nearest != i]": "nearest"},
        ),
        Mistake(
            "farthest first",
            "You put the farthest items first; similar items have a small distance.",
            [{"top_k(-distances": "top_k(distances"}, {"[:k]": "[:k][::-1]"}],
        ),
        Mistake(
            "distances for indices",
            "You returned the distances; return the row numbers, which np.argsort gives.",
            {"others[:k]": "distances[others[:k]]"},
        ),
        Mistake(
            "first dropped",
            "You dropped the nearest row, which may be a twin of item i; drop i by its number.",
            {"nearest[nearest != i]": "nearest[1:]"},
        ),
    ],
)
