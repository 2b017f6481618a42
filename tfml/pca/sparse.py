"""PCA of a sparse X, such as word counts. X - mean would be dense, so it is never formed."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from tfml._base.blocks import blocks
from tfml._base.validation import as_matrix
from tfml.pca.checks import check_squares
from tfml.pca.faint_axes import RESOLUTION, Axes, Rounding, resolved
from tfml.pca.lecture import principal_axes


def as_sparse(X: Any, min_rows: int = 1) -> sparse.csr_array:
    """A finite float64 copy of X, in which no cell is listed twice."""
    if X.ndim != 2 or X.shape[0] < min_rows or not X.shape[1] or X.dtype.kind == "c":
        as_matrix(np.broadcast_to(np.zeros((), X.dtype), X.shape), min_rows=min_rows)  # Says why.
    X = sparse.csr_array(X).astype(float)
    X.sum_duplicates()
    if not np.isfinite(X.data).all():
        cells, first = X.tocoo(), np.isfinite(X.data).argmin()
        raise ValueError(
            f"Column {cells.col[first]} of X holds a missing value (NaN) or infinity at row "
            f"{cells.row[first]}. Drop those rows or fill them in."
        )
    return X


class Centred:
    """X̃ = X - mean, for products: X̃U = XU - meanᵀU.

    That difference cancels if a mean is large beside its deviation, as only a well-filled column's
    can be. So those columns are centred outright, which at most doubles their entries.
    """

    def __init__(self, X: sparse.csr_array, mean: np.ndarray) -> None:
        m, n = X.shape
        filled = 2 * np.bincount(X.indices, minlength=n) > m
        shift = sparse.csr_array(np.ones((m, 1))) @ sparse.csr_array([mean * filled])
        self.X, self.offset = X - shift, mean * ~filled
        self.transposed = self.X.T

    def times(self, U: np.ndarray) -> np.ndarray:
        Z = self.X @ U
        Z -= self.offset @ U
        return Z

    def transposed_times(self, V: np.ndarray) -> np.ndarray:
        return self.transposed @ V - np.multiply.outer(self.offset, V.sum(axis=0))


class SparseAxes:
    """The axes of X. As for dense data, a wide X goes through X̃X̃ᵀ / m in place of Σ."""

    @np.errstate(over="ignore", invalid="ignore")  # check_squares names the cause.
    def __init__(self, X: sparse.csr_array, share_of_rounding: float) -> None:
        self.m, self.n = X.shape
        self.size, self.wide = min(X.shape), self.m < self.n
        rough = Centred(X, X.sum(axis=0) / self.m)
        offset = (
            rough.X.sum(axis=0) / self.m
        )  # For a filled column, what rounding left of its mean.
        self.mean = X.sum(axis=0) / self.m - rough.offset + offset
        variances = rough.X.power(2).sum(axis=0) / self.m - offset**2
        check_squares(variances.sum(), lambda: rough.X.count_nonzero() > 0)
        self.rounding = Rounding(self.mean, variances, share_of_rounding)
        varies = self.rounding.varies
        self.centred = Centred(X @ sparse.diags_array(1.0 * varies), self.mean * varies)

    def leading(self, k: int, share: float | None) -> Axes:
        """The first k axes or, given a share of the variance, as many as keep it."""
        wanted = k if share is None else 16
        goal = np.inf if share is None else share * self.rounding.total
        V, variances = np.empty((self.size, 0)), np.empty(0)
        # Lanczos's iteration is for a few axes. Many take about as much room as the matrix does.
        while self.size > 200 + 10 * wanted:
            V, variances = self._iterated(wanted, V, variances)
            if share is None or variances.sum() >= goal or not variances[-1]:
                break
            # No further axis has more variance than the last, so at least this many are missing.
            missing = (goal - variances.sum()) / variances[-1]
            wanted += int(min(1.5 * missing + wanted / 4, self.size))
        else:
            _check_room(self.size, k if share is None else wanted, self.n)
            V, variances = principal_axes(self._matrix())
            k = min(k, int(variances.cumsum().searchsorted(goal)) + 1)
            V, variances = self._resolved((V, variances), k)
            V, variances = V[:, :k], variances[:k]
        return np.linalg.qr(self.centred.transposed_times(V))[0] if self.wide else V, variances

    def _resolved(self, axes: Axes, k: int) -> Axes:
        rounding = self.rounding.of_rows(self.m) if self.wide else self.rounding
        return resolved(axes, k, self._times_in_blocks, rounding)

    def _times(self, V: np.ndarray) -> np.ndarray:
        X = self.centred
        return (
            X.times(X.transposed_times(V)) if self.wide else X.transposed_times(X.times(V))
        ) / self.m

    def _times_in_blocks(self, V: np.ndarray) -> np.ndarray:
        some = blocks(V.shape[1], max(self.m, self.n))
        return np.hstack([self._times(V[:, columns]) for columns in some])

    def _matrix(self) -> np.ndarray:
        X, offset = self.centred.X, self.centred.offset
        if not self.wide:
            return (X.T @ X).toarray() / self.m - np.outer(offset, offset)
        overlaps = X @ offset - offset @ offset / 2
        return ((X @ X.T).toarray() - overlaps - overlaps[:, None]) / self.m

    def _iterated(self, k: int, V: np.ndarray, variances: np.ndarray) -> Axes:
        """The top k eigenvectors, by SciPy's Lanczos iteration. Those in V are known already.

        One run drowns faint axes and can miss one of several equal ones. So it runs again at right
        angles to those found, until nothing there has more variance than the last of them.
        """
        rng = np.random.default_rng(0)

        def remaining(v: np.ndarray) -> np.ndarray:
            product = self._times(v - V @ (V.T @ v))
            return product - V @ (V.T @ product)

        operator = LinearOperator((self.size, self.size), remaining, dtype=float)
        while (
            np.abs(remaining(start := rng.standard_normal(self.size))).max() > self.rounding.least
        ):
            last = variances[k - 1] * (1 + RESOLUTION) if len(variances) >= k else 0
            if (
                last and eigsh(operator, 1, v0=start, tol=1e-3)[0][0] <= last
            ):  # A rough look will do.
                break
            values, found = eigsh(operator, max(k - len(variances), 1), v0=start, tol=1e-10)
            if values[-1] <= max(last, self.rounding.least):
                break
            clear = values > RESOLUTION * values[-1]
            V = np.linalg.qr(np.hstack([V, found[:, clear]]))[0]
            variances = np.append(variances, values[clear])
            order = np.argsort(-variances, kind="stable")
            V, variances = V[:, order], variances[order]
        if (missing := k - len(variances)) > 0:  # Any other directions at right angles will do.
            V = np.linalg.qr(np.hstack([V, rng.standard_normal((self.size, missing))]))[0]
            variances = np.pad(variances, (0, missing))
        return V[:, :k], variances[:k]


def _check_room(size: int, k: int, n: int) -> None:
    import psutil  # Spared to everyone else's start-up.

    needed, room = 8 * 4 * (size**2 + min(k, size) * n), psutil.virtual_memory().available
    if needed > room:
        raise ValueError(
            f"So many axes of this sparse X would take {needed / 1e9:,.1f} GB, "
            f"and {room / 1e9:,.1f} GB are free. Set n_components to a small number, such as 100."
        )
