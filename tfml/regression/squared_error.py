"""‖Xw - y‖², reduced to small matrices that every linear model here works on."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import linalg
from scipy.linalg import blas, lapack

EPSILON = np.finfo(float).eps
# The normal equations lose as many digits as their condition number has. Past this, QR takes over.
WORST_CONDITION = 1e7


class SquaredError:
    """The error of X (N, D) and y (N,). With ``center``, both count from their means.

    Centring is the same as fitting an intercept that no penalty touches.
    """

    def __init__(self, X: np.ndarray, y: np.ndarray, center: bool) -> None:
        self.X, self.y, self.center = X, y, center
        self.N, self.D = X.shape
        self.x_mean = np.einsum("nd->d", X) / self.N if center else np.zeros(self.D)
        self.y_mean = float(y.mean()) if center else 0.0
        self.wide = self.D > self.N

    def intercept(self, w: np.ndarray) -> np.ndarray:
        return self.y_mean - w @ self.x_mean

    @cached_property
    def centered(self) -> tuple[np.ndarray, np.ndarray]:
        """X and y whole, for wide data, where a (D, D) matrix would be the larger."""
        return self.X - self.x_mean, self.y - self.y_mean

    @cached_property
    def products(self) -> np.ndarray:
        """[X y]ᵀ[X y], whose blocks are XᵀX, Xᵀy and yᵀy."""
        upper = np.zeros((self.D + 1, self.D + 1), order="F")
        for X, y in self._blocks():
            upper[:-1, :-1] += (
                blas.dsyrk(1.0, X.T) if X.flags.c_contiguous else blas.dsyrk(1.0, X, trans=1)
            )
            upper[:-1, -1] += np.einsum("nd,n->d", X, y)
            upper[-1, -1] += np.einsum("n,n->", y, y)
        return upper + np.triu(upper, 1).T

    @cached_property
    def triangle(self) -> tuple[np.ndarray, np.ndarray, float]:
        """R, z and a remainder such that ‖Xw - y‖² = ‖Rw - z‖² + remainder, by QR."""
        # A leading column of ones takes out what rounding left of the means.
        ones = int(self.center)
        R = np.empty((0, ones + self.D + 1))
        for X, y in self._blocks():
            stacked = np.empty((len(R) + len(X), R.shape[1]), order="F")
            stacked[: len(R)] = R
            new = stacked[len(R) :]
            new[:, :ones], new[:, ones:-1], new[:, -1] = 1, X, y
            factored = lapack.dgeqrt(min(32, *stacked.shape), stacked, overwrite_a=True)[0]
            R = np.triu(factored[: R.shape[1]])
        R = np.vstack([R[ones:, ones:], np.zeros(self.D + 1)])  # One centred row leaves no rows.
        rows = max(1, min(self.D, len(R) - 1))
        return R[:rows, :-1], R[:rows, -1], float((R[rows:, -1] ** 2).sum())

    def _blocks(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The centred data, a few rows at a time: they stay in the cache, and X is never copied."""
        rows = max(4 * self.D, 2**16 // self.D)
        for start in range(0, self.N, rows):
            block = slice(start, start + rows)
            yield self.X[block] - self.x_mean, self.y[block] - self.y_mean

    def minimize(self, penalty: float) -> np.ndarray:
        """The w that minimises ‖Xw - y‖² + penalty ‖w‖². Of several, the shortest."""
        with np.errstate(over="ignore", invalid="ignore"):
            w = self._by_normal_equations(penalty)
        return self._by_factorization(penalty) if w is None else w

    @cached_property
    def _row_products(self) -> np.ndarray:
        X, _ = self.centered
        products = X @ X.T
        # Centred rows sum to zero. Filling that empty direction changes no answer.
        return products + self.center * np.trace(products) / self.N**2

    def _by_normal_equations(self, penalty: float) -> np.ndarray | None:
        """(XᵀX + penalty I) w = Xᵀy, or None if that would be inaccurate."""
        if self.wide:
            X, y = self.centered
            dual = _solve_if_safe(self._row_products, penalty, y)
            return None if dual is None else dual @ X
        XtX, Xty = self.products[:-1, :-1], self.products[:-1, -1]
        # Centring leaves only rounding error of a constant column, and that can look like data.
        if (XtX.diagonal() + penalty < 1e-20 * self.N * self.x_mean**2).any():
            return None
        return _solve_if_safe(XtX, penalty, Xty)

    def _by_factorization(self, penalty: float) -> np.ndarray:
        R, z, _ = self.triangle
        if penalty and self.wide:
            U, s, Vt = self._svd
            return (s / (s**2 + penalty) * (z @ U)) @ Vt
        if penalty:  # The penalty is the error on D further rows, whose targets are 0.
            R, z = np.vstack([R, np.sqrt(penalty) * np.eye(self.D)]), np.pad(z, (0, self.D))
        # Each column is measured against its size before centring, as its rounding errors are.
        scale = np.maximum(np.abs(R).max(axis=0), np.sqrt(self.N) * np.abs(self.x_mean))
        scale[scale == 0] = scale.max() or 1
        U, s, Vt = linalg.svd(R / scale, full_matrices=False, check_finite=False)
        kept = s > EPSILON * (4 * self.D + np.sqrt(self.N))
        coordinates, V = (z @ U[:, kept]) / s[kept], Vt[kept].T
        if kept.sum() in (0, self.D):
            return V @ coordinates / scale
        return _shortest(V, coordinates, scale)

    @cached_property
    def _svd(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return linalg.svd(self.triangle[0], full_matrices=False, check_finite=False)


def _solve_if_safe(A: np.ndarray, penalty: float, b: np.ndarray) -> np.ndarray | None:
    """(A + penalty I)⁻¹ b, or None if the system is ill-conditioned even with its scales evened."""
    diagonal = A.diagonal() + penalty
    if not 1e-280 < diagonal.min() <= diagonal.max() < 1e280:
        return None
    scale = diagonal**-0.5
    evened = A * scale * scale[:, None]
    evened.flat[:: len(A) + 1] = 1
    norm = lapack.dlange("1", evened.T)
    factor, failed = lapack.dpotrf(evened.T, overwrite_a=True, clean=False)
    if failed or lapack.dpocon(factor, norm)[0] * WORST_CONDITION < 1:
        return None
    return scale * lapack.dpotrs(factor, scale * b)[0]


def _shortest(V: np.ndarray, coordinates: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """The shortest w for which Vᵀ(scale · w) equals ``coordinates``."""
    # Scales further apart than this would let a large column's rounding error do a small one's job.
    limited = np.maximum(scale / scale.max(), 1e-7)
    Q, R = linalg.qr(limited[:, None] * V, mode="economic", check_finite=False)
    return limited / scale * (Q @ linalg.solve_triangular(R, coordinates, trans="T"))
