"""PCA for people with data."""

from functools import partial
from typing import Any, Self

import numpy as np
from scipy.sparse import issparse
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from tfml._base.chunked_estimator import ChunkedEstimator, as_chunks
from tfml._base.frames import as_pandas
from tfml._base.lazy import is_lazy
from tfml._base.rounding import rounding_of
from tfml._base.validation import as_matrix, check_option
from tfml.pca.checks import check_axis_count, oriented
from tfml.pca.dense import Found, dense_axes
from tfml.pca.faint_axes import without_rounding
from tfml.pca.lecture import pca_project, pca_reconstruct
from tfml.pca.sparse import Centred, SparseAxes, as_sparse


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ChunkedEstimator):
    """Describe each example by its position along the few axes that keep most variance.

    Parameters
    ----------
    n_components : int, float or None
        A number of axes, a share of the variance to keep (such as 0.95), or None for all.
    whiten : bool
        Whether to divide each z by its deviation, so that every axis has a variance of 1. An axis
        with no variance then gives 0.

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

    def __init__(self, n_components: int | float | None = None, *, whiten: bool = False) -> None:
        self.n_components = n_components
        self.whiten = whiten

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the axes: the eigenvectors of the covariance.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row. It may be sparse, memory-mapped, or a Dask array or frame.
        y : None
            It is ignored, and is there for scikit-learn's pipelines.

        Returns
        -------
        self : the fitted model
        """
        check_option("whiten", self.whiten, [True, False])
        values = self._examples(X)
        k, share = self._request(values)
        mean, U, variances, total_variance = _find_axes(values, k, share, rounding_of(X))
        ratios = variances / (total_variance or 1.0)
        if share is not None:
            k = int(ratios.cumsum().searchsorted(min(share, ratios.sum()) * (1 - 1e-12))) + 1
        self.mean_, self.components_ = mean, oriented((U[:, :k], mean))[0].T.copy()
        self.explained_variance_, self.explained_variance_ratio_ = variances[:k], ratios[:k]
        self.n_components_ = k
        self._note_columns(X, values.shape[1])
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Project: z = Uᵀ(x - mean), for each row x.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            Examples with the features of training. They may be sparse.

        Returns
        -------
        Z : array of shape (m, k)
            Each example's place along each axis. For a Dask array it is not computed yet.
        """
        self._check_fitted()
        deviations = self._deviations()
        U = self.components_.T / np.where(deviations > 0, deviations, np.inf)
        if issparse(X):
            X = as_sparse(X)
            self._check_width(X.shape[1])
            return Centred(X, self.mean_).times(U)
        data = self._new_chunks(X)
        work = partial(pca_project.unchecked, U=U, mean=self.mean_)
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
        Z = Z.toarray() if issparse(Z) else as_pandas(Z)  # It is no larger than the result.
        if hasattr(Z, "columns") and set(Z.columns) == set(names := self.get_feature_names_out()):
            Z = Z[list(names)]
        work = partial(pca_reconstruct, U=self.components_.T * self._deviations(), mean=self.mean_)
        return as_chunks(Z, "Z").map(work, self.n_features_in_) if _is_stored(Z) else work(Z)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _deviations(self) -> np.ndarray:
        """The length of one unit of z, along each axis."""
        return np.sqrt(self.explained_variance_) if self.whiten else np.ones(self.n_components_)

    @property
    def _n_features_out(self) -> int:
        return self.n_components_

    def _examples(self, X: Any) -> Any:
        if issparse(X):
            return as_sparse(X, min_rows=2)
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

    def _request(self, X: Any) -> tuple[int, float | None]:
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


def _find_axes(
    X: Any, k: int, share: float | None, rounding_share: Any
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """The mean, enough axes, the variance along each, and the variance of all of X."""
    if issparse(X):
        data = SparseAxes(X, rounding_share)
        found = Found(data.mean, *data.leading(k, share), data.rounding)
    else:
        found = dense_axes(X, k, share, rounding_share)
    U, variances = without_rounding((found.U, found.variances), found.rounding)
    # The rounding of large columns can outweigh an axis among small ones, which was passed over.
    passed_over = not variances.all() and found.variances[-1] > found.rounding.least
    if passed_over and not issparse(X) and len(variances) < min(X.shape):
        return _find_axes(X, min(X.shape), share, rounding_share)
    return found.mean, U, variances, found.rounding.total


def _is_stored(X: Any) -> bool:
    return is_lazy(X) or isinstance(X, np.memmap)
