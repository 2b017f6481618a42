"""Small jobs that several families share: finding repeated rows, and numbering clusters."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from tfml._base.validation import check_integer


def check_cluster_count(X: np.ndarray, K: int, name: str = "K") -> int:
    """K, if X has that many distinct rows."""
    K = check_integer(name, K)
    if len(X) < K:
        limit = f"examples (n_samples={len(X)})"
    elif (distinct := len(first_distinct_rows(X, K))) < K:
        limit = f"distinct examples ({distinct})"
    else:
        return K
    raise ValueError(f"{name}={K} is more than the number of {limit}. Ask for fewer clusters.")


def first_distinct_rows(X: np.ndarray, K: int) -> np.ndarray:
    """The first K rows of X that differ from each other, or as many as there are."""
    seen: dict[bytes, None] = {}
    start, size = 0, K
    while start < len(X) and len(seen) < K:
        seen |= dict.fromkeys(map(np.ndarray.tobytes, X[start : start + size] + 0.0))  # −0 + 0 = 0.
        start, size = start + size, 4 * K + 64
    return np.frombuffer(b"".join(list(seen)[:K]), np.result_type(X, 0.0)).reshape(-1, X.shape[1])


def distinct_rows(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct row first occurs (ascending), and which of those each row of X is."""
    column = np.sort(X[:, 0])
    if (column[1:] != column[:-1]).all():
        return np.arange(len(X)), np.arange(len(X))
    order = np.lexsort(X.T)
    is_new = np.append(True, (X[order[1:]] != X[order[:-1]]).any(axis=1))
    first_copy = np.empty(len(X), np.intp)
    first_copy[order] = order[is_new][np.cumsum(is_new) - 1]
    is_first = first_copy == np.arange(len(X))
    return np.flatnonzero(is_first), (np.cumsum(is_first) - 1)[first_copy]


def components(n: int, ends: np.ndarray, other_ends: np.ndarray) -> np.ndarray:
    """Label n points by the groups that these links make, numbered by their first member."""
    starts = np.append(0, np.cumsum(np.bincount(ends, minlength=n)))
    graph = csr_array((np.ones(len(ends)), other_ends[ends.argsort()], starts), (n, n))
    return connected_components(graph, directed=False)[1].astype(np.intp)
