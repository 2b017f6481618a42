"""Each sheet's derived quantity, found without its formula, in the sheets' order.

The formula is folded away on the sheet. Here the same number comes from its definition, by finite
differences, a search, a count, an integral or a simulation.
"""

from collections.abc import Callable
from itertools import product

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy import integrate, optimize, special, stats

from tfml._base.checked import Array
from tfml.exercises.declaration import Inputs
from tfml.exercises.drawing import Draw
from tfml.exercises.tasks.declaration import task

_RUNS = 200_000
_SIMULATED = 0.02  # A tolerance of at least four standard errors of each simulation.


def _slope(f: Callable[[float], float], x: float) -> float:
    return (f(x + 1e-5) - f(x - 1e-5)) / 2e-5


def _lowest(f: Callable[[float], float], low: float = -50, high: float = 50) -> float:
    return optimize.minimize_scalar(f, bounds=(low, high), options={"xatol": 1e-8}).x


def _chance(draw: Draw) -> float:
    return float(draw.numbers(low=0.1, high=0.9))


def _positive(draw: Draw) -> float:
    return float(draw.numbers(low=1, high=5))


def _two_variances(draw: Draw) -> Inputs:
    """They come with a covariance that they can have."""
    first, second = _positive(draw), _positive(draw)
    return first, second, round(draw.choice([-0.6, -0.3, 0.3, 0.6]) * (first * second) ** 0.5, 1)


def _counted_values(draw: Draw) -> Inputs:
    x = draw.numbers(draw.count(2))
    return x, draw.rng.integers(1, 10, len(x))


@task("a search for the lowest cost", _counted_values)
def weighted_centroid(x: Array, counts: Array) -> float:
    return _lowest(lambda mu: counts @ (x - mu) ** 2)


@task(
    "a search for the place where the density falls to ε",
    lambda draw: (_positive(draw), draw.choice([0.05, 0.01, 0.001, 1e-6])),
)
def alarm_distance(sigma: float, epsilon: float) -> float:
    return optimize.brentq(lambda d: stats.norm.pdf(d, scale=sigma) - epsilon, 0, 100)


@task(
    "a count in a population of a million",
    lambda draw: (draw.choice([0.01, 0.05, 0.3]), _chance(draw), draw.choice([0.01, 0.04, 0.2])),
)
def precision_from_rates(share_ill: float, recall: float, false_alarm_rate: float) -> float:
    ill, healthy = np.split(np.arange(10**6), [round(share_ill * 10**6)])
    caught = ill[: round(recall * len(ill))]
    flagged = np.append(caught, healthy[: round(false_alarm_rate * len(healthy))])
    return float(np.mean(flagged < len(ill)))


@task("finite differences", lambda draw: tuple(draw.numbers(3)))
def gentle_slope(w: float, x: float, y: float) -> float:
    return _slope(lambda w: np.log1p((w * x - y) ** 2), w)


@task(
    "finite differences",
    lambda draw: (draw.numbers(), *draw.numbers(3, draw.count(2)), _positive(draw)),
)
def feature_slope(x: float, w: Array, b: Array, y: Array, lambda_: float) -> float:
    return _slope(lambda x: np.sum((w * x + b - y) ** 2) / 2 + lambda_ / 2 * x**2, x)


@task("a search for the lowest loss", lambda draw: (draw.count(), draw.count()))
def best_bias(likes: int, dislikes: int) -> float:
    return _lowest(lambda b: -likes * special.log_expit(b) - dislikes * special.log_expit(-b))


@task("a simulation of random directions", lambda draw: (draw.count(2),), _SIMULATED)
def mean_square_match(d: int) -> float:
    u, v = np.random.default_rng(0).standard_normal((2, d, _RUNS // 2), dtype=np.float32)
    return float(np.mean((u * v).sum(axis=0) ** 2 / (u * u).sum(axis=0) / (v * v).sum(axis=0)))


@task(
    "a simulation of the sources",
    lambda draw: (draw.count(16), draw.count(3), draw.choice([2, 3, 5])),
    _SIMULATED,
)
def distinct_candidates(N: int, n: int, sources: int) -> float:
    lists = np.broadcast_to(np.arange(N) < n, (5000, sources, N))
    return np.random.default_rng(0).permuted(lists, axis=2).any(axis=1).sum(axis=1).mean()


@task(
    "the variance of projected points",
    lambda draw: (*_two_variances(draw), draw.numbers(low=0.5, high=2.5)),
)
def variance_along(var_1: float, var_2: float, cov: float, theta: float) -> float:
    corners = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])  # Their covariance matrix is I.
    points = corners @ np.linalg.cholesky([[var_1, cov], [cov, var_2]]).T
    return float(np.var(points @ [np.cos(theta), np.sin(theta)]))


@task(
    "a simulation of many drives",
    lambda draw: (draw.choice([40, 100]), draw.numbers(low=0.5, high=0.9), _chance(draw)),
    _SIMULATED,
)
def stalling_value(reward: float, gamma: float, stall: float) -> float:
    return float(np.mean(reward * gamma ** np.random.default_rng(0).geometric(1 - stall, _RUNS)))


@task(
    "a simulation of the buffer",
    lambda draw: (draw.choice([8, 16, 24]), draw.count(4), draw.choice([1, 2, 4])),
    _SIMULATED,
)
def times_replayed(capacity: int, batch_size: int, learn_every: int) -> float:
    lives = _RUNS // 4, capacity // learn_every
    return np.random.default_rng(0).binomial(batch_size, 1 / capacity, lives).sum(axis=1).mean()


@task("a simulation of the errors", lambda draw: (draw.count(2), _positive(draw)), _SIMULATED)
def overestimate(n: int, e: float) -> float:
    return np.random.default_rng(0).uniform(-e, e, (n, _RUNS)).max(axis=0).mean()


@task("a list of all the rules", lambda draw: (min(draw.count(2), 7),))
def number_of_rules(d: int) -> int:
    itemsets = range(1, 2**d)  # Each bit stands for one item.
    return sum(not A & B for A, B in product(itemsets, repeat=2))


@task("a simulation of random points", lambda draw: (draw.count(), _positive(draw)), _SIMULATED)
def mean_square_distance(D: int, edge: float) -> float:
    x, y = np.random.default_rng(0).uniform(0, edge, (2, D, _RUNS // 2))
    return np.mean(np.sum((x - y) ** 2, axis=0))


@task(
    "a search for the highest likelihood",
    lambda draw: (draw.numbers(draw.count(2), low=1, high=9),),
)
def best_rate(waits: Array) -> float:
    return _lowest(lambda rate: -np.sum(np.log(rate * np.exp(-rate * waits))), 0.01, 5)


@task(
    "an integral of the prior times the likelihood",
    lambda draw: (draw.rng.integers(7, size=draw.count()), _positive(draw), _positive(draw)),
)
def expected_rate(counts: Array, a: float, b: float) -> float:
    rate = np.linspace(0, 40, 20_001)
    likelihood = stats.poisson.pmf(counts[:, None], rate).prod(axis=0)
    joint = stats.gamma.pdf(rate, a, scale=1 / b) * likelihood
    return integrate.simpson(rate * joint) / integrate.simpson(joint)


@task("a sum of the first 1,000 terms", lambda draw: (_chance(draw),))
def waiting_entropy(mu: float) -> float:
    return special.entr((1 - mu) ** np.arange(1000) * mu).sum()


@task("Bayes' rule, with and without the word", lambda draw: (_chance(draw), _chance(draw)))
def word_weight(phi_spam: float, phi_ham: float) -> float:
    def log_odds(x: int) -> float:
        joint = stats.bernoulli.pmf(x, [phi_spam, phi_ham]) * [0.3, 0.7]  # Any prior will do.
        return special.logit(joint[0] / joint.sum())

    return log_odds(1) - log_odds(0)


@task("a search for the lowest variance", _two_variances)
def best_blend(var_x: float, var_y: float, cov: float) -> float:
    Sigma = np.array([[var_x, cov], [cov, var_y]])
    return _lowest(lambda w: [w, 1 - w] @ Sigma @ [w, 1 - w])


@task(
    "a search for any weight that pays for its penalty",
    lambda draw: tuple(draw.numbers(2, draw.count(2))),
)
def lambda_that_drops(x: Array, y: Array) -> float:
    w = np.outer([-1, 1], np.geomspace(1e-7, 10, 50)).ravel()
    saved = np.mean(y**2) - np.mean((np.outer(w, x) - y) ** 2, axis=1)
    return max(0, np.max(saved / abs(w)))


@task(
    "an integral over the weights",
    lambda draw: (*draw.numbers(2), _positive(draw), _positive(draw)),
)
def wave_kernel(x1: float, x2: float, omega: float, s: float) -> float:
    nodes, chances = hermegauss(5)
    w1, w2 = np.meshgrid(s * nodes, s * nodes)
    f1, f2 = (w1 * np.cos(omega * x) + w2 * np.sin(omega * x) for x in (x1, x2))
    return float(np.average(f1 * f2, weights=np.outer(chances, chances)))


@task(
    "an integral over the mixture's density",
    lambda draw: (_chance(draw), *draw.numbers(2), _positive(draw), _positive(draw)),
)
def mixture_variance(weight: float, mu_1: float, mu_2: float, var_1: float, var_2: float) -> float:
    x = np.linspace(-30, 30, 2001)
    first, second = stats.norm.pdf(x, mu_1, var_1**0.5), stats.norm.pdf(x, mu_2, var_2**0.5)
    p = weight * first + (1 - weight) * second
    return float(np.average((x - np.average(x, weights=p)) ** 2, weights=p))
