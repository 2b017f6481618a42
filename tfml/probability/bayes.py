"""The rules of probability on tables. In a joint table, rows are x and columns are y."""

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.labels import in_order_of
from tfml._base.validation import as_vector, check_option
from tfml.probability._tables import as_distribution, as_table, check_same_shape, weighted_logs


def marginals(joint: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The sum rule: p(x) = Σ_y p(x, y) and p(y) = Σ_x p(x, y)."""
    joint = as_distribution(joint, "joint", ndim=2)
    return np.einsum("xy->x", joint), np.einsum("xy->y", joint)


def product_rule(p_x: ArrayLike, p_y_given_x: ArrayLike) -> np.ndarray:
    """p(x, y) = p(x) p(y | x). ``p_y_given_x`` has one row for each x, which sums to 1."""
    rows = in_order_of(p_x, p_y_given_x, "p_x and p_y_given_x")
    rows, p_x = (
        as_distribution(rows, "p_y_given_x", 2, by_rows=True),
        as_distribution(p_x, "p_x", 1),
    )
    check_same_shape(p_x, rows[:, 0], "p_x and each column of p_y_given_x")
    return p_x[:, None] * rows


def conditional(joint: ArrayLike, given: str = "x") -> np.ndarray:
    """p(y | x) = p(x, y) / p(x), whose rows sum to 1; or, given "y", p(x | y), whose columns do."""
    check_option("given", given, ["x", "y"])
    joint = as_distribution(joint, "joint", ndim=2)
    evidence = joint.sum(axis=1 if given == "x" else 0, keepdims=True)
    if not evidence.all():
        raise ValueError(
            f"{'Row' if given == 'x' else 'Column'} {evidence.argmin()} of joint has probability "
            "0, so nothing can be conditioned on it. Drop it."
        )
    return joint / evidence


def bayes_posterior(prior: ArrayLike, likelihood: ArrayLike) -> np.ndarray:
    """p(h | data) = p(data | h) p(h) / Σ_h p(data | h) p(h), with one entry for each h."""
    likelihood = as_table(in_order_of(prior, likelihood, "prior and likelihood"), "likelihood")
    prior = as_distribution(prior, "prior")
    check_same_shape(prior, likelihood, "prior and likelihood")
    joint = prior * (likelihood / (likelihood.max() or 1))  # Tiny likelihoods would underflow.
    if not joint.any():
        raise ValueError("The data is impossible under every hypothesis that the prior allows.")
    return joint / joint.sum()


def expectation(values: ArrayLike, p: ArrayLike) -> float:
    """E[f] = Σ_x f(x) p(x), where ``values`` holds each f(x)."""
    values, p = _paired(values, p)
    return _mean(values, p)


def variance(values: ArrayLike, p: ArrayLike) -> float:
    """Var[f] = E[(f - E[f])²]"""
    values, p = _paired(values, p)
    return _mean((values - _mean(values, p)) ** 2, p)


def joint_covariance(x: ArrayLike, y: ArrayLike, joint: ArrayLike) -> float:
    """Cov[X, Y] = E[(X - E[X]) (Y - E[Y])]. x and y are the values of the rows and the columns."""
    x = as_vector(in_order_of(joint, x, "joint and x"), "x")
    y = as_vector(in_order_of(getattr(joint, "T", None), y, "joint and y"), "y")
    p_x, p_y = marginals(joint)
    return expectation(np.outer(x - expectation(x, p_x), y - expectation(y, p_y)), joint)


def _mean(values: np.ndarray, p: np.ndarray) -> float:
    return float(np.einsum("x,x->", values, p))


def _paired(values: ArrayLike, p: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    values, p = np.asarray(in_order_of(p, values, "values and p")), as_distribution(p, "p")
    check_same_shape(values, p, "values and p")
    return as_vector(values.ravel(), "values"), p.ravel()


def categorical_log_likelihood(counts: ArrayLike, theta: ArrayLike) -> float:
    """log p(x₁ … x_N | θ) = Σ_k N_k log θ_k, which is -N times a cross-entropy."""
    theta = as_distribution(in_order_of(counts, theta, "counts and theta"), "theta", ndim=1)
    counts = as_table(counts, "counts", ndim=1)
    check_same_shape(counts, theta, "counts and theta")
    return float(weighted_logs(counts, theta))


def categorical_mle(counts: ArrayLike) -> np.ndarray:
    """θ_k = N_k / N, the θ under which the (K,) counts are most likely."""
    counts = as_table(counts, "counts", ndim=1)
    if not counts.any():
        raise ValueError("Every count is 0, and maximum likelihood needs an observation.")
    return counts / counts.sum()
