"""PCA for people with data."""

from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from tfml._base.chunked_estimator import ChunkedEstimator, as_chunks
from tfml._base.chunks import Chunks
from tfml._base.lazy import is_lazy
from tfml._base.moments import merged, moments
from tfml._base.validation import as_matrix
from tfml.pca._fast import few_are_wanted, leading_axes
from tfml.pca.checks import check_axis_count, check_squares
from tfml.pca.lecture import (
    pca_fit,
    pca_project,
    pca_reconstruct,
    principal_axes,
    wide_principal_axes,
)

_SMALL = 2**18  # Up to this many numbers, the copies of X that pca_fit makes cost next to nothing.


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ChunkedEstimator):
    """Describe each example by its position along the few axes that keep most variance.

    Parameters
    ----------
    n_components : int, float or None
        A number of axes, a share of the variance to keep (such as 0.95), or None for all.

    Attributes
    ----------
    components_ : array of shape (k, n)
        The axes as rows: the notes' Uᵀ. The largest entry of each is positive.
    explained_variance_, explained_variance_ratio_ : arrays of shape (k,)
        The variance along each axis, and its share of the total. As in the notes, it divides by m.
    mean_ : array of shape (n,)
        The mean example.
    n_components_ : int
        k, the number of axes that were kept.

    Examples
    --------
    These points lie on a line, 5 apart, so one number describes each.

    >>> PCA(1).fit_transform([[7, 6], [10, 10], [13, 14]])
    array([[-5.],
           [ 0.],
           [ 5.]])
    """

    def __init__(self, n_components: int | float | None = None) -> None:
        self.n_components = n_components

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the axes: the eigenvectors of the covariance.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row. It may be memory-mapped, or a Dask array or frame.
        y : None
            It is ignored, and is there for scikit-learn's pipelines.

        Returns
        -------
        self : the fitted model
        """
        values = self._examples(X)
        k, share = self._request(values)
        mean, U, variances, total_variance = _find_axes(values, k)
        ratios = variances / (total_variance or 1.0)
        if share is not None:
            k = int(ratios.cumsum().searchsorted(share * ratios.sum() * (1 - 1e-12))) + 1
        self.mean_, self.components_ = mean, U[:, :k].T.copy()
        self.explained_variance_, self.explained_variance_ratio_ = variances[:k], ratios[:k]
        self.n_components_ = k
        self._note_columns(X, values.shape[1])
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Project: z = Uᵀ(x - mean), for each row x.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            Examples with the features of training.

        Returns
        -------
        Z : array of shape (m, k)
            Each example's place along each axis. For a Dask array it is not computed yet.
        """
        data = self._new_chunks(X)
        work = partial(pca_project.unchecked, U=self.components_.T, mean=self.mean_)
        return data.map(work, self.n_components_)

    def inverse_transform(self, Z: Any) -> np.ndarray:
        """Reconstruct: x ≈ Uz + mean, for each row z.

        Parameters
        ----------
        Z : array or frame of shape (m, k)
            Places along the axes, as ``transform`` gives them.

        Returns
        -------
        X : array of shape (m, n)
            The approximate examples.
        """
        self._check_fitted()
        if hasattr(Z, "columns") and set(Z.columns) == set(names := self.get_feature_names_out()):
            Z = Z[list(names)]
        work = partial(pca_reconstruct, U=self.components_.T, mean=self.mean_)
        return as_chunks(Z, "Z").map(work, self.n_features_in_) if _is_stored(Z) else work(Z)

    @property
    def _n_features_out(self) -> int:
        return self.n_components_

    def _examples(self, X: Any) -> np.ndarray | Chunks:
        if _is_stored(X):
            data = self._training_chunks(X, min_rows=2)
            m, n = data.shape
            # Merging holds a few (n, n) covariances, and on wider data those would outweigh X.
            if data.too_large and m >= 4 * n:
                return data
            X = data.whole() if is_lazy(X) else X
        if type(X) is np.ndarray and X.dtype == float and X.ndim == 2 and min(X.shape) > 1:
            return X  # It is spared a pass in search of NaN, which check_squares would find.
        return as_matrix(X, keep_float32=True, min_rows=2)

    def _request(self, X: np.ndarray | Chunks) -> tuple[int, float | None]:
        """How many axes to compute, and the share of the variance to keep, if one was given."""
        asked = self.n_components
        if asked is None:
            return min(X.shape), None
        if not isinstance(asked, float | np.floating):
            return check_axis_count(X, asked, "n_components"), None
        if not 0 < asked <= 1:
            raise ValueError(
                "n_components must be a whole number of axes, or a share of the variance above 0 "
                f"and at most 1; got {asked!r}."
            )
        return min(X.shape), float(asked)


@np.errstate(over="ignore", invalid="ignore")  # check_squares names the cause.
def _find_axes(X: np.ndarray | Chunks, k: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """The mean, k or more axes, the variance along each, and the variance of all of X."""
    m, n = X.shape
    small = n <= m and m * n <= _SMALL
    if not isinstance(X, Chunks) and (small or m < n or few_are_wanted(m, n, k)):
        # Measuring from the first row makes a constant column exactly 0.
        centred = np.subtract(X, X[0], dtype=float)
        offset = centred.mean(axis=0)
        centred -= offset
        check_squares(total := np.einsum("ij,ij->", centred, centred), X)
        if small:
            U, mean = pca_fit(centred, k)
            variances = pca_project.unchecked(centred, U, mean).var(axis=0)
            # Rounding must not put equal variances out of order.
            return X[0] + offset, U, np.minimum.accumulate(variances), total / m
        found = leading_axes(centred, k) if few_are_wanted(m, n, k) else None
        if found or m < n:
            return X[0] + offset, *(found or wide_principal_axes(centred, k)), total / m
    # pca_fit's two steps, with the covariance summed over pieces of X to spare a centred copy.
    summarise = partial(moments, full=True)
    summary = X.reduce(summarise, merged) if isinstance(X, Chunks) else summarise(X)
    check_squares(total := np.trace(summary.squares), X)
    return summary.mean, *principal_axes(summary.squares / m), total / m


def _is_stored(X: Any) -> bool:
    return is_lazy(X) or isinstance(X, np.memmap)
