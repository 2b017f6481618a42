"""Conjugate priors for a coin and a die. An update adds the counts to the pseudocounts."""

import numpy as np
from scipy.special import betaln, gammaln

from tfml._base.checked import Array, checked
from tfml.probability.conjugate.checks import (
    a_count_for_each_outcome,
    a_probability_for_each_outcome,
    one_peak,
    one_peak_after,
    positive,
    pseudocounts,
    throws,
)


@checked(x=throws, a=positive, b=positive, then=one_peak_after, result=float)
def beta_map(x: Array, a: float, b: float) -> float:
    """μ = (N₁ + a - 1) / (N + a + b - 2), the mode of the posterior Beta(a + N₁, b + N₀).

    Parameters
    ----------
    x : array of shape (N,)
        The throws: N₁ ones and N₀ zeros.
    a, b : float
        The prior's pseudocounts for ones and for zeros.

    Returns
    -------
    mu : float
        The most probable value of the chance of a 1.

    Examples
    --------
    >>> beta_map([1, 1, 1], a=2, b=2)
    0.8
    """
    a_post = a + np.sum(x == 1)
    b_post = b + np.sum(x == 0)
    return (a_post - 1) / (a_post + b_post - 2)


@checked(x=throws, a=positive, b=positive, result=float)
def beta_log_evidence(x: Array, a: float, b: float) -> float:
    """log p(x) = log B(a + N₁, b + N₀) - log B(a, b), the log of the marginal likelihood.

    Parameters
    ----------
    x : array of shape (N,)
        The throws: N₁ ones and N₀ zeros.
    a, b : float
        The prior's pseudocounts for ones and for zeros.

    Returns
    -------
    log_p : float
        It is for this one sequence, so there is no binomial coefficient.

    Examples
    --------
    Under a flat prior the first 1 has probability 1/2, and the second 2/3.

    >>> print(np.exp(beta_log_evidence([1, 1], a=1, b=1)).round(3))
    0.333
    """
    N1, N0 = np.sum(x == 1), np.sum(x == 0)
    return betaln(a + N1, b + N0) - betaln(a, b)


@checked(alpha=pseudocounts, result=float)
def log_beta(alpha: Array) -> float:
    """log B(α) = Σ_k log Γ(α_k) - log Γ(Σ_k α_k), the normaliser of a Beta or a Dirichlet.

    Parameters
    ----------
    alpha : array of shape (K,)
        The pseudocounts.

    Returns
    -------
    log_B : float

    Examples
    --------
    >>> print(np.exp(log_beta([2, 1])).round(3))
    0.5
    """
    return np.sum(gammaln(alpha)) - gammaln(np.sum(alpha))


@checked(a_probability_for_each_outcome, alpha=pseudocounts)
def dirichlet_logpdf(theta: Array, alpha: Array) -> Array:
    """log p(θ) = Σ_k (α_k - 1) log θ_k - log B(α). With two outcomes, this is the Beta.

    Parameters
    ----------
    theta : array of shape (K,) or (N, K)
        The probabilities of the outcomes, or one such set in each row.
    alpha : array of shape (K,)
        The pseudocounts.

    Returns
    -------
    log_p : float, or array of shape (N,)

    Examples
    --------
    Beta(2, 1) has the density 2μ.

    >>> print(np.exp(dirichlet_logpdf([0.3, 0.7], alpha=[2, 1])).round(3))
    0.6
    """
    with np.errstate(divide="ignore"):
        log_theta = np.log(theta)
    log_theta[..., alpha == 1] = 0  # 0 log 0 counts as 0.
    return log_theta @ (alpha - 1) - log_beta(alpha)


@checked(a_count_for_each_outcome, alpha=pseudocounts)
def dirichlet_posterior(counts: Array, alpha: Array) -> Array:
    """The posterior is a Dirichlet again, with the pseudocounts α_k + N_k.

    Parameters
    ----------
    counts : array of shape (K,)
        N_k, how often each outcome occurred.
    alpha : array of shape (K,)
        The prior's pseudocounts.

    Returns
    -------
    alpha : array of shape (K,)
        The posterior's pseudocounts.

    Examples
    --------
    >>> dirichlet_posterior([3, 0, 1], alpha=[1, 1, 1])
    array([4., 1., 2.])
    """
    return alpha + counts


@checked(a_count_for_each_outcome, alpha=pseudocounts)
def dirichlet_log_evidence(counts: Array, alpha: Array) -> float:
    """log p(x) = log B(α + N) - log B(α), for one sequence x with these counts.

    Parameters
    ----------
    counts : array of shape (K,)
        N_k, how often each outcome occurred.
    alpha : array of shape (K,)
        The prior's pseudocounts.

    Returns
    -------
    log_p : float

    Examples
    --------
    >>> print(np.exp(dirichlet_log_evidence([1, 0, 0], alpha=[2, 1, 1])).round(3))
    0.5
    """
    return log_beta(alpha + counts) - log_beta(alpha)


@checked(alpha=pseudocounts, then=one_peak)
def dirichlet_mode(alpha: Array) -> Array:
    """θ_k = (α_k - 1) / (Σ α - K), where the density is highest.

    Parameters
    ----------
    alpha : array of shape (K,)
        The pseudocounts. It is an error if they give the density no single peak.

    Returns
    -------
    theta : array of shape (K,)

    Examples
    --------
    >>> dirichlet_mode([4, 1, 2])
    array([0.75, 0.  , 0.25])
    """
    return (alpha - 1) / np.sum(alpha - 1)


@checked(alpha=pseudocounts)
def dirichlet_moments(alpha: Array) -> tuple[Array, Array]:
    """E[θ_k] = α_k / Σ α, and Var[θ_k] = E[θ_k] (1 - E[θ_k]) / (Σ α + 1).

    Parameters
    ----------
    alpha : array of shape (K,)
        The pseudocounts.

    Returns
    -------
    mean, variance : arrays of shape (K,)
        The mean is also the predictive: the probability that the next outcome is k.

    Examples
    --------
    >>> dirichlet_moments([3, 1])
    (array([0.75, 0.25]), array([0.0375, 0.0375]))
    """
    mean = alpha / np.sum(alpha)
    return mean, mean * (1 - mean) / (np.sum(alpha) + 1)
