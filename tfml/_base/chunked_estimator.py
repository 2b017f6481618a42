"""The base of the estimators that work on data larger than memory."""

from typing import Any

from tfml._base.chunks import Chunks, Reader
from tfml._base.estimator import Estimator
from tfml._base.lazy import is_lazy
from tfml._base.validation import as_matrix


def as_chunks(X: Any, name: str = "X", min_rows: int = 1, read: Reader = as_matrix) -> Chunks:
    """X, to go through piece by piece. Dask's arrays and frames are not computed here."""
    if not is_lazy(X):
        return Chunks(X, name, min_rows, read=read)
    from tfml._base.dask_chunks import DaskChunks  # Dask is optional.

    return DaskChunks(X, name, min_rows, read)


class ChunkedEstimator(Estimator):
    """An estimator whose X may be a memory-mapped array, or a Dask array or frame."""

    def _training_chunks(self, X: Any, min_rows: int = 1) -> Chunks:
        data = as_chunks(X, min_rows=min_rows)
        # A fit takes several passes, and a small Dask array is better computed once.
        return Chunks(data.whole()) if is_lazy(X) and not data.too_large else data

    def _new_chunks(self, X: Any) -> Chunks:
        data = as_chunks(self._in_fitted_order(X))
        self._check_width(data.shape[1])
        return data
