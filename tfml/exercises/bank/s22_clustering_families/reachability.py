"""OPTICS's table of reachability distances."""

from tfml import similarity
from tfml.cluster import reachability
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    m = draw.count(least=3)
    D = similarity.pairwise_distances(draw.numbers(m, 2)).round(1)
    return D, int(draw.rng.integers(1, m))


CORE = "core_distances(D, min_pts)"

exercise = Exercise(
    reachability,
    inputs=inputs,
    hints=[
        "Sort each row of D. It begins with 0, the point's distance from itself.",
        "The core distance is the min_pts-th entry of the sorted row: position min_pts - 1.",
        "Row p of the result is np.maximum(core[p], D[p]).",
    ],
    mistakes=[
        Mistake(
            "min for max",
            "You took the smaller of the two; p must be core and o within reach, so take the max.",
            {"np.maximum": "np.minimum"},
        ),
        Mistake(
            "wrong point's core distance",
            "You used the core distance of o, the column; use that of p, the row: core[:, None].",
            {"core[:, None]": "core"},
        ),
        Mistake(
            "both core distances",
            "You used the core distances of both points; only that of p, the row, counts.",
            {", D)": ", np.maximum(core, D))"},
        ),
        Mistake(
            "k off by one",
            "Your core distance is one neighbour off; a point is the first of its own min_pts.",
            [{CORE: "np.sort(D)[:, min_pts]"}, {CORE: "np.sort(D)[:, min_pts - 2]"}],
        ),
        Mistake(
            "not sorted",
            "You took a column of D as it stands; sort each row first.",
            {CORE: "D[:, min_pts - 1]"},
        ),
    ],
)
