"""The shortcuts for a large catalogue: finding its best matches, and its main axes."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from tfml.recommend.retrieval.lecture import top_k

FIRST_SCAN = 2048
PASSES = 10


def largest_dots(
    V: np.ndarray,
    lift: np.ndarray,
    reach: np.ndarray,
    query: np.ndarray,
    k: int,
    banned: Callable[[np.ndarray], np.ndarray],
) -> np.ndarray:
    """``top_k(lift * (V @ query), k)``, exactly, among the rows that are not ``banned``.

    Its job is to serve lists from 100,000 items or more, and it only chooses which rows are scored.
    v · q ≤ ‖v‖ ‖q‖, and no row from r on has lift · ‖v‖ above ``reach[r]``, so the scan stops where
    the rest are too short to matter. With a long tail of little-watched items, that comes early.
    """
    rows, dots, scanned, length = np.zeros(0, int), V[:0, 0], 0, np.linalg.norm(query)
    while scanned < len(V) and (len(rows) < k or reach[scanned] * length > dots[-1]):
        part = slice(scanned, 2 * scanned + FIRST_SCAN)
        further = lift[part] * (V[part] @ query)
        better = np.flatnonzero(further > (dots[-1] if len(rows) == k else -np.inf))
        better = better[~banned(scanned + better)]
        rows, dots = np.append(rows, scanned + better), np.append(dots, further[better])
        best = top_k.unchecked(dots, k)
        rows, dots, scanned = rows[best], dots[best], part.stop
    return rows


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    """Unit columns at right angles that span the same space. It is several times faster than QR."""
    columns = columns.astype(float)
    squares, rotation = np.linalg.eigh(columns.T @ columns)
    lengths = np.sqrt(
        np.maximum(squares, 1e-13 * squares[-1] + 1e-60)
    )  # Any below that are rounding.
    return (columns @ (rotation / lengths)).astype(np.float32)


def main_axes(
    A: sparse.csr_array, k: int, rng: np.random.Generator, guess: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The k largest eigenvalues of AᵀA and their eigenvectors, by repeated multiplication.

    Its job is to fit a catalogue of 100,000 items. It is another algorithm than the full SVD.
    scikit-learn's ``randomized_svd`` also orthogonalises on the longer side, which doubles the fit.
    A ``guess``, whose columns nearly span the eigenvectors, leaves one pass to be made.
    """
    by_users = A.shape[0] <= A.shape[1]  # Orthogonalise on the shorter side.
    B = A if by_users else A.T
    basis = rng.standard_normal((B.shape[0], k), np.float32)
    if guess is not None:
        basis *= 1e-3  # Enough to fill any direction that the guess lacks.
        basis[:, : guess.shape[1]] += (A @ guess if by_users else guess)[:, :k]
    for _ in range(PASSES if guess is None else 1):
        basis = _orthonormal(B @ (B.T @ basis))
    image = B.T @ basis
    variances, rotation = np.linalg.eigh(image.T @ image)
    variances, rotation = np.maximum(variances[::-1], 1e-12), rotation[:, ::-1]
    return variances, image @ (rotation / np.sqrt(variances)) if by_users else basis @ rotation
