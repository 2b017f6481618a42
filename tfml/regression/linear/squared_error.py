"""‖Xw - y‖², and the choice of a way to its minimum that keeps the digits."""

import inspect
from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import linalg
from scipy.linalg import lapack

from tfml._base.blocks import blocks
from tfml._base.threads import one_blas_thread

EPSILON = np.finfo(float).eps
# The normal equations lose as many digits as their condition number has. Past this, QR takes over.
WORST_CONDITION = 1e7


class SquaredError:
    """The error of X (N, D) and y (N,). With ``center``, both count from their means.

    Centring is the same as fitting an intercept that no penalty touches. X may be float32: it is
    widened a block at a time.
    """

    def __init__(self, X: np.ndarray, y: np.ndarray, center: bool) -> None:
        self.X, self.y, self.center = X, y, center
        self.N, self.D = X.shape
        self.x_mean = np.einsum("nd->d", X, dtype=float) / self.N if center else np.zeros(self.D)
        self.y_mean = float(y.mean()) if center else 0.0
        self.wide = self.D > self.N
        self._blocks = list(blocks(self.N, self.D, at_least=max(1024, 4 * self.D)))

    def minimize(self, formula: Callable[..., np.ndarray], *lambda_: float) -> np.ndarray:
        """The weights of ``least_squares``, or of ``ridge_fit`` with its ``lambda_``.

        The formula's body runs on a small X whose normal equations are accurate. Any other X is
        left to ``solve``.
        """
        penalty = self.N * sum(lambda_)
        if self.D > 50 or len(self._blocks) > 1 or self._factor(penalty) is None:
            return self.solve(penalty)
        # With the longest columns first, the formula is accurate whatever their units.
        (X, y), order = self.centered, np.argsort(-self.products.diagonal()[:-1])
        return inspect.unwrap(formula)(X[:, order], y, *lambda_)[order.argsort()]

    def solve(self, penalty: float) -> np.ndarray:
        """The shortest w that minimises ‖Xw - y‖² + penalty ‖w‖², for the job of a large X.

        This restates the normal equations for the Cholesky factor that judges their accuracy, so
        XᵀX is formed and factorised only once. Where they are inaccurate, the SVD takes over.
        """
        if self.wide and (R := _safe_factor(self._row_products, penalty)) is not None:
            X, y = self.centered
            return lapack.dpotrs(R, y)[0] @ X  # The same w is Xᵀ(XXᵀ + penalty I)⁻¹ y.
        if not self.wide and (R := self._factor(penalty)) is not None:
            return lapack.dpotrs(R, self.products[-1, :-1])[0]
        return self._by_svd(penalty)

    @cached_property
    def centered(self) -> tuple[np.ndarray, np.ndarray]:
        """X and y whole, for when a (D, D) matrix would cost more."""
        return np.subtract(self.X, self.x_mean, order="C"), self.y - self.y_mean

    @cached_property
    @np.errstate(over="ignore", invalid="ignore")
    def products(self) -> np.ndarray:
        """[X y]ᵀ[X y], whose blocks are XᵀX, Xᵀy and yᵀy."""
        products = np.zeros((self.D + 1, self.D + 1))
        for X, y in map(self._centered_rows, self._blocks):
            products[:-1, :-1] += X.T @ X
            products[-1] += np.append(y @ X, y @ y)
        products[:, -1] = products[-1]
        return products

    @cached_property
    def triangle(self) -> tuple[np.ndarray, np.ndarray, float]:
        """R, z and a remainder such that ‖Xw - y‖² = ‖Rw - z‖² + remainder."""
        worth_trying = self.N > self.D and not self._has_constant(0)
        R = _safe_factor(self.products, 0) if worth_trying else None
        R = self._qr() if R is None else R
        rows = max(1, min(self.D, len(R) - 1))
        return R[:rows, :-1], R[:rows, -1], float((R[rows:, -1] ** 2).sum())

    def _qr(self) -> np.ndarray:
        """The R of [X y] = QR, and a row of zeros, so that a single centred example leaves one."""
        # A leading column of ones takes out what rounding left of the means.
        ones = int(self.center)
        R = np.empty((0, ones + self.D + 1))
        for X, y in map(self._centered_rows, self._blocks):
            stacked = np.empty((len(R) + len(X), R.shape[1]), order="F")
            stacked[: len(R)] = R
            new = stacked[len(R) :]
            new[:, :ones], new[:, ones:-1], new[:, -1] = 1, X, y
            factored = lapack.dgeqrt(min(32, *stacked.shape), stacked, overwrite_a=True)[0]
            R = np.triu(factored[: R.shape[1]])
        return np.vstack([R[ones:, ones:], np.zeros(self.D + 1)])

    def _centered_rows(self, rows: slice) -> tuple[np.ndarray, np.ndarray]:
        X = self.X[rows]
        X = X - self.x_mean if self.center else X.astype(float, copy=False)
        return X, self.y[rows] - self.y_mean

    def _has_constant(self, penalty: float) -> bool:
        """Centring leaves only rounding error of a constant column, which can look like data."""
        spreads = np.sqrt((self.products.diagonal()[:-1] + penalty) / self.N)
        return bool((spreads < 1e-10 * np.abs(self.x_mean)).any())

    def _factor(self, penalty: float) -> np.ndarray | None:
        XtX = self.products[:-1, :-1]
        return None if self._has_constant(penalty) else _safe_factor(XtX, penalty)

    @cached_property
    @np.errstate(over="ignore", invalid="ignore")
    def _row_products(self) -> np.ndarray:
        X, _ = self.centered
        products = X @ X.T
        # Centred rows sum to zero. Filling that empty direction changes no answer.
        return products + self.center * np.trace(products) / self.N**2

    def _by_svd(self, penalty: float) -> np.ndarray:
        R, z, _ = self.triangle
        if penalty and self.wide:
            U, s, Vt = self.svd
            return (s / (s**2 + penalty) * (z @ U)) @ Vt
        if penalty:  # The penalty is the error on D further rows, whose targets are 0.
            R, z = np.vstack([R, np.sqrt(penalty) * np.eye(self.D)]), np.pad(z, (0, self.D))
        # Each column is measured against its size before centring, as its rounding errors are.
        scale = np.maximum(np.abs(R).max(axis=0), np.sqrt(self.N) * np.abs(self.x_mean))
        scale[scale == 0] = scale.max() or 1
        U, s, Vt = linalg.svd(R / scale, full_matrices=False, check_finite=False)
        kept = s > EPSILON * (4 * self.D + np.sqrt(self.N))
        return _shortest(Vt[kept].T, scale, z @ U[:, kept] / s[kept])

    @cached_property
    def svd(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """U, s and Vᵀ of the triangle's R. X has the same s and Vᵀ."""
        return np.linalg.svd(self.triangle[0], full_matrices=False)


def _safe_factor(A: np.ndarray, penalty: float) -> np.ndarray | None:
    """R with RᵀR = A + penalty I, or None if that is ill-conditioned, even in the best units."""
    diagonal = A.diagonal() + penalty
    if not 1e-280 < diagonal.min() <= diagonal.max() < 1e280:
        return None
    scale = diagonal**-0.5
    evened = A * scale * scale[:, None]
    evened.flat[:: len(A) + 1] = 1
    norm = lapack.dlange("1", evened.T)
    # In the job of many fits in a row, SciPy's idle threads would fight NumPy's.
    with one_blas_thread(when=50 < len(A) < 2000):
        factor, failed = lapack.dpotrf(evened.T, overwrite_a=True)
    if failed or lapack.dpocon(factor, norm)[0] * WORST_CONDITION < 1:
        return None
    return factor / scale


def _shortest(V: np.ndarray, scale: np.ndarray, u: np.ndarray) -> np.ndarray:
    """The shortest w for which Vᵀ(scale · w) equals u."""
    if len(u) in (0, len(V)):
        return V @ u / scale
    # Scales further apart than this would let a large column's rounding error do a small one's job.
    limited = np.maximum(scale / scale.max(), 1e-7)
    Q, R = linalg.qr(limited[:, None] * V, mode="economic", check_finite=False)
    return limited / scale * (Q @ linalg.solve_triangular(R, u, trans="T"))
