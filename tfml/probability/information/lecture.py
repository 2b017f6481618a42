"""Entropy and its relatives, in nats. Pass ``base=2`` for bits. Everywhere, 0 log 0 is 0."""

import numpy as np

from tfml._base.checked import Array, Rows, checked
from tfml.probability.information.checks import log_base, not_negative, two_distributions
from tfml.probability.rules.checks import as_distribution, joint_table
from tfml.probability.rules.lecture import marginals


@checked(p=as_distribution, base=log_base, in_blocks=Rows("p", join="sum"), result=not_negative)
def entropy(p: Array, *, base: float = np.e) -> float:
    """H[p] = -Σ p log p, the average surprise.

    Parameters
    ----------
    p : array
        Probabilities that sum to 1. A joint table gives the joint entropy.
    base : float
        The base of the logarithm: e for nats, or 2 for bits.

    Returns
    -------
    H : float

    Examples
    --------
    >>> entropy([0.5, 0.5, 0], base=2)
    1.0
    """
    p = p[p > 0]  # 0 log 0 counts as 0.
    return -np.sum(p * np.log(p)) / np.log(base)


@checked(two_distributions, base=log_base, in_blocks=Rows("p q", join="sum"), result=not_negative)
def cross_entropy(p: Array, q: Array, *, base: float = np.e) -> float:
    """H[p, q] = -Σ p log q, the average surprise of someone who believes q when p is true.

    Parameters
    ----------
    p, q : arrays of one shape
        Each sums to 1.
    base : float
        The base of the logarithm: e for nats, or 2 for bits.

    Returns
    -------
    H : float
        It is infinite if q rules out something that p allows.

    Examples
    --------
    >>> cross_entropy([1, 0], [0.25, 0.75], base=2)
    2.0
    """
    p, q = p[p > 0], q[p > 0]  # 0 log 0 counts as 0.
    with np.errstate(divide="ignore"):  # Where q is 0, infinity is the right answer.
        return -np.sum(p * np.log(q)) / np.log(base)


@checked(two_distributions, base=log_base, in_blocks=Rows("p q", join="sum"), result=not_negative)
def kl_divergence(p: Array, q: Array, *, base: float = np.e) -> float:
    """KL(p ‖ q) = Σ p log(p / q), the extra surprise from believing q when p is true.

    Parameters
    ----------
    p, q : arrays of one shape
        Each sums to 1.
    base : float
        The base of the logarithm: e for nats, or 2 for bits.

    Returns
    -------
    KL : float
        It is infinite if q rules out something that p allows.

    Examples
    --------
    >>> kl_divergence([1, 0], [0.5, 0.5], base=2), kl_divergence([0.5, 0.5], [1, 0])
    (1.0, inf)
    """
    p, q = p[p > 0], q[p > 0]  # 0 log 0 counts as 0.
    with np.errstate(divide="ignore"):  # Where q is 0, infinity is the right answer.
        log_ratio = np.log(p) - np.log(q)  # p / q would overflow for a tiny q.
    return np.sum(p * log_ratio) / np.log(base)


@checked(joint=joint_table)
def mutual_information(joint: Array, *, base: float = np.e) -> float:
    """I[x; y] = KL(p(x, y) ‖ p(x) p(y)), how far x and y are from being independent.

    Parameters
    ----------
    joint : array of shape (K, L)
        p(x, y), with a row for each x and a column for each y.
    base : float
        The base of the logarithm: e for nats, or 2 for bits.

    Returns
    -------
    I : float

    Examples
    --------
    Two fair coins that always agree share one bit.

    >>> mutual_information([[0.5, 0], [0, 0.5]], base=2)
    1.0
    """
    p_x, p_y = marginals(joint)
    independent = np.outer(p_x, p_y)
    return kl_divergence(joint, independent, base=base)
