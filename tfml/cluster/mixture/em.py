"""Expectation-maximisation for p(x) = Σₖ πₖ N(x; μₖ, Σₖ).

X is (m, n), ``weights`` is (K,) and ``means`` is (K, n). ``covs`` is (K, n, n), or (K, n) for
diagonal covariances. Inside, examples are columns, so that NumPy's loops run along long rows.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.blocks import blocks
from tfml._base.labels import aligned, in_order_of, is_frame, paired_rows
from tfml._base.threads import map_blocks
from tfml._base.validation import as_matrix, as_vector, check_integer, check_option

COVARIANCE_TYPES = ("full", "diag")


class Mixture(NamedTuple):
    weights: np.ndarray
    means: np.ndarray
    covs: np.ndarray


class EMStep(NamedTuple):
    """A mixture, with the responsibilities (m, K) and the mean log-likelihood that it gives."""

    weights: np.ndarray
    means: np.ndarray
    covs: np.ndarray
    responsibilities: np.ndarray
    log_likelihood: float


def gmm_e_step(X: ArrayLike, weights: ArrayLike, means: ArrayLike, covs: ArrayLike) -> np.ndarray:
    """The responsibilities γᵢₖ = πₖ N(xᵢ; μₖ, Σₖ) / p(xᵢ), as (m, K). Each row sums to 1."""
    return expectation(*_columns_and_mixture(X, weights, means, covs))[0].T


def gmm_m_step(X: ArrayLike, responsibilities: ArrayLike, covariance_type: str = "full") -> Mixture:
    """The best ``(weights, means, covs)`` for these responsibilities (m, K).

    With Nₖ = Σᵢ γᵢₖ: πₖ = Nₖ / m, μₖ = Σᵢ γᵢₖ xᵢ / Nₖ and Σₖ = Σᵢ γᵢₖ (xᵢ − μₖ)(xᵢ − μₖ)ᵀ / Nₖ.
    """
    check_option("covariance_type", covariance_type, COVARIANCE_TYPES)
    gamma = as_matrix(paired_rows(responsibilities, X, "responsibilities"), "responsibilities")
    X = as_matrix(X)
    if len(gamma) != len(X) or gamma.min() < 0 or not np.allclose(gamma.sum(axis=1), 1):
        raise ValueError(
            f"responsibilities must have a row for each of the {len(X):,} examples, with no "
            f"negative entry and a sum of 1; got shape {gamma.shape}."
        )
    return maximisation(np.ascontiguousarray(X.T), gamma.T, covariance_type == "diag")


def em_steps(
    X: ArrayLike,
    weights: ArrayLike,
    means: ArrayLike,
    covs: ArrayLike,
    max_iter: int = 100,
    floor: ArrayLike | None = None,
) -> Iterator[EMStep]:
    """Yield the starting mixture, and then the one after each of ``max_iter`` steps of EM.

    ``floor`` (n,) is a least variance for each feature; see ``with_floor``.
    """
    columns, mixture = _columns_and_mixture(X, weights, means, covs)
    if floor is not None:
        floor = as_vector(aligned(floor, X, "floor", "X"), "floor", length=len(columns))
    for step in range(check_integer("max_iter", max_iter) + 1):
        mixture = mixture if floor is None else with_floor(mixture, floor)
        gamma, log_density = expectation(columns, mixture)
        yield EMStep(*mixture, gamma.T, float(log_density.mean()))
        if step < max_iter:
            mixture = maximisation(columns, gamma, diagonal=mixture.covs.ndim == 2)


def expectation(columns: np.ndarray, mixture: Mixture) -> tuple[np.ndarray, np.ndarray]:
    """The responsibilities (K, m) and log p(x) (m,), worked in logs so that nothing underflows."""
    (n, m), (weights, means, covs) = columns.shape, mixture
    whiteners, log_determinants = _whiteners(covs)
    with np.errstate(divide="ignore"):
        constants = np.log(weights) - (log_determinants + n * np.log(2 * np.pi)) / 2
    gamma, log_density = np.empty((len(weights), m)), np.empty(m)

    def fill(part: slice) -> None:
        x, joint = np.ascontiguousarray(columns[:, part]), gamma[:, part]
        for some in blocks(len(means), x.size):  # On small data, several components at once.
            z = x - means[some, :, None]
            if covs.ndim == 2:
                joint[some] = (whiteners[some, None] ** 2 @ np.square(z, out=z))[:, 0]
            else:
                z = whiteners[some] @ z
                np.einsum("kji,kji->ki", z, z, out=joint[some])
        joint *= -0.5
        joint += constants[:, None]
        peak = joint.max(axis=0)
        if not np.isfinite(peak).all():
            row = part.start + np.isfinite(peak).argmin()
            raise ValueError(f"Row {row} of X is so far out that even log p(x) overflows. Drop it.")
        joint -= peak
        # Below e⁻³⁰⁰ nothing counts, and numbers near the end of the range are slow to work with.
        np.exp(np.maximum(joint, -300, out=joint), out=joint)
        total = joint.sum(axis=0)
        joint /= total
        log_density[part] = peak + np.log(total)

    list(map_blocks(fill, _parts(columns)))
    return gamma, log_density


def maximisation(columns: np.ndarray, gamma: np.ndarray, diagonal: bool) -> Mixture:
    """The M step, from the responsibilities (K, m)."""
    (n, m), counts = columns.shape, gamma.sum(axis=1)
    divisors = np.where(counts > 0, counts, 1)
    origin, parts = columns[:, :1], _parts(columns)
    sums = sum(map_blocks(lambda part: gamma[:, part] @ (columns[:, part] - origin).T, parts))
    means = origin.T + sums / divisors[:, None]

    def scatter(part: slice) -> np.ndarray:
        totals = np.empty((len(gamma), n) if diagonal else (len(gamma), n, n))
        for k, (share, mean) in enumerate(zip(gamma[:, part], means, strict=True)):
            x = columns[:, part]
            # Most examples are far from most components, and would add less than rounding does.
            if 3 * len(near := np.flatnonzero(share > 1e-30 * counts[k])) < len(share):
                x, share = columns.take(part.start + near, axis=1), share[near]
            z = x - mean[:, None]
            if diagonal:
                totals[k] = np.square(z, out=z) @ share
            else:
                z *= np.sqrt(share)
                totals[k] = z @ z.T
        return totals

    covs = np.transpose(sum(map_blocks(scatter, parts))) / divisors
    return Mixture(counts / m, means, np.ascontiguousarray(covs.T))


def _parts(columns: np.ndarray) -> list[slice]:
    n, m = columns.shape
    # NumPy broadcasts along rows of 8,192 or more without copying them into a buffer first.
    return list(blocks(m, n, at_least=8192 if n <= 64 else 1024))


def with_floor(mixture: Mixture, floor: np.ndarray) -> Mixture:
    """Widen any component that is narrower, in any direction, than diag(``floor``).

    Otherwise a component can shrink onto one point, where the likelihood is infinite. Raising the
    small eigenvalues is the exact M step under that constraint, so the likelihood still never
    falls. Adding a constant to the diagonal gives no such promise.
    """
    if mixture.covs.ndim == 2:
        return mixture._replace(covs=np.maximum(mixture.covs, floor))
    units = np.outer(np.sqrt(floor), np.sqrt(floor))
    values, vectors = np.linalg.eigh(mixture.covs / units)
    shortfall = vectors * np.sqrt(np.maximum(1 - values, 0))[:, None, :]
    return mixture._replace(covs=mixture.covs + shortfall @ shortfall.mT * units)


def _whiteners(covs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each L⁻¹, where LLᵀ = Σ, so that ‖L⁻¹(x − μ)‖² = (x − μ)ᵀΣ⁻¹(x − μ); and each log |Σ|."""
    singular = ValueError(
        "A component's covariance is not positive definite: it has collapsed onto too few "
        "points. Use fewer components, or a higher floor on the variances (reg_covar)."
    )
    if covs.ndim == 2:
        if covs.min() <= 0:
            raise singular
        return covs**-0.5, np.log(covs).sum(axis=1)
    try:
        L = np.linalg.cholesky(covs)
    except np.linalg.LinAlgError:
        raise singular from None
    diagonals = np.diagonal(L, axis1=1, axis2=2)
    # With a unit diagonal, the features' scales cannot upset the inversion.
    inverses = np.linalg.inv(L / diagonals[:, :, None]) / diagonals[:, None, :]
    return inverses, 2 * np.log(diagonals).sum(axis=1)


def _columns_and_mixture(X: Any, weights: Any, means: Any, covs: Any) -> tuple[np.ndarray, Mixture]:
    means = aligned(means, X, "means", "X")
    if is_frame(means):  # As groupby gives them: value_counts lists the groups in another order.
        weights = aligned(weights, means.T, "weights", "the rows of means")
        covs = in_order_of(means, covs, "means and covs")
    columns = np.ascontiguousarray(as_matrix(X).T)
    weights, means = as_vector(weights, "weights"), as_matrix(means, "means")
    K, n, covs = len(weights), len(columns), np.asarray(aligned(covs, X, "covs", "X"), dtype=float)
    if means.shape != (K, n) or covs.shape not in ((K, n), (K, n, n)):
        raise ValueError(
            f"With {K} weights and {n} features, means must be {K, n} and covs {K, n, n} or "
            f"{K, n}; got {means.shape} and {covs.shape}."
        )
    if weights.min() < 0 or abs(weights.sum() - 1) > 1e-6:
        raise ValueError(f"weights must be 0 or more and sum to 1; got {weights}.")
    if not np.isfinite(covs).all():
        raise ValueError("covs holds a missing value or infinity.")
    return columns, Mixture(weights, means, covs)
