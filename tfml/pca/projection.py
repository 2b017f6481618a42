"""PCA as the notes have it: find the axes, project onto them, and reconstruct.

X is (m, n), one row for each example. U is (n, k), one column for each axis. Z is (m, k).
"""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.chunks import Chunks
from tfml._base.validation import as_matrix, as_vector
from tfml.pca.axes import check_axis_count, principal_axes, training_examples


def pca_fit(X: ArrayLike, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The k axes that keep most variance: the top eigenvectors of Σ = (1/m) X̃ᵀX̃, X̃ = X − mean.

    X is (m, n). Returns ``(U, mean)``, of shapes (n, k) and (n,). Each column of U has length 1,
    and its largest entry is positive.
    """
    X = training_examples(X)
    axes = principal_axes(X, check_axis_count(X, k, "k"))
    return axes.U, axes.mean


def pca_project(X: ArrayLike, U: ArrayLike, mean: ArrayLike) -> np.ndarray:
    """z = Uᵀ(x − mean), for each row of X (m, n). U is (n, k). Returns Z, (m, k)."""
    data, U = Chunks(X), as_matrix(U, "U")
    if len(U) != (n := data.shape[1]):
        raise ValueError(f"U must be ({n}, k), one column for each axis, not {U.shape}.")
    return data.map(partial(project, U=U, mean=as_vector(mean, "mean", length=n)), U.shape[1])


def pca_reconstruct(Z: ArrayLike, U: ArrayLike, mean: ArrayLike) -> np.ndarray:
    """x ≈ U z + mean, for each row of Z (m, k). U is (n, k). Returns (m, n).

    It is the original only if no axis along which the data varies was dropped.
    """
    Z, U = as_matrix(Z, "Z"), as_matrix(U, "U")
    if Z.shape[1] != U.shape[1]:
        raise ValueError(f"Z has {Z.shape[1]} columns, but there are {U.shape[1]} axes in U.")
    mean = as_vector(mean, "mean", length=len(U))
    return np.column_stack([Z, np.ones(len(Z))]) @ np.vstack([U.T, mean])  # One pass adds both.


def project(X: np.ndarray, U: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """``pca_project`` for arrays that are already checked."""
    Z = X @ U
    Z -= mean @ U  # The same as centring first, without a copy of X.
    return Z
