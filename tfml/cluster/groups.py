"""Small jobs that several families share: finding repeated rows, and numbering clusters."""

from itertools import pairwise

import numpy as np
import scipy

from tfml._base.blocks import blocks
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


def distinct_rows(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct row first occurs (ascending), and which of those each row of X is."""
    # Matching one number for each row is far quicker than matching the rows.
    keys = np.einsum("ij,j->i", X, np.sin(1 + np.arange(X.shape[1])))
    first, copy_of = _distinct_keys(keys.view(np.uint64))
    if len(first) < len(X):
        distinct = X.take(first, axis=0)
        if any((distinct.take(copy_of[b], axis=0) != X[b]).any() for b in blocks(*X.shape)):
            keys = np.unique(X + 0.0, axis=0, return_inverse=True)[1]  # Two rows shared a number.
            return _distinct_keys(keys.ravel().astype(np.uint64))
    return first, copy_of


def _distinct_keys(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same for whole numbers."""
    first_copy = _first_copies(keys)
    first = np.flatnonzero(first_copy == np.arange(len(keys), dtype=first_copy.dtype))
    numbers = np.empty(len(keys), np.intp)
    numbers[first] = np.arange(len(first))
    return first, numbers.take(first_copy)


def _first_copies(keys: np.ndarray) -> np.ndarray:
    """Where each key first occurs, by a hash table. Those whose slot is taken get another table."""
    bits, place = len(keys).bit_length() + 1, np.min_scalar_type(len(keys))
    keys = keys * np.uint64(0x9E3779B97F4A7C15)  # An odd factor stirs them, and keeps them apart.
    slots = (keys >> np.uint64(64 - bits)).view(np.intp)
    table = np.empty(2**bits, place)
    table[slots[::-1]] = np.arange(len(keys), dtype=place)[::-1]  # The last write stays.
    first_copy = table.take(slots)
    if len(unplaced := np.flatnonzero(keys.take(first_copy) != keys)):
        first_copy[unplaced] = unplaced[_first_copies(keys[unplaced])]
    return first_copy


def members_of(idx: np.ndarray, K: int) -> list[np.ndarray]:
    """The numbers of each cluster's rows, in rising order."""
    order = idx.astype(np.min_scalar_type(K), copy=False).argsort(kind="stable")
    return np.split(order, np.bincount(idx, minlength=K).cumsum()[:-1])


def components(n: int, ends: np.ndarray, other_ends: np.ndarray) -> np.ndarray:
    """Label n points by the groups that these links make, numbered by their first member."""
    starts = np.append(0, np.cumsum(np.bincount(ends, minlength=n)))
    graph = scipy.sparse.csr_array((np.ones(len(ends)), other_ends[ends.argsort()], starts), (n, n))
    return scipy.sparse.csgraph.connected_components(graph, directed=False)[1].astype(np.intp)
