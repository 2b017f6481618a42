"""The road to the axes of a dense X, by its shape: the lecture's, the wide one, or in pieces."""

import operator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from tfml._base.blocks import blocks
from tfml._base.chunks import Chunks
from tfml._base.moments import merged, moments
from tfml.pca._fast import few_are_wanted, leading_axes
from tfml.pca.checks import check_squares, has_different_rows
from tfml.pca.faint_axes import Rounding, covariance_times, resolved
from tfml.pca.lecture import pca_fit, pca_project, principal_axes, wide_principal_axes

_SMALL = 2**18  # Up to this many numbers, the copies of X that pca_fit makes cost next to nothing.


class Found(NamedTuple):
    """The mean, k or more axes, the variance along each, and how much of that may be rounding."""

    mean: np.ndarray
    U: np.ndarray
    variances: np.ndarray
    rounding: Rounding


@np.errstate(over="ignore", invalid="ignore")  # check_squares names the cause.
def dense_axes(X: np.ndarray | Chunks, k: int, share: float | None, rounding_share: Any) -> Found:
    """k axes. Given a ``share`` of the variance, those past it are spared a second look."""
    m, n = X.shape
    small = n <= m and m * n <= _SMALL
    if isinstance(X, Chunks) or not (small or m < n or few_are_wanted(m, n, k)):
        return _in_pieces(X, k, share, rounding_share)
    # Measuring from the first row makes a constant column exactly 0.
    centred = np.subtract(X, X[0], dtype=float)
    offset = centred.mean(axis=0)
    centred -= offset
    mean, squares = X[0] + offset, np.einsum("ij,ij->j", centred, centred)
    check_squares(squares.sum(), partial(has_different_rows, X))
    rounding = Rounding(mean, squares / m, rounding_share)
    centred[:, ~rounding.varies] = 0
    if small:
        U, origin = pca_fit(centred, k)
        axes = U, pca_project.unchecked(centred, U, origin).var(axis=0)
    elif few_are_wanted(m, n, k) and (few := leading_axes(centred, k)):
        axes = few
    elif m < n:
        axes = wide_principal_axes(centred, k)
    else:
        return _in_pieces(X, k, share, rounding_share)
    return Found(mean, *axes, rounding)


def _in_pieces(X: np.ndarray | Chunks, k: int, share: float | None, rounding_share: Any) -> Found:
    """pca_fit's two steps, with the covariance summed over pieces of X to spare a centred copy."""
    (m, n), summarise = X.shape, partial(moments, full=True)
    summary = X.reduce(summarise, merged) if isinstance(X, Chunks) else summarise(X)
    mean, Sigma = summary.mean, summary.squares / m
    check_squares(np.trace(summary.squares), partial(has_different_rows, X))
    rounding = Rounding(mean, Sigma.diagonal(), rounding_share)
    varies = rounding.varies[:, None]
    Sigma[~rounding.varies] = Sigma[:, ~rounding.varies] = 0

    def times_Sigma(U: np.ndarray) -> np.ndarray:
        work = partial(covariance_times, U=U * varies, mean=mean, m=m)
        if isinstance(X, Chunks):
            return varies * X.reduce(work, operator.add)
        return varies * sum(work(X[rows]) for rows in blocks(m, n, at_least=256))

    U, variances = principal_axes(Sigma)
    if share is not None:
        k = int(variances.cumsum().searchsorted(share * rounding.total)) + 1
    return Found(mean, *resolved((U, variances), k, times_Sigma, rounding), rounding)
