"""Expectation-maximisation (EM) for the mixture p(x) = Σₖ πₖ N(x; μₖ, Σₖ)."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from tfml._base.checked import Array, checked, whole_number
from tfml.cluster.mixture.checks import (
    SUMMED_ROWS,
    covariance_kind,
    finite_rows,
    fitting_floor,
    fitting_shares,
    matching_floor,
    matching_mixture,
    matching_responsibilities,
    naming_collapse,
)
from tfml.probability.gaussians.lecture import mvn_logpdf


class Mixture(NamedTuple):
    """The parameters of a mixture of K Gaussians.

    Parameters
    ----------
    weights : array of shape (K,)
        Each component's probability πₖ.
    means : array of shape (K, n)
    covs : array of shape (K, n, n), or (K, n) if they are diagonal

    Examples
    --------
    >>> Mixture(weights=[1.0], means=[[5.0]], covs=[[2.0]]).means
    [[5.0]]
    """

    weights: Array
    means: Array
    covs: Array


class EMStep(NamedTuple):
    """A mixture on the way through EM, and how well it explains the examples.

    Parameters
    ----------
    weights, means, covs : arrays
        As in ``Mixture``.
    responsibilities : array of shape (m, K)
        What the E step gives for this mixture.
    log_likelihood : float
        The mean of log p(x).

    Examples
    --------
    >>> from tfml.cluster import em_steps
    >>> next(em_steps([[0]], weights=[1], means=[[0]], covs=[[1]])).responsibilities
    array([[1.]])
    """

    weights: Array
    means: Array
    covs: Array
    responsibilities: Array
    log_likelihood: float


@checked(matching_mixture, result=finite_rows)
@naming_collapse()
def gmm_e_step(
    X: Array, weights: Array, means: Array, covs: Array, *, with_log_density: bool = False
) -> Any:
    """The E step: γᵢₖ = πₖ N(xᵢ; μₖ, Σₖ) / p(xᵢ), component k's responsibility for example i.

    Parameters
    ----------
    X : array of shape (m, n)
        One example in each row.
    weights : array of shape (K,)
        Each component's probability πₖ.
    means : array of shape (K, n)
    covs : array of shape (K, n, n), or (K, n) if they are diagonal
    with_log_density : bool
        Also return log p(x) for each example.

    Returns
    -------
    gamma : array of shape (m, K)
        Each row sums to 1. With ``with_log_density``, the result is ``(gamma, log_p)``.

    Examples
    --------
    Halfway between two Gaussians of one width, only their weights count.

    >>> gmm_e_step([[0]], weights=[0.25, 0.75], means=[[-1], [1]], covs=[[1], [1]])
    array([[0.25, 0.75]])
    """
    log_joint = np.transpose([mvn_logpdf(X, means[k], covs[k]) for k in range(len(weights))])
    log_joint += np.log(weights)  # (m, K)
    # Far from every mean, exp would give 0 / 0. So each row is measured from its largest entry.
    peak = log_joint.max(axis=1, keepdims=True)
    joint = np.exp(np.maximum(log_joint - peak, -300))  # Smaller numbers are slow, and add nothing.
    total = joint.sum(axis=1, keepdims=True)
    gamma = joint / total
    return (gamma, np.ravel(peak + np.log(total))) if with_log_density else gamma


@checked(fitting_shares, covariance_type=covariance_kind, in_blocks=SUMMED_ROWS)
def weighted_covariances(
    X: Array, shares: Array, means: Array, covariance_type: str = "full"
) -> Array:
    """Σₖ = Σᵢ sᵢₖ (xᵢ − μₖ)(xᵢ − μₖ)ᵀ, where sᵢₖ is example i's share of component k.

    Parameters
    ----------
    X : array of shape (m, n)
        One example in each row.
    shares : array of shape (m, K)
        Numbers of 0 or more. For a covariance, each column sums to 1.
    means : array of shape (K, n)
    covariance_type : {"full", "diag"}
        Whether to give the whole matrices, or only their diagonals.

    Returns
    -------
    covs : array of shape (K, n, n) or (K, n)

    Examples
    --------
    >>> weighted_covariances([[0], [4]], shares=[[0.75], [0.25]], means=[[1]])
    array([[[3.]]])
    """
    covs = []
    for k in range(len(means)):
        gaps = X - means[k]  # (m, n)
        if covariance_type == "diag":
            covs.append(shares[:, k] @ gaps**2)
        else:
            gaps *= np.sqrt(shares[:, [k]])  # Half of the share goes to each side of the product.
            covs.append(gaps.T @ gaps)
    return np.array(covs)


@checked(matching_responsibilities, covariance_type=covariance_kind)
def gmm_m_step(X: Array, responsibilities: Array, covariance_type: str = "full") -> Mixture:
    """The M step: πₖ = Nₖ / m, and μₖ and Σₖ with example i weighted by γᵢₖ / Nₖ. Nₖ is Σᵢ γᵢₖ.

    Parameters
    ----------
    X : array of shape (m, n)
        One example in each row.
    responsibilities : array of shape (m, K)
        The γᵢₖ of the E step. Each row sums to 1.
    covariance_type : {"full", "diag"}
        Whether to give whole covariance matrices, or only their diagonals.

    Returns
    -------
    mixture : Mixture
        The likeliest ``(weights, means, covs)`` for these responsibilities.

    Examples
    --------
    >>> weights, means, covs = gmm_m_step([[0], [3], [9]], [[1, 0], [0.5, 0.5], [0, 1]])
    >>> weights, means.ravel(), covs.ravel()
    (array([0.5, 0.5]), array([1., 7.]), array([2., 8.]))
    """
    N = responsibilities.sum(axis=0)  # (K,)
    shares = responsibilities / np.where(N > 0, N, 1)
    # Measuring from the first row changes nothing, but keeps the digits of data far from 0.
    means = X[0] + shares.T @ (X - X[0])
    covs = weighted_covariances(X, shares, means, covariance_type)
    return Mixture(N / len(X), means, covs)


@checked(fitting_floor)
def floor_covariances(covs: Array, floor: Array) -> Array:
    """Widen each component that is narrower, in any direction, than diag(floor).

    Otherwise a component can shrink onto one point, where the likelihood is infinite. Raising the
    small eigenvalues is the exact M step under that constraint, so the likelihood still never
    falls. Adding a constant to the diagonal gives no such promise.

    Parameters
    ----------
    covs : array of shape (K, n, n), or (K, n) if they are diagonal
    floor : array of shape (n,)
        The least variance of each feature.

    Returns
    -------
    covs : array of the same shape

    Examples
    --------
    >>> floor_covariances([[[4, 0], [0, 0]]], floor=[1, 1])
    array([[[4., 0.],
            [0., 1.]]])
    """
    if covs.ndim == 2:
        return np.maximum(covs, floor)
    units = np.outer(np.sqrt(floor), np.sqrt(floor))  # In these units, the floor is 1.
    values, vectors = np.linalg.eigh(covs / units)
    shortfall = vectors * np.sqrt(np.maximum(1 - values, 0))[:, None, :]
    return covs + shortfall @ shortfall.mT * units


@checked(matching_floor, matching_mixture, max_iter=whole_number())
def em_steps(
    X: Array,
    weights: Array,
    means: Array,
    covs: Array,
    max_iter: int = 100,
    floor: Array | None = None,
) -> Iterator[EMStep]:
    """EM: alternate the E step and the M step. The likelihood never falls.

    Parameters
    ----------
    X : array of shape (m, n)
        One example in each row.
    weights, means, covs : arrays
        The mixture to start from, as in ``gmm_e_step``. Diagonal covariances stay diagonal.
    max_iter : int
        How many steps to take.
    floor : array of shape (n,), optional
        The least variance of each feature; see ``floor_covariances``.

    Yields
    ------
    step : EMStep
        The starting mixture, and then the one after each step.

    Examples
    --------
    >>> steps = em_steps([[1], [5]], weights=[1], means=[[0]], covs=[[1]], max_iter=1)
    >>> [(step.means.item(), step.covs.item()) for step in steps]
    [(0.0, 1.0), (3.0, 4.0)]
    """
    covariance_type = "diag" if covs.ndim == 2 else "full"
    for step in range(max_iter + 1):
        if floor is not None:
            covs = floor_covariances(covs, floor)
        gamma, log_p = gmm_e_step(X, weights, means, covs, with_log_density=True)
        yield EMStep(weights, means, covs, gamma, float(log_p.mean()))
        if step < max_iter:
            weights, means, covs = gmm_m_step(X, gamma, covariance_type)
