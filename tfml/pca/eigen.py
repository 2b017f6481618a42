"""The largest eigenvalues of a symmetric matrix with none below zero, and their eigenvectors."""

import numpy as np

RESOLUTION = 1e-9  # An eigenvalue this far below the largest has lost most of its digits.
_TOLERANCE = 1e-7  # Of ‖Sv − λv‖ / λ. The error of λ is about its square.
_SPARE = 6  # Vectors beyond the k that are wanted. They hasten convergence.


def eigenpairs(S: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The k largest eigenvalues of S, in falling order, and their eigenvectors as columns."""
    values, vectors = np.linalg.eigh(S)
    values, vectors = values[::-1], vectors[:, ::-1]
    faint = int((values >= RESOLUTION * values[0]).sum())
    if 0 < faint < k:
        # Features in very different units: look again, with the strong directions taken out.
        rest = vectors[:, faint:]
        values[faint:], turn = eigenpairs(rest.T @ S @ rest, len(S) - faint)
        vectors[:, faint:] = rest @ turn
    return values[:k], vectors[:, :k]


def worth_forming(size: int, k: int) -> bool:
    """Whether S = AAᵀ costs less than the thin products with A that would find k eigenvectors."""
    return size < 700 + 20 * (k + _SPARE)


def leading_eigenpairs(
    A: np.ndarray, k: int, *, formed: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """``eigenpairs(S, k)`` for S = AAᵀ, or for A itself if S is ``formed`` already.

    Where k is small, this is block Lanczos iteration: the answer is sought among Q, SQ, S²Q, …,
    for a few random vectors Q. If it does not turn up soon enough, ``eigenpairs`` takes over.
    """
    size, width = len(A), k + _SPARE
    S = A if formed else A @ A.T if worth_forming(size, k) else None
    if S is not None and size < 16 * width + 300:
        return eigenpairs(S, k)
    next_look = 0
    fresh = np.random.default_rng(0).standard_normal((width, size))
    basis = images = np.empty((0, size))  # Rows: orthonormal vectors q, and each one's Sq.
    while len(basis) < size // 2:
        for _ in range(2):  # Once leaves rounding errors that later steps would magnify.
            fresh = np.linalg.qr((fresh - fresh @ basis.T @ basis).T)[0].T
        if S is None and len(basis) > size // 12:
            S = A @ A.T  # Progress is slow, and S makes every further step cheap.
        basis = np.vstack([basis, fresh])
        fresh = fresh @ A @ A.T if S is None else fresh @ S
        images = np.vstack([images, fresh])
        if len(basis) < next_look:
            continue
        next_look = len(basis) * 5 // 4  # Each look costs more than the last.
        values, mix = eigenpairs(basis @ images.T, k)
        if values[-1] <= RESOLUTION * values[0]:
            break
        vectors = mix.T @ basis
        residuals = mix.T @ images / values[:, None] - vectors
        if np.linalg.norm(residuals, axis=1).max() < _TOLERANCE:
            return values, vectors.T
    return eigenpairs(A @ A.T if S is None else S, k)
