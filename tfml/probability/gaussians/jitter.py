"""Jitter: the trace of extra variance that lets a singular covariance be factorised."""

import numpy as np
from scipy.linalg import lapack

JITTERS = (0.0, 1e-13, 1e-11, 1e-9, 1e-7)  # Shares of each variance, tried in turn.


def with_jitter(B: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """B with the least jitter that gives it a Cholesky factor, and that lower-triangular factor."""
    variances = np.diag(B)
    scale = np.where(variances > 0, variances, variances.max() or 1.0)
    for jitter in JITTERS:
        padded = B + np.diag(jitter * scale) if jitter else B
        L, failed = lapack.dpotrf(padded, lower=True)
        # A pivot that is all rounding error is as bad as a negative one.
        if not failed and (L.diagonal() ** 2 > 1e-14 * scale).all():
            return padded, L
    raise ValueError("The covariance of the observed values is not positive semi-definite.")
