"""Two threads share a sparse X. The job is a fit on tens of thousands of documents."""

import numpy as np
from scipy.sparse import csr_array

from tfml._base.threads import Sharing
from tfml.cluster.kmeans.sparse import SparseExamples
from tfml.similarity.sparse import SparseProduct, dense_rows

WORTH_HALVING = 2**22  # Stored values times clusters.


class HalvedExamples(SparseExamples):
    """Both steps are done on each half of the rows. More parts would each need their own sums."""

    def __init__(self, X: csr_array, weights: np.ndarray | None, share: Sharing) -> None:
        super().__init__(X, weights)
        middle = min(int(X.indptr.searchsorted(X.nnz // 2)), X.shape[0] - 1) or 1
        self.share, self.halves = share, []
        for rows in slice(0, middle), slice(middle, None):
            half = SparseExamples(X[rows], None if weights is None else weights[rows])
            self.halves.append((rows, half))

    def closest(self, centroids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        found = self.share(lambda half: half[1].closest(centroids), self.halves)
        idx, errors = map(np.concatenate, zip(*found, strict=True))
        return idx, errors

    def sums(self, idx: np.ndarray, K: int) -> np.ndarray:
        return np.add(*self.share(lambda half: half[1].sums(idx[half[0]], K), self.halves))

    def squared_distances(self, rows: np.ndarray) -> np.ndarray:
        product = SparseProduct(dense_rows(self.X, rows))
        found = self.share(lambda half: product.squared(half[1].X, half[1].lengths), self.halves)
        return np.vstack(found).T.copy()
