"""What each sheet's faulty function should give, in the sheets' order.

The faulty code, and the line that mends it, are on the sheet. Each result is found here in another
way, so that the two can be tested against each other.
"""

from itertools import combinations, product

import numpy as np
from numpy.polynomial import Polynomial
from scipy import linalg, stats

from tfml._base.checked import Array
from tfml.exercises.declaration import Inputs
from tfml.exercises.drawing import Draw
from tfml.exercises.tasks.declaration import task


def _shares(draw: Draw, count: int) -> Array:
    weights = draw.rng.integers(1, 10, count)
    return weights / weights.sum()


@task(
    "a comparison of the pixels one by one",
    lambda draw: tuple(draw.rng.integers(256, size=(2, draw.count(), 3), dtype=np.uint8)),
)
def worst_error(photo: Array, compressed: Array) -> int:
    return max(max(a, b) - min(a, b) for a, b in zip(photo.flat, compressed.flat, strict=True))


@task(
    "a count along the sorted values",
    lambda draw: (draw.numbers(draw.count(3), low=-20, high=0), draw.choice([0.05, 0.25, 0.5])),
)
def alarm_threshold(log_p: Array, share: float) -> float:
    return float(np.interp(share, np.linspace(0, 1, len(log_p)), np.sort(log_p)))


def _columns_that_vary(draw: Draw) -> Inputs | None:
    X = draw.numbers(draw.count(3), draw.choice([1, 2, 3])) ** 2
    return (X,) if X.std(axis=0).all() else None


@task("SciPy's skewness", _columns_that_vary)
def skewness(X: Array) -> Array:
    return stats.skew(X)


def _line_and_examples(draw: Draw) -> Inputs:
    m, n = draw.count(2), draw.choice([1, 2, 3])
    return draw.numbers(n, 1), draw.numbers(), draw.numbers(m, n), draw.numbers(m)


@task("a sum over the examples one by one", _line_and_examples)
def line_cost(w: Array, b: float, X: Array, y: Array) -> float:
    return sum((x @ w[:, 0] + b - y[i]) ** 2 for i, x in enumerate(X)) / (2 * len(X))


def _some_ratings(draw: Draw) -> Inputs | None:
    R = draw.flags(draw.count(2), draw.count(2))
    predicted, Y = draw.numbers(2, *R.shape, low=0, high=5)
    return (predicted, Y * R, R) if R.any() else None


@task("an average over a list of the ratings", _some_ratings)
def rating_error(predicted: Array, Y: Array, R: Array) -> float:
    return np.sqrt(np.mean([(predicted[i, j] - Y[i, j]) ** 2 for i, j in np.argwhere(R)]))


@task(
    "a reading of the cells one by one",
    lambda draw: (draw.rng.choice([np.nan, np.nan, 0, 2, 3.5, 4, 5], (draw.count(), 2)),),
)
def likes_and_seen(stars: Array) -> tuple[Array, Array]:
    return 1 * (np.nan_to_num(stars) >= 4), 1 * np.isfinite(stars)


@task(
    "two nested loops",
    lambda draw: (draw.numbers(draw.count(2), 2), draw.numbers(draw.count(2), 1)),
)
def every_pair(x_u: Array, x_m: Array) -> tuple[Array, Array]:
    users, films = zip(*product(x_u, x_m), strict=True)
    return np.array(users), np.array(films)


def _history(draw: Draw) -> Inputs:
    films = draw.count(3)
    return 100 + np.arange(films), 1 + draw.rng.permutation(30)[:films], draw.count()


@task("a sorted diary", _history)
def last_watched(items: Array, days: Array, n: int) -> list[int]:
    return [item for _, item in sorted(zip(days, items, strict=True), reverse=True)[:n]]


@task(
    "a trial of every number of axes",
    # These shares are never met exactly, so rounding cannot decide the answer.
    lambda draw: (
        -np.sort(-draw.numbers(draw.count(2), low=1, high=9)),
        draw.choice([0.5001, 0.8001, 0.9501]),
    ),
)
def axes_needed(variances: Array, share: float) -> int:
    return min(k for k in range(len(variances) + 1) if sum(variances[:k]) >= share * sum(variances))


def _corridor(draw: Draw) -> Inputs:
    return draw.count(2), draw.numbers(low=0.1, high=0.9)


@task("a table built from the two things that can happen", _corridor)
def drive_right(n: int, stall: float) -> Array:
    moved = np.eye(n)[[*range(1, n), n - 1]]
    return stall * np.eye(n) + (1 - stall) * moved


@task(
    "the powers of the decay",
    lambda draw: (draw.count(4), draw.choice([0.5, 0.8, 0.9]), draw.choice([0.05, 0.2])),
)
def epsilon_schedule(episodes: int, decay: float, floor: float) -> Array:
    return np.maximum(decay ** np.arange(episodes), floor)


def _flight_log(draw: Draw) -> Inputs:
    ended = np.append(draw.flags(draw.count(2), chance=0.3), 1).astype(bool)
    return draw.numbers(len(ended)), ended


@task("the log cut into episodes", _flight_log)
def episode_scores(rewards: Array, ended: Array) -> list[float]:
    return [part.sum() for part in np.split(rewards, np.flatnonzero(ended)[:-1] + 1)]


@task(
    "a search of the baskets for every pair",
    lambda draw: (
        [draw.rng.permutation([*"abcd"])[: draw.count(2)].tolist() for _ in range(draw.count(2))],
    ),
)
def pair_counts(baskets: list[list[str]]) -> dict[tuple[str, str], int]:
    pairs = combinations(sorted(set().union(*baskets)), 2)
    counts = {(a, b): sum(a in each and b in each for each in baskets) for a, b in pairs}
    return {pair: count for pair, count in counts.items() if count}


def _labelled_points(draw: Draw) -> Inputs:
    x = 2.0 ** draw.rng.permutation(draw.count(3))  # No two distances are equal.
    return abs(x[:, None] - x), draw.flags(len(x))


@task("a sorted list of each point's neighbours", _labelled_points)
def neighbour_accuracy(D: Array, labels: Array) -> float:
    return np.mean(labels[np.argsort(D)[:, 1]] == labels)


@task(
    "a walk along the stretches",
    lambda draw: (_shares(draw, draw.count(3)), draw.rng.integers(1000, size=4) / 1000 + 0.0001),
)
def pick_outcomes(p: Array, u: Array) -> list[int]:
    return [min(k for k in range(len(p)) if sum(p[: k + 1]) > each) for each in u]


@task(
    "one update with all the throws",
    lambda draw: (draw.count(), draw.count(), [draw.flags(3) for _ in range(draw.count(2))]),
)
def belief_after(a: float, b: float, days: list[Array]) -> tuple[float, float]:
    zeros, ones = np.bincount(np.concatenate(days), minlength=2)
    return a + ones, b + zeros


@task(
    "a count for each cell",
    lambda draw: tuple(draw.rng.integers([[2], [3]], size=(2, draw.count(5)))),
)
def joint_table(x: Array, y: Array) -> Array:
    rows, columns = range(x.max() + 1), range(y.max() + 1)
    return np.array([[np.mean((x == i) & (y == j)) for j in columns] for i in rows])


def _emails(draw: Draw) -> Inputs:
    words = ["win", "Win", "window", "free", "freeze", "cash", "cashew", "now"]
    emails = [" ".join(draw.rng.choice(words, 3)) for _ in range(draw.count())]
    return emails, ["win", "free", "cash"][: draw.count()]


@task("a search for whole words", _emails)
def word_table(emails: list[str], vocabulary: list[str]) -> Array:
    return 1 * np.array([[f" {w} " in f" {each.lower()} " for w in vocabulary] for each in emails])


def _noise_and_gaussian(draw: Draw) -> Inputs:
    D = draw.choice([2, 3])
    root = draw.numbers(D, D, low=-2, high=2)
    return draw.numbers(draw.count(), D), draw.numbers(D), root @ root.T + np.eye(D)


@task("the formula, used on one sample at a time", _noise_and_gaussian)
def correlate(Z: Array, mu: Array, Sigma: Array) -> Array:
    return np.array([mu + linalg.cholesky(Sigma, lower=True) @ z for z in Z])


def _curve_and_folds(draw: Draw) -> Inputs:
    N = draw.count(6)
    return np.arange(N) / 2, draw.numbers(N), draw.choice([0, 1, 2]), draw.choice([2, 3])


@task("fits that never see their own fold", _curve_and_folds)
def cross_validate(x: Array, y: Array, M: int, K: int) -> float:
    curves = [
        Polynomial.fit(np.delete(x, np.s_[k::K]), np.delete(y, np.s_[k::K]), M) for k in range(K)
    ]
    return float(np.mean([(curves[n % K](x[n]) - y[n]) ** 2 for n in range(len(x))]))


def _prediction(draw: Draw) -> Inputs:
    P = draw.count()
    return draw.numbers(P), draw.numbers(P, low=1, high=9), draw.numbers(low=1, high=9)


@task("the spread of a sum of two independent Gaussians", _prediction)
def error_band(mean: Array, f_var: Array, noise_var: float) -> tuple[Array, Array]:
    reach = 1.96 * np.hypot(f_var**0.5, noise_var**0.5)
    return mean - reach, mean + reach


@task(
    "a count for each cluster",
    lambda draw: (np.append(draw.rng.integers(-1, 3, draw.count(3)), draw.choice([0, 1])),),
)
def cluster_sizes(labels: Array) -> list[int]:
    return [labels.tolist().count(k) for k in range(labels.max() + 1)]
