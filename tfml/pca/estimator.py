"""PCA for people with data."""

from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from tfml._base.chunked_estimator import ChunkedEstimator, as_chunks
from tfml._base.chunks import Chunks
from tfml._base.lazy import is_lazy
from tfml.pca.axes import check_axis_count, principal_axes, training_examples
from tfml.pca.projection import pca_reconstruct, project


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ChunkedEstimator):
    """Describe each example by its position along the few axes that keep most variance.

    Parameters
    ----------
    n_components : a number of axes; a share of the variance to keep, such as 0.95; or None for all.

    Attributes
    ----------
    components_ : the axes as rows, (k, n): the notes' Uᵀ. The largest entry of each is positive.
    explained_variance_ : the variance along each axis, (k,). As in the notes, it divides by m.
    explained_variance_ratio_ : the same, as shares of the total.
    mean_ : the mean example, (n,).
    n_components_ : k.
    """

    def __init__(self, n_components: int | float | None = None) -> None:
        self.n_components = n_components

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the axes of X (m, n). ``y`` is ignored."""
        values = self._examples(X)
        k, share = self._request(values)
        axes = principal_axes(values, k)
        ratios = axes.variances / (axes.total_variance or 1.0)
        if share is not None:
            k = int(ratios.cumsum().searchsorted(share * ratios.sum() * (1 - 1e-12))) + 1
        self.mean_, self.components_ = axes.mean, axes.U[:, :k].T.copy()
        self.explained_variance_, self.explained_variance_ratio_ = axes.variances[:k], ratios[:k]
        self.n_components_ = k
        self._note_columns(X, values.shape[1])
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Project: z = Uᵀ(x − mean) for each row. Returns (m, k), lazily for a Dask array."""
        data = self._new_chunks(X)
        work = partial(project, U=self.components_.T, mean=self.mean_)
        return data.map(work, self.n_components_)

    def inverse_transform(self, Z: Any) -> np.ndarray:
        """Reconstruct: x ≈ U z + mean for each row of Z (m, k). Returns (m, n)."""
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
        return training_examples(X)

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


def _is_stored(X: Any) -> bool:
    return is_lazy(X) or isinstance(X, np.memmap)
