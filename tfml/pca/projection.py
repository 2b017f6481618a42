"""PCA as the notes have it: find the axes, project onto them, and reconstruct.

X is (m, n), one row for each example. U is (n, k), one column for each axis. Z is (m, k).
"""

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.validation import as_matrix, as_vector, check_integer


def pca_fit(X: ArrayLike, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns ``(U, mean)``, of shapes (n, k) and (n,)."""
    X, k = as_matrix(X), check_integer("k", k)
    mean = X.mean(axis=0)
    U = np.linalg.svd(X - mean, full_matrices=False)[2][:k].T
    return U * np.sign(U[np.abs(U).argmax(axis=0), np.arange(k)]), mean


def pca_project(X: ArrayLike, U: ArrayLike, mean: ArrayLike) -> np.ndarray:
    """z = Uᵀ(x − mean), for each row of X (m, n). Returns Z, (m, k)."""
    return (as_matrix(X) - as_vector(mean, "mean")) @ as_matrix(U, "U")


def pca_reconstruct(Z: ArrayLike, U: ArrayLike, mean: ArrayLike) -> np.ndarray:
    """x ≈ U z + mean, for each row of Z (m, k). Returns (m, n)."""
    return as_matrix(Z, "Z") @ as_matrix(U, "U").T + as_vector(mean, "mean")
