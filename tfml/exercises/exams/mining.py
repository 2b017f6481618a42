"""Questions on itemsets, distances, PCA and clustering. The library computes each answer."""

from itertools import product

import numpy as np

from tfml import cluster, itemsets, pca, similarity
from tfml.exercises.exams.question import Part, Question, added, whole


def rules(rng: np.random.Generator) -> Question:
    baskets = [set("mb"), set("mc"), set("bj"), set("cj")]
    baskets += [
        set(rng.choice([*"mbcj"], size, replace=False).tolist()) for size in whole(rng, 2, 3, 4)
    ]
    baskets = [baskets[i] for i in rng.permutation(8)]
    m, b, both = (itemsets.support(baskets, set(items)) for items in ("m", "b", "mb"))
    shown = "  ".join("{" + ", ".join(sorted(basket)) + "}" for basket in baskets)
    count = Part(
        "the support count of {m, b}",
        both,
        "the baskets that hold both",
        added(int({"m", "b"} <= basket) for basket in baskets),
        {"You gave the fraction of the baskets; the count was asked for.": both / 8},
    )
    confidence = Part(
        "the confidence of {m} -> {b}",
        itemsets.confidence(baskets, {"m"}, {"b"}),
        "count(m, b) / count(m)",
        f"{both} / {m}",
        {"You divided by the count of b, which is the reversed rule.": both / b},
    )
    lift = Part(
        "the lift (interest factor) of that rule",
        itemsets.lift(baskets, {"m"}, {"b"}),
        "confidence / share of baskets with b",
        f"({both} / {m}) / ({b} / 8)",
        {"You divided by the count of b, as the notes do; divide by its share.": both / m / b},
        (f"b / ({b} / 8)",),
    )
    return Question(
        "Frequent itemsets", f"There are eight baskets:\n{shown}", (count, confidence, lift)
    )


def distances(rng: np.random.Generator) -> Question:
    x, y, column = whole(rng, 0, 9, 3), whole(rng, 0, 9, 3), sorted(whole(rng, 1, 9, 4))
    column[-1] += 1
    low, value, _, high = column
    gaps = np.subtract(x, y)
    euclidean = Part(
        "the Euclidean distance from x to y",
        similarity.euclidean(x, y),
        "the root of the sum of the squared gaps",
        f"sqrt({added(f'{abs(gap)}**2' for gap in gaps)})",
        {"You did not take the root.": float(gaps @ gaps)},
    )
    manhattan = Part(
        "the Manhattan distance from x to y",
        similarity.manhattan(x, y),
        "the sum of the absolute gaps",
        added(abs(gaps)),
        {"You let gaps of opposite sign cancel.": abs(gaps.sum())},
    )
    scaled = Part(
        f"the value {value} after min-max scaling of that feature",
        similarity.scale(np.c_[column], [[value]], "min-max").item(),
        "(value - min) / (max - min)",
        f"({value} - {low}) / ({high} - {low})",
        {"You divided by the maximum without subtracting the minimum.": value / high},
    )
    text = (
        f"Two points are x = {tuple(x)} and y = {tuple(y)}.\n"
        f"In another table, a feature takes the values {column}."
    )
    return Question("Distances and scaling", text, (euclidean, manhattan, scaled))


def components(rng: np.random.Generator) -> Question:
    [long], [short], (u, v) = whole(rng, 3, 6, 1), whole(rng, 1, 2, 1), whole(rng, 1, 9, 2)
    X = np.array([[long, long], [-long, -long], [short, -short], [-short, short]]) + np.array(
        [u, v]
    )
    U, mean = pca.pca_fit(X, 1)
    Z = pca.pca_project(X, U, mean)
    variance = Part(
        "the variance along the first principal component",
        Z.var(),
        "the mean square of the centred points along (1, 1) / sqrt(2)",
        f"2 * ({long} * sqrt(2))**2 / 4",
        {
            "You divided by N - 1; the course divides by N.": 4 * long**2 / 3,
            "You projected on (1, 1); the direction must have length 1.": 2 * long**2,
        },
    )
    error = Part(
        "the mean squared distance of the points from that axis",
        ((X - pca.pca_reconstruct(Z, U, mean)) ** 2).sum(axis=1).mean(),
        "total variance - captured variance",
        f"2 * {X[:, 0].var():g} - {long**2}",
        {"You added the squared distances up; average them.": 4 * short**2},
        (f"2 * {X[:, 0].var()} - a",),
    )
    points = ", ".join(str(tuple(point)) for point in X.tolist())
    return Question("PCA", f"Sketch the four points {points}.", (variance, error))


def linkages(rng: np.random.Generator) -> Question:
    points = sorted(rng.choice(20, 5, replace=False).tolist())
    A, B = [points[0], points[2]], [points[1], *points[3:]]
    gaps = [abs(a - b) for a, b in product(A, B)]
    listed = ", ".join(map(str, gaps))

    def distance(method: str) -> float:
        return cluster.linkage_distance(np.c_[A], np.c_[B], method)

    single = Part(
        "their single-linkage distance",
        distance("single"),
        "the closest pair",
        f"min({listed})",
        {"You took the farthest pair, which is complete linkage.": max(gaps)},
    )
    complete = Part(
        "their complete-linkage distance",
        distance("complete"),
        "the farthest pair",
        f"max({listed})",
        {"You took the closest pair, which is single linkage.": min(gaps)},
    )
    average = Part(
        "their average-linkage distance",
        distance("average"),
        "the mean over all pairs",
        f"({added(gaps)}) / 6",
        {"You measured between the centroids.": abs(sum(A) / 2 - sum(B) / 3)},
    )
    return Question(
        "Clustering", f"Two clusters on a line are {A} and {B}.", (single, complete, average)
    )
