"""‖Xw - y‖², and the choice of a way to its minimum that keeps the digits."""

import inspect
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg
from scipy.linalg import lapack

from tfml._base.blocks import blocks
from tfml._base.rounding import constant_columns, rounding_noise
from tfml._base.threads import one_blas_thread
from tfml.regression.linear.residuals import residual_products

EPSILON = np.finfo(float).eps
# The normal equations lose as many digits as their condition number has. Past this, QR takes over.
WORST_CONDITION = 1e7
# A weight that rounding may have moved by more than this share of itself is corrected.
TOLERANCE = 1e-9

# Takes the downhill slope Xᵀ(y - Xw), and w, to the change in w that reaches the minimum.
Step = Callable[[np.ndarray, np.ndarray], np.ndarray]


class SquaredError:
    """The error of X (N, D) and y (N,). With ``center``, both count from their means.

    Centring is the same as fitting an intercept that no penalty touches. X may be float32: it is
    widened a block at a time. ``rounding`` is ``rounding_of`` the columns as the user gave them.
    """

    def __init__(self, X: np.ndarray, y: np.ndarray, center: bool, rounding: Any = 0.0) -> None:
        self.X, self.y, self.center, self.rounding = X, y, center, rounding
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
        if self.D > 50 or len(self._blocks) > 1 or (factor := self._factor(penalty)) is None:
            return self.solve(penalty)
        # With the longest columns first, the formula is accurate whatever their units.
        (X, y), order = self.centered, np.argsort(-self.products.diagonal()[:-1])
        w = inspect.unwrap(formula)(X[:, order], y, *lambda_)[order.argsort()]
        return self._refined_by(factor, w, penalty)

    def solve(self, penalty: float) -> np.ndarray:
        """The shortest w that minimises ‖Xw - y‖² + penalty ‖w‖², for the job of a large X.

        This restates the normal equations for the Cholesky factor that judges their accuracy, so
        XᵀX is formed and factorised only once. Where they are inaccurate, the SVD takes over.
        """
        if self.wide:
            factor = None if self.blurred(penalty) else _safe_factor(self._row_products, penalty)
            if factor:  # The same w is Xᵀ(XXᵀ + penalty I)⁻¹ y.
                return factor.solve(self.centered[1]) @ self.centered[0]
        elif factor := self._factor(penalty):
            return self._refined_by(factor, factor.solve(self.products[-1, :-1]), penalty)
        return self._by_svd(penalty)

    def intercept(self, w: np.ndarray) -> float:
        """b = mean(y) - w · mean(x), found from the residuals if those terms nearly cancel."""
        b = float(self.y_mean - w @ self.x_mean)
        if abs(self.y_mean) + np.abs(w) @ np.abs(self.x_mean) > 1e5 * abs(b):
            b += np.nan_to_num(residual_products(self.X, self.y, w, b)[-1]) / self.N
        return float(b)

    def refined(self, w: np.ndarray, step: Step, error: float, lengths: np.ndarray) -> np.ndarray:
        """w, corrected from exact residuals if an ``error`` in Xw of that size would show in it.

        ``lengths`` are the columns'. This is iterative refinement: a solver that gets a few digits
        of w right also gets a few digits of what is still missing.
        """
        if self.wide or error <= TOLERANCE * self._least_effect(w, lengths) or self.blurred(0):
            return w
        previous = np.inf
        for _ in range(10):
            sums = residual_products(self.X, self.y, w, self.intercept(w))
            change = step(sums[:-1] - sums[-1] * self.x_mean, w)
            size = np.abs(change * lengths).max()
            if not size < previous / 2:
                break
            w, previous = w + change, size
            if size <= TOLERANCE * self._least_effect(w, lengths):
                break
        return w

    def blurred(self, penalty: float) -> bool:
        """Whether some direction of X may hold only the rounding of float32 or float16 columns.

        A penalty that is far larger makes it harmless.
        """
        if np.max(self.rounding) < 100 * EPSILON:
            return False
        with np.errstate(over="ignore", invalid="ignore"):
            if self.wide:
                A = self._row_products.copy()
                lengths = np.linalg.norm(self.centered[0], axis=0)
                noise = np.sum(self._noise(lengths) ** 2) / self.D
            else:
                A = self.products[:-1, :-1].copy()
                noise = self._noise(np.sqrt(A.diagonal())) ** 2
            A[np.diag_indices_from(A)] += TOLERANCE * penalty - 4 * noise
        with one_blas_thread(when=len(A) < 2000):
            return bool(lapack.dpotrf(A, overwrite_a=True)[1])

    def _noise(self, lengths: np.ndarray) -> np.ndarray:
        """The most that rounding adds to each column. It goes by the size before centring."""
        sizes = np.hypot(lengths, np.sqrt(self.N) * self.x_mean)
        return rounding_noise(self.rounding, sizes) * np.sqrt(max(1, self.D / self.N))

    def _least_effect(self, w: np.ndarray, lengths: np.ndarray) -> float:
        """The least that any weight adds to Xw. Far below the residual, digits mean nothing."""
        b = self.y_mean - w @ self.x_mean
        effects = np.append((w * lengths)[lengths > 0], [np.sqrt(self.N) * b] * int(self.center))
        return max(np.abs(effects).min(initial=np.inf), self._misfit(w) / 1000)

    @np.errstate(over="ignore", invalid="ignore")
    def _misfit(self, w: np.ndarray) -> float:
        """Roughly ‖Xw - y‖, near the minimum."""
        squared = self.products[-1, -1] - w @ self.products[-1, :-1]
        return float(np.sqrt(np.fmax(squared - 1e-12 * self.products[-1, -1], 0)))

    def _refined_by(self, factor: "Factor", w: np.ndarray, penalty: float) -> np.ndarray:
        squares = self.products.diagonal()
        error = EPSILON * factor.condition * np.sqrt(squares[-1])
        return self.refined(
            w, lambda slope, w: factor.solve(slope - penalty * w), error, np.sqrt(squares[:-1])
        )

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
        worth_trying = self.N > self.D and not self._has_constant(0) and not self.blurred(0)
        factor = _safe_factor(self.products, 0) if worth_trying else None
        R = factor.R if factor else self._qr()
        rows = max(1, min(self.D, len(R) - 1))
        columns = R[:rows, :-1] if factor else self._without_rounding(R[:rows, :-1])
        return columns, R[:rows, -1], float((R[rows:, -1] ** 2).sum())

    def _without_rounding(self, R: np.ndarray) -> np.ndarray:
        """Columns that are constant, or add up, but for rounding are made to do so exactly."""
        if self.center:
            R = R * ~constant_columns(self.X, self.rounding)
        if not self.blurred(0):
            return R
        noise = self._noise(np.hypot.reduce(R, axis=0))
        noise[noise == 0] = 1
        _, s, Vt = linalg.svd(R / noise, full_matrices=False, check_finite=False)
        return R - (R / noise) @ Vt[s < 1].T @ Vt[s < 1] * noise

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

    def _factor(self, penalty: float) -> "Factor | None":
        doubtful = self._has_constant(penalty) or self.blurred(penalty)
        return None if doubtful else _safe_factor(self.products[:-1, :-1], penalty)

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
        if not kept.any():
            return np.zeros(self.D)
        s, root = s[kept], _shortest(Vt[kept].T, scale) / s[kept]  # root @ root.T inverts XᵀX.
        root[~R.any(axis=0)] = 0  # A constant column's weight is exactly 0.
        w, condition = root @ (z @ U[:, kept]), s[0] / s[-1]
        if self.wide:
            return w
        error = EPSILON * condition * (np.abs(z).max() + condition * self._misfit(w))
        lengths = np.abs(R).max(axis=0)
        return self.refined(
            w, lambda slope, w: root @ ((slope - penalty * w) @ root), error, lengths
        )

    @cached_property
    def svd(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """U, s and Vᵀ of the triangle's R. X has the same s and Vᵀ."""
        return np.linalg.svd(self.triangle[0], full_matrices=False)


class Factor(NamedTuple):
    """Cholesky's R of the matrix RᵀR, and that matrix's condition number in the best units."""

    R: np.ndarray
    condition: float

    def solve(self, b: np.ndarray) -> np.ndarray:
        return lapack.dpotrs(self.R, b)[0]


def _safe_factor(A: np.ndarray, penalty: float) -> Factor | None:
    """That of A + penalty I, or None if that is ill-conditioned, even in the best units."""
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
    if failed or (reciprocal := lapack.dpocon(factor, norm)[0]) * WORST_CONDITION < 1:
        return None
    return Factor(factor / scale, 1 / reciprocal)


def _shortest(V: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """The matrix that takes any u to the shortest w for which Vᵀ(scale · w) equals u."""
    if V.shape[0] == V.shape[1]:
        return V / scale[:, None]
    # Scales further apart than this would let a large column's rounding error do a small one's job.
    limited = np.maximum(scale / scale.max(), 1e-7)
    Q, R = linalg.qr(limited[:, None] * V, mode="economic", check_finite=False)
    return (limited / scale)[:, None] * linalg.solve_triangular(R, Q.T).T
