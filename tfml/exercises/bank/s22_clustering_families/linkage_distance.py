"""The distance between two clusters, under four linkages."""

from tfml.cluster import linkage_distance
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    n, method = draw.count(), draw.choice(["single", "complete", "average", "ward"])
    return draw.numbers(draw.count(), n), draw.numbers(draw.count(), n), method


exercise = Exercise(
    linkage_distance,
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
            {"D.min()": "np.max(D)", "D.max()": "np.min(D)"},
        ),
        Mistake(
            "centroid for average",
            "Your average linkage is the distance between the means; average the distances.",
            {"D.mean()": "np.linalg.norm(A.mean(axis=0) - B.mean(axis=0))"},
        ),
        Mistake(
            "Ward without sizes",
            "Your Ward distance ignores the sizes; multiply by sqrt(2ab / (a + b)).",
            {"len(A), len(B)": "1, 1"},
        ),
        Mistake(
            "Ward's factor",
            "Your Ward factor lacks its 2 or its square root; it is sqrt(2ab / (a + b)).",
            [
                {"(squared_gap, ": "(squared_gap / 2, "},
                {"(squared_gap, ": "(squared_gap * squared_ward_distance(1, len(A), len(B)), "},
            ],
        ),
        Mistake(
            "squared distances",
            "You used squared distances between the points; take the root of each.",
            {"cdist(A, B)": "cdist(A, B) ** 2"},
        ),
    ],
)
