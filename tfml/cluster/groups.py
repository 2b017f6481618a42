"""Small jobs that several families share: counting distinct rows, and numbering clusters."""

from itertools import pairwise

import numpy as np
import scipy

from tfml._base.validation import check_integer
from tfml.similarity.sparse import Points


def check_cluster_count(X: Points, K: int, name: str = "K") -> int:
    """K, if X has that many distinct rows."""
    K = check_integer(name, K)
    find = first_distinct_sparse if scipy.sparse.issparse(X) else first_distinct_rows
    if X.shape[0] < K:
        limit = f"examples (n_samples={X.shape[0]})"
    elif (distinct := len(find(X, K))) < K:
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


def first_distinct_sparse(X: Points, K: int) -> np.ndarray:
    """The numbers of the first K rows of a sparse X that differ from each other."""
    seen: dict[tuple[bytes, bytes], int] = {}
    for row, (start, stop) in enumerate(pairwise(X.indptr)):
        seen.setdefault((X.indices[start:stop].tobytes(), X.data[start:stop].tobytes()), row)
        if len(seen) == K:
            break
    return np.array(list(seen.values()))


def members_of(idx: np.ndarray, K: int) -> list[np.ndarray]:
    """The numbers of each cluster's rows, in rising order."""
    order = idx.astype(np.min_scalar_type(K), copy=False).argsort(kind="stable")
    return np.split(order, np.bincount(idx, minlength=K).cumsum()[:-1])


def components(n: int, ends: np.ndarray, other_ends: np.ndarray) -> np.ndarray:
    """Label n points by the groups that these links make, numbered by their first member."""
    starts = np.append(0, np.cumsum(np.bincount(ends, minlength=n)))
    graph = scipy.sparse.csr_array((np.ones(len(ends)), other_ends[ends.argsort()], starts), (n, n))
    return scipy.sparse.csgraph.connected_components(graph, directed=False)[1].astype(np.intp)
