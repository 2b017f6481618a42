"""Questions on k-means, anomaly detection and PCA. The lecture functions give each answer."""

import numpy as np

from tfml import anomaly, cluster, pca
from tfml.exercises.exams.question import Part, Question, added, whole


def kmeans_step(rng: np.random.Generator) -> Question:
    while True:  # Until no point is equally near to both centroids, and the clusters are 3 and 2.
        X = np.column_stack([np.sort(rng.choice(10, 5, replace=False)), whole(rng, 0, 6, 5)])
        start = X[np.sort(rng.choice(5, 2, replace=False))]
        idx = cluster.find_closest_centroids(X, start)
        untied = np.all(idx != cluster.find_closest_centroids(X, start[::-1]))
        if untied and sorted(np.bincount(idx, minlength=2)) == [2, 3]:
            break
    moved, members = cluster.compute_centroids(X, idx, 2), X[idx == 0]
    squares = np.sum((X - start[idx]) ** 2, axis=1)
    before = Part(
        "the distortion J after the points are assigned, before the centroids move",
        cluster.distortion(X, idx, start),
        "the mean of each point's squared distance to its nearest centroid",
        f"({added(squares)}) / 5",
        {
            "You added the squared distances up; J is their mean.": squares.sum(),
            "You did not square the distances.": np.sqrt(squares).mean(),
        },
    )
    coordinates = [
        Part(
            f"the {which} coordinate of mu1 after it moves",
            moved[0, axis],
            f"the mean {which} coordinate of its points, {_listed(members)}",
            f"({added(members[:, axis])}) / {len(members)}",
            {
                "You divided by all five points; divide by the cluster's own number.": (
                    members[:, axis].sum() / 5
                ),
                "That is mu1 before it moves.": start[0, axis],
            },
        )
        for axis, which in enumerate(["first", "second"])
    ]
    squares_after = np.sum((X - moved[idx]) ** 2, axis=1)
    second_cluster = squares_after[idx == 1].sum()
    first_cluster = added(f"({u} - b)^2 + ({v} - c)^2" for u, v in members)
    after = Part(
        "J after both centroids move, with the same assignments",
        cluster.distortion(X, idx, moved),
        "the mean squared distance to the new centroids, "
        + " and ".join(f"({u:.4g}, {v:.4g})" for u, v in moved),
        f"({added(f'{square:.6g}' for square in squares_after)}) / 5",
        {
            "You added the squared distances up; J is their mean.": squares_after.sum(),
            "You measured to the old centroids.": before.answer,
        },
        (f"({first_cluster} + {second_cluster}) / 5",),
    )
    text = (
        f"Run one step of k-means on the five points {_listed(X)}.\n"
        f"The centroids start at mu1 = {_listed(start[:1])} and mu2 = {_listed(start[1:])}."
    )
    return Question("A k-means step", text, (before, *coordinates, after))


def gaussian_density(rng: np.random.Generator) -> Question:
    [low], offsets = whole(rng, 1, 9, 1), sorted(whole(rng, 0, 3, 3))
    values = [low + offset for offset in [0, *offsets[:2], max(offsets[2], 1)]]
    x = low + whole(rng, 0, 3, 1)[0]
    means, variances = anomaly.estimate_gaussian(np.c_[values])
    mu, var = means.item(), variances.item()

    def density(variance: float) -> float:
        return float(np.exp(anomaly.log_density([[x]], [mu], [variance]))[0])

    mean = Part("the mean mu", mu, "the sum of the values / m", f"({added(values)}) / 4")
    variance = Part(
        "the variance sigma**2",
        var,
        "the sum of (x - mu)**2 / m",
        f"({added(f'({value} - {mu:g})**2' for value in values)}) / 4",
        {
            "You divided by m - 1; the course divides by m.": var * 4 / 3,
            "You gave the standard deviation.": var**0.5,
        },
        (
            f"({added(f'({value} - a)^2' for value in values)}) / 4",
            f"{np.square(values).mean()} - a^2",
        ),
    )
    p = Part(
        f"the density p(x) at x = {x}",
        density(var),
        "exp(-(x - mu)**2 / (2 sigma**2)) / sqrt(2 pi sigma**2)",
        f"exp(-({x} - {mu:g})**2 / (2 * {var:g})) / sqrt(2 * pi * {var:g})",
        {
            "You squared the variance; it is sigma**2 already.": density(var**2),
            "You did not divide by sqrt(2 pi sigma**2).": density(var) * (2 * np.pi * var) ** 0.5,
        },
        (f"exp(-({x} - a)^2 / (2 * b)) / sqrt(2 * pi * b)",),
    )
    text = f"Fit a Gaussian to a feature whose training values are {values}."
    return Question("Anomaly detection", text, (mean, variance, p))


def thresholds(rng: np.random.Generator) -> Question:
    p = np.sort(rng.choice(np.arange(2, 42, 2), 9, replace=False)) / 100
    [anomalies], [flags] = whole(rng, 3, 4, 1), whole(rng, 2, 6, 1)
    y = np.zeros(9, dtype=int)
    y[rng.choice(7, anomalies, replace=False)] = 1
    epsilon, tp = round(p[flags - 1] + 0.01, 2), int(y[:flags].sum())
    P, R, F1 = anomaly.precision_recall_f1(y, p < epsilon)
    best_epsilon, best_f1 = anomaly.select_threshold(y, p)
    best_flags = int(np.sum(p < best_epsilon))
    best_tp = int(y[:best_flags].sum())
    precision = Part(
        f"the precision when epsilon = {epsilon}",
        P,
        "anomalies flagged / examples flagged",
        f"{tp} / {flags}",
        {"You divided by the number of anomalies, which gives the recall.": R},
    )
    recall = Part(
        "the recall at that epsilon",
        R,
        "anomalies flagged / all anomalies",
        f"{tp} / {anomalies}",
        {"You divided by the number flagged, which gives the precision.": P},
    )
    f1 = Part(
        "the F1 score at that epsilon",
        F1,
        "2 P R / (P + R)",
        f"2 * ({tp}/{flags}) * ({tp}/{anomalies}) / ({tp}/{flags} + {tp}/{anomalies})",
        {"You took the plain mean of P and R.": (P + R) / 2, "You left out the 2.": F1 / 2},
        ("2 * a * b / (a + b)",),
    )
    best = Part(
        "the best F1 score that any epsilon gives",
        best_f1,
        "Try an epsilon just above each anomaly. The best lies just above "
        f"{p[best_flags - 1]:.2f}, where F1 = 2 tp / (2 tp + fp + fn)",
        f"2 * {best_tp} / (2 * {best_tp} + {best_flags - best_tp} + {anomalies - best_tp})",
        {"That is the F1 at the given epsilon. Another epsilon does better.": F1},
    )
    text = (
        "An example is flagged when p(x) < epsilon. In this validation set, y = 1 is an anomaly.\n"
        f"p(x) {''.join(f'{value:6.2f}' for value in p)}\n"
        f"y    {''.join(f'{label:6}' for label in y)}"
    )
    return Question("Thresholds and F1", text, (precision, recall, f1, best))


def projection(rng: np.random.Generator) -> Question:
    directions = [(3, 4), (4, 3), (1, 1), (1, 2), (2, 1), (3, -4), (2, -1)]
    (u, v), x, mean = rng.choice(directions).tolist(), whole(rng, 0, 9, 2), whole(rng, 1, 5, 2)
    length, root = np.hypot(u, v), f"sqrt({u**2 + v**2})"
    U = np.c_[[u, v]] / length
    z = pca.pca_project([x], U, mean).item()
    rebuilt = pca.pca_reconstruct([[z]], U, mean)[0]
    du, dv = x[0] - mean[0], x[1] - mean[1]
    projected = Part(
        "z, the projection of x onto the axis",
        z,
        "(x - mean) . u, where u is the direction divided by its length",
        f"(({x[0]} - {mean[0]}) * {u} + ({x[1]} - {mean[1]}) * ({v})) / {root}",
        {
            "You did not subtract the mean.": (x @ U).item(),
            "You did not scale the direction to length 1.": z * length,
        },
    )
    first = Part(
        "the first coordinate of the point that is reconstructed from z",
        rebuilt[0],
        "z u + mean, in the first coordinate",
        f"{z:.6g} * {u} / {root} + {mean[0]}",
        {"You did not add the mean back.": rebuilt[0] - mean[0]},
        (f"a * {u} / {root} + {mean[0]}",),
    )
    squared_error = float(np.sum((x - rebuilt) ** 2))
    error = Part(
        "the squared distance from x to that reconstruction",
        squared_error,
        "|x - mean|**2 - z**2, by Pythagoras",
        f"({du})**2 + ({dv})**2 - ({z:.7g})**2",
        {"You gave the distance, not its square.": squared_error**0.5},
        (
            f"{du**2 + dv**2} - a^2",
            f"({x[0]} - b)^2 + ({dv} - a * {v} / {root})^2",
            f"({du} - a * {u} / {root})^2 + ({dv} - a * {v} / {root})^2",
        ),
    )
    text = (
        f"PCA found the mean {tuple(mean)} and a first axis that points along {(u, v)}.\n"
        f"A new example is x = {tuple(x)}."
    )
    return Question("A projection", text, (projected, first, error))


def _listed(points: np.ndarray) -> str:
    return ", ".join(str(tuple(point)) for point in points.tolist())
