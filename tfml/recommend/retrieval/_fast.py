"""The shortcuts for a large catalogue: finding its best matches, and its main axes."""

import numpy as np
from scipy import sparse

from tfml.recommend.retrieval.lecture import top_k

FIRST_SCAN = 2048
PASSES = 5


def largest_dots(V: np.ndarray, query: np.ndarray, k: int) -> np.ndarray:
    """``top_k(V @ query, k)``, exactly. The rows of V must get shorter downwards.

    Its job is to serve lists from 100,000 items or more, and it only chooses which rows are scored.
    v · q ≤ ‖v‖ ‖q‖, so the scan stops at the first row too short to matter. In a catalogue with a
    long tail of little-watched items, that comes early.
    """
    scanned, length = min(max(FIRST_SCAN, k), len(V)), np.linalg.norm(query)
    rows, dots = np.arange(scanned), V[:scanned] @ query
    while True:
        best = top_k.unchecked(dots, k)
        rows, dots = rows[best], dots[best]
        if scanned == len(V) or np.linalg.norm(V[scanned]) * length <= dots[-1]:
            return rows
        further = V[scanned : 2 * scanned] @ query
        better = np.flatnonzero(further > dots[-1])
        rows, dots = np.append(rows, scanned + better), np.append(dots, further[better])
        scanned += len(further)


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    """Unit columns at right angles that span the same space. It is several times faster than QR."""
    columns = columns.astype(float)
    squares, rotation = np.linalg.eigh(columns.T @ columns)
    lengths = np.sqrt(np.maximum(squares, 1e-13 * squares[-1]))  # Any below that are rounding.
    return (columns @ (rotation / lengths)).astype(np.float32)


def main_axes(
    A: sparse.csr_array, k: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The k largest eigenvalues of AᵀA and their eigenvectors, by repeated multiplication.

    Its job is to fit a catalogue of 100,000 items. It is another algorithm than the full SVD.
    scikit-learn's ``randomized_svd`` also orthogonalises on the longer side, which doubles the fit.
    """
    by_users = A.shape[0] <= A.shape[1]  # Orthogonalise on the shorter side.
    B = A if by_users else A.T
    basis = rng.standard_normal((B.shape[0], k), np.float32)
    for _ in range(PASSES):
        basis = _orthonormal(B @ (B.T @ basis))
    image = B.T @ basis
    variances, rotation = np.linalg.eigh(image.T @ image)
    variances, rotation = np.maximum(variances[::-1], 1e-12), rotation[:, ::-1]
    return variances, image @ (rotation / np.sqrt(variances)) if by_users else basis @ rotation
