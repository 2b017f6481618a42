"""Step 1 for either layout of X, dense or sparse."""

import numpy as np

from tfml._base.blocks import blocks
from tfml.cluster.kmeans._fast.distances import closest
from tfml.cluster.kmeans.sparse import SparseExamples
from tfml.similarity.sparse import Points, is_sparse


def assigned(X: Points, centroids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each example's closest centroid, and its squared distance from that."""
    if is_sparse(X):
        return SparseExamples(X).closest(centroids)
    X = X.astype(float, copy=False)
    idx, errors = closest(X, centroids), np.empty(len(X))
    for rows in blocks(*X.shape):
        gaps = X[rows] - centroids.take(idx[rows], axis=0)
        errors[rows] = np.einsum("ij,ij->i", gaps, gaps)
    return idx, errors
