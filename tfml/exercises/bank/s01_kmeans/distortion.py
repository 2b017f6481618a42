"""The cost that k-means lowers."""

from tfml import cluster
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    m, n, K = draw.count(), draw.count(), draw.count()
    return draw.numbers(m, n), draw.rng.integers(K, size=m), draw.numbers(K, n)


exercise = Exercise(
    cluster.distortion,
    inputs=inputs,
    hints=[
        "centroids[idx] has the shape of X: row i is the centroid of example i.",
        "Square the differences, and add along each row to get m squared distances.",
        "J is the mean of those m numbers: their sum, divided by m.",
    ],
    mistakes=[
        Mistake(
            "not squared",
            "You averaged the distances; J averages the squared distances.",
            {"differences**2": "np.linalg.norm(differences, axis=1)"},
        ),
        Mistake(
            "sum",
            "You added up the squared distances, but did not divide by m.",
            {" / len(X)": ""},
        ),
        Mistake(
            "mean over coordinates too",
            "You divided by m * n; add over the n features, and divide by m alone.",
            {"len(X)": "X.size"},
        ),
        Mistake(
            "idx ignored",
            "You measured to the nearest centroid; J measures to the one that idx names.",
            {"[idx]": "[find_closest_centroids(X, centroids)]"},
        ),
    ],
)
