"""Checks of the examples, the axes and their number, and the care that weak axes need."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from tfml._base.chunks import Chunks
from tfml._base.validation import as_matrix, as_vector, check_integer
from tfml.pca.faint_axes import RESOLUTION, Axes, Rounding, covariance_times, resolved


def examples(X: Any, name: str) -> np.ndarray:
    return as_matrix(X, name, min_rows=2)


def check_axis_count(X: Any, k: int, name: str) -> int:
    if check_integer(name, k) > min(X.shape):
        raise ValueError(
            f"{name}={k} is too many: with n_samples={X.shape[0]} and n_features={X.shape[1]} "
            f"there are at most {min(X.shape)} axes."
        )
    return int(k)


def check_squares(total: float, varies: Callable[[], Any]) -> None:
    """``total`` is a sum of the squares of X's deviations. Only a constant X may give 0."""
    if not 1e-280 < total < 1e280 and (varies() or not total < 1e280):
        raise ValueError(
            "The values of X are too large or too small to be squared in floating point. "
            "Rescale them to between 1e-130 and 1e130."
        )


def has_different_rows(X: np.ndarray | Chunks) -> bool:
    """It reads every value, and so also names any that is not finite."""
    data = X if isinstance(X, Chunks) else Chunks(X)
    first = data.take(np.array([0]))
    return bool(data.reduce(lambda x: (x != first).any(), max))


def squarable(X: np.ndarray, k: int) -> None:
    check_axis_count(X, k, "k")
    check_squares(np.einsum("ij,ij->", X, X), lambda: has_different_rows(X))


def enough_axes(centred: np.ndarray, k: int) -> None:
    check_axis_count(centred, k, "k")


def projectable(X: np.ndarray, U: np.ndarray, mean: Any) -> dict[str, Any]:
    if len(U) != (n := X.shape[1]):
        raise ValueError(f"U must be ({n}, k), one column for each axis, not {U.shape}.")
    return {"mean": as_vector(mean, "mean", length=n)}


def reconstructable(Z: np.ndarray, U: np.ndarray, mean: Any) -> dict[str, Any]:
    if Z.shape[1] != U.shape[1]:
        raise ValueError(f"Z has {Z.shape[1]} columns, but there are {U.shape[1]} axes in U.")
    return {"mean": as_vector(mean, "mean", length=len(U))}


def oriented(axes: Axes) -> Axes:
    """u and -u are the same axis. Choose the one whose largest entry is positive.

    Of entries that nearly tie, the first decides, so rounding cannot flip an axis.
    """
    U, other = axes
    sizes = np.abs(U)
    largest = np.argmax(sizes >= (1 - 1e-6) * sizes.max(axis=0), axis=0)
    return U * np.sign(U[largest, np.arange(U.shape[1])]), other


def resolving_weak_axes(formula: Callable[..., Axes]) -> Callable[..., Axes]:
    """Features in very different units can drown the weak axes, so look again among those alone."""

    @functools.wraps(formula)
    def looking_again(Sigma: np.ndarray) -> Axes:
        U, variances = formula(Sigma)
        weak = variances < RESOLUTION * variances[0]
        if weak.any() and not weak.all():
            turn, variances[weak] = looking_again(U[:, weak].T @ Sigma @ U[:, weak])
            U[:, weak] = U[:, weak] @ turn
        return U, np.maximum(variances, 0)

    return looking_again


def unless_wide_or_drowned(tall: Callable[..., Axes], wide: Callable[..., Axes]) -> Callable:
    """Use ``wide`` where Σ would be larger than X, and ``tall`` where the last axis is drowned."""

    def decorate(formula: Callable[..., Axes]) -> Callable[..., Axes]:
        @functools.wraps(formula)
        def guarded(X: np.ndarray, k: int) -> Axes:
            if len(X) < X.shape[1]:
                mean = X.mean(axis=0)
                return wide(X - mean, k)[0], mean
            U, mean = formula(X, k)
            if np.var(X @ U[:, -1]) < RESOLUTION * np.var(X @ U[:, 0]):
                Sigma = np.cov(X.T, bias=True)
                product = functools.partial(covariance_times, X, mean=mean, m=len(X))
                U = resolved(tall(Sigma), k, product, Rounding(mean, Sigma.diagonal(), 0))[0][:, :k]
            return U, mean

        return guarded

    return decorate
