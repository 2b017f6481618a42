"""The rules of probability on tables. In a joint table, rows are x and columns are y."""

import numpy as np
from scipy.special import xlogy

from tfml._base.checked import Array, Rows, checked, one_of
from tfml.probability.rules.checks import (
    a_probability_for_each_count,
    a_row_for_each_x,
    a_value_for_each_outcome,
    joint_table,
    possible_conditions,
    possible_data,
    some_counts,
    values_of_rows_and_columns,
)


@checked(joint=joint_table)
def marginals(joint: Array) -> tuple[Array, Array]:
    """The sum rule: p(x) = Σ_y p(x, y) and p(y) = Σ_x p(x, y).

    Parameters
    ----------
    joint : array of shape (K, L)
        p(x, y), with a row for each x and a column for each y. It sums to 1.

    Returns
    -------
    p_x, p_y : arrays of shapes (K,) and (L,)
        The sums of the rows, and of the columns.

    Examples
    --------
    >>> marginals([[0.1, 0.3], [0.4, 0.2]])
    (array([0.4, 0.6]), array([0.5, 0.5]))
    """
    p_x = np.sum(joint, axis=1)
    p_y = np.sum(joint, axis=0)
    return p_x, p_y


@checked(a_row_for_each_x)
def product_rule(p_x: Array, p_y_given_x: Array) -> Array:
    """The product rule: p(x, y) = p(y | x) p(x).

    Parameters
    ----------
    p_x : array of shape (K,)
        The distribution of x.
    p_y_given_x : array of shape (K, L)
        One row for each x. Each row sums to 1.

    Returns
    -------
    joint : array of shape (K, L)

    Examples
    --------
    >>> product_rule([0.2, 0.8], [[0.5, 0.5], [1, 0]])
    array([[0.1, 0.1],
           [0.8, 0. ]])
    """
    return p_y_given_x * p_x[:, None]


@checked(given=one_of("x", "y"), joint=joint_table, then=possible_conditions)
def conditional(joint: Array, given: str = "x") -> Array:
    """p(y | x) = p(x, y) / p(x), or p(x | y) = p(x, y) / p(y).

    Parameters
    ----------
    joint : array of shape (K, L)
        p(x, y), with a row for each x and a column for each y.
    given : "x" or "y"
        The variable that is known.

    Returns
    -------
    table : array of shape (K, L)
        Given x, each row sums to 1. Given y, each column does.

    Examples
    --------
    >>> conditional([[0.1, 0.1], [0.8, 0]], given="x")
    array([[0.5, 0.5],
           [1. , 0. ]])
    """
    if given == "x":
        return joint / np.sum(joint, axis=1, keepdims=True)
    return joint / np.sum(joint, axis=0)


@checked(possible_data)
def bayes_posterior(prior: Array, likelihood: Array) -> Array:
    """Bayes' rule: p(y | x) = p(x | y) p(y) / Σ_y p(x | y) p(y).

    Parameters
    ----------
    prior : array of shape (K,)
        p(y), for each hypothesis y. It sums to 1.
    likelihood : array of shape (K,)
        p(x | y), for the x that was seen. It need not sum to 1.

    Returns
    -------
    posterior : array of shape (K,)

    Examples
    --------
    One of two coins has heads on both sides. You pick one, and it shows heads.

    >>> bayes_posterior(prior=[0.5, 0.5], likelihood=[0.5, 1]).round(3)
    array([0.333, 0.667])
    """
    joint = likelihood * prior
    return joint / np.sum(joint)


@checked(a_value_for_each_outcome, in_blocks=Rows("values p", join="sum"), result=float)
def expectation(values: Array, p: Array) -> float:
    """E[f] = Σ_x f(x) p(x).

    Parameters
    ----------
    values : array
        f(x), for each outcome x.
    p : array of the same shape
        The probability of each outcome.

    Returns
    -------
    mean : float

    Examples
    --------
    >>> expectation([0, 8], [0.75, 0.25])
    2.0
    """
    return np.sum(values * p)


@checked(a_value_for_each_outcome, result=float)
def variance(values: Array, p: Array) -> float:
    """Var[f] = E[(f - μ)²], where μ = E[f].

    Parameters
    ----------
    values : array
        f(x), for each outcome x.
    p : array of the same shape
        The probability of each outcome.

    Returns
    -------
    variance : float

    Examples
    --------
    >>> variance([0, 4], [0.5, 0.5])
    4.0
    """
    mu = values @ p
    return (values - mu) ** 2 @ p


@checked(values_of_rows_and_columns, joint=joint_table)
def joint_covariance(x: Array, y: Array, joint: Array) -> float:
    """Cov[X, Y] = E[(X - μ_X) (Y - μ_Y)].

    Parameters
    ----------
    x, y : arrays of shapes (K,) and (L,)
        The values that the rows and the columns stand for.
    joint : array of shape (K, L)
        p(x, y).

    Returns
    -------
    covariance : float

    Examples
    --------
    >>> joint_covariance([0, 2], [0, 6], [[0.5, 0], [0, 0.5]])
    3.0
    """
    p_x, p_y = marginals(joint)
    mu_x, mu_y = expectation(x, p_x), expectation(y, p_y)
    return expectation(np.outer(x - mu_x, y - mu_y), joint)


@checked(a_probability_for_each_count, result=float)
def categorical_log_likelihood(counts: Array, theta: Array) -> float:
    """log p(x₁ … x_N | θ) = Σ_k N_k log θ_k, which is -N times a cross-entropy.

    Parameters
    ----------
    counts : array of shape (K,)
        N_k, how often each outcome occurred.
    theta : array of shape (K,)
        The probability of each outcome.

    Returns
    -------
    log_p : float

    Examples
    --------
    >>> print(np.exp(categorical_log_likelihood([2, 1], [0.5, 0.5])).round(3))
    0.125
    """
    return np.sum(xlogy(counts, theta))  # xlogy(a, b) is a * log(b), and 0 where a is 0.


@checked(counts=some_counts)
def categorical_mle(counts: Array) -> Array:
    """θ_k = N_k / N, the probabilities under which the counts are most likely.

    Parameters
    ----------
    counts : array of shape (K,)
        N_k, how often each outcome occurred.

    Returns
    -------
    theta : array of shape (K,)

    Examples
    --------
    >>> categorical_mle([3, 1, 0])
    array([0.75, 0.25, 0.  ])
    """
    return counts / np.sum(counts)
