"""‖Xw - y‖², restated with few rows and in a form that the normal equations solve accurately."""

import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from scipy import linalg
from scipy.linalg import lapack

from tfml._base.blocks import blocks
from tfml._base.threads import one_blas_thread

EPSILON = np.finfo(float).eps
# The normal equations lose as many digits as their condition number has. Past this, QR takes over.
WORST_CONDITION = 1e7


class Problem(NamedTuple):
    """Minimise ‖Xu - y‖² + penalty ‖u‖². Then ``weights(u)`` solves the problem it stands for."""

    X: np.ndarray
    y: np.ndarray
    penalty: float
    weights: Callable[[np.ndarray], np.ndarray]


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

    def minimize(
        self, formula: Callable[..., np.ndarray], lambda_: float | None = None
    ) -> np.ndarray:
        """The weights that ``least_squares``, or ``ridge_fit`` with ``lambda_``, finds.

        The formula's body is given a small X with the same minimum. Where the normal
        equations are accurate, that X has the same ones. Elsewhere, QR and the SVD first turn its
        columns into perpendicular ones, and leave out those that are only rounding error.
        """
        penalty = self.N * (lambda_ or 0.0)
        with np.errstate(over="ignore", invalid="ignore"):  # _safe_factor refuses what overflowed.
            small = self._fewer_columns(penalty) if self.wide else self._fewer_rows(penalty)
        small = small or self._perpendicular_columns(penalty)
        same_penalty = [] if lambda_ is None else [small.penalty / max(len(small.X), 1)]
        return small.weights(inspect.unwrap(formula)(small.X, small.y, *same_penalty))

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

    def _fewer_rows(self, penalty: float) -> Problem | None:
        """Up to D rows with the same XᵀX and Xᵀy, or None if those have lost too many digits."""
        if self._has_constant(penalty) or _safe_factor(self.products[:-1, :-1], penalty) is None:
            return None
        R, z, order = self._pivoted_rows
        return Problem(R, z, penalty, lambda u: u[order.argsort()]) if len(R) else None

    @cached_property
    def _pivoted_rows(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Cholesky's factor of XᵀX, which may be singular, its targets and its columns' order."""
        lengths = np.sqrt(self.products.diagonal()[:-1])
        scale = np.where(lengths > 0, lengths, 1)
        evened = self.products[:-1] / scale[:, None]
        with _scipy_threads(evened):
            R, pivots, rank, _ = lapack.dpstrf((evened[:, :-1] / scale).T, tol=EPSILON)
        R, pivots = np.triu(R[:rank]), pivots - 1
        z = linalg.solve_triangular(R[:, :rank], evened[pivots[:rank], -1], trans="T")
        # With the longest columns first, solving is accurate whatever their units.
        order = np.argsort(-lengths)
        return R[:, pivots.argsort()[order]] * scale[order], z, order

    def _fewer_columns(self, penalty: float) -> Problem | None:
        """N columns with the same XXᵀ, for a wide X, or None if that has lost too many digits."""
        if (R := self._row_factor) is None:
            return None
        X, y = self.centered
        return Problem(R.T, y, penalty, lambda u: linalg.solve_triangular(R, u) @ X)

    @cached_property
    def _row_factor(self) -> np.ndarray | None:
        X, _ = self.centered
        products = X @ X.T
        # Centred rows sum to zero. Filling that empty direction changes no answer.
        products += self.center * np.trace(products) / self.N**2
        return _safe_factor(products, 0, any_units=False)  # The formula mixes the rows.

    def _perpendicular_columns(self, penalty: float) -> Problem:
        R, z, _ = self.triangle
        if penalty and self.wide:
            U, s, Vt = self.svd
            return Problem(np.diag(s), z @ U, penalty, lambda u: u @ Vt)
        if penalty:  # The penalty is the error on D further rows, whose targets are 0.
            R, z = np.vstack([R, np.sqrt(penalty) * np.eye(self.D)]), np.pad(z, (0, self.D))
        # Each column is measured against its size before centring, as its rounding errors are.
        scale = np.maximum(np.abs(R).max(axis=0), np.sqrt(self.N) * np.abs(self.x_mean))
        scale[scale == 0] = scale.max() or 1
        U, s, Vt = linalg.svd(R / scale, full_matrices=False, check_finite=False)
        kept = s > EPSILON * (4 * self.D + np.sqrt(self.N))
        return Problem(np.diag(s[kept]), z @ U[:, kept], 0.0, partial(_shortest, Vt[kept].T, scale))

    @cached_property
    def svd(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """U, s and Vᵀ of the triangle's R. X has the same s and Vᵀ."""
        return np.linalg.svd(self.triangle[0], full_matrices=False)


def _scipy_threads(A: np.ndarray) -> AbstractContextManager[None]:
    """For the job of many fits in a row, in which SciPy's idle threads would fight NumPy's."""
    return one_blas_thread(when=50 < len(A) < 2000)


def _safe_factor(A: np.ndarray, penalty: float, any_units: bool = True) -> np.ndarray | None:
    """R with RᵀR = A + penalty I, or None if that is ill-conditioned, even in the best units."""
    diagonal = A.diagonal() + penalty
    if not 1e-280 < diagonal.min() <= diagonal.max() < 1e280:
        return None
    scale = diagonal**-0.5 if any_units else np.full(len(A), diagonal.max() ** -0.5)
    evened = A * scale * scale[:, None]
    evened.flat[:: len(A) + 1] = diagonal * scale**2
    norm = lapack.dlange("1", evened.T)
    with _scipy_threads(A):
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
