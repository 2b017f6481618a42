"""Which part of naive Bayes takes each column of a mixed table.

A column that is often 0 is first of all a word: present or absent. A column of a few values, and
the amount of a word that is present, get a table of frequencies. The rest are Gaussians.
"""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import log_softmax, xlogy

from tfml._base.columns import Columns
from tfml.probability.naive_bayes.lecture import class_gaussians

JUDGED_ROWS = 2000


def some_rows(N: int) -> Any:
    """The same few rows each time, from all over the table."""
    if N <= JUDGED_ROWS:
        return slice(None)
    return np.sort(np.random.default_rng(0).choice(N, JUDGED_ROWS, replace=False))


def often_zero(X: Any) -> np.ndarray:
    """Whether 0 is as common as one value of a count. Near that share, either part does well."""
    if sparse.issparse(X):
        N, zeros = X.shape[0], X.shape[0] - X.count_nonzero(axis=0)
    else:
        N, zeros = np.sum(~np.isnan(X), axis=0), np.sum(X == 0, axis=0)
    return zeros >= np.maximum(np.minimum(2, N / 2), N / 16)


def words_and_gaussians(columns: Columns, X: Any, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the words, and those of the Gaussians, judged from some encoded rows."""
    words, gaussian = often_zero(X), np.zeros(X.shape[1], dtype=bool)
    flags, measurements = columns.of_kind("flag"), columns.of_kind("measurement")
    words[flags] = (columns.lowest[flags] == 0) | (columns.highest[flags] == 0)
    words[measurements] &= ~columns.declared[measurements]
    words[columns.of_kind("category")] = False
    gaussian[measurements] = True
    gaussian[flags] = columns.steps[flags] == 0  # A constant, whose next value may be anything.
    gaussian &= ~words
    for d in np.flatnonzero(gaussian & (columns.steps > 0) & ~columns.declared):
        x = X[:, [d]].toarray()[:, 0] if sparse.issparse(X) else X[:, d]
        known = ~np.isnan(x)
        gaussian[d] = not _frequencies_tell_more(x[known].astype(float), y[known])
    return np.flatnonzero(words), np.flatnonzero(gaussian)


def _frequencies_tell_more(x: np.ndarray, y: np.ndarray) -> bool:
    """Thirty regions, numbered, look like a measurement, but the order of their numbers is idle.

    Akaike's criterion says whether the class follows better from each value's own frequencies than
    from Gaussians. Where it is in doubt, the two predict equally well.
    """
    values, v = np.unique(x - x[:1], return_inverse=True)
    classes, y = np.unique(y, return_inverse=True)
    K, L = len(classes), len(values)
    if not 0 < 2 * L <= len(x):
        return False
    N_kv = np.bincount(y * L + v, minlength=K * L).reshape(K, L)
    N_k, z = N_kv.sum(axis=1), values[:, None] / np.abs(values).max(initial=1e-300)
    mu, var = class_gaussians.unchecked(N_k, N_kv @ z, N_kv @ z**2, 1.0)
    log_joint = np.log(N_k[:, None] / np.sqrt(var)) - (z.T - mu) ** 2 / (2 * var)
    gain = xlogy(N_kv, N_kv / N_kv.sum(axis=0)) - N_kv * log_softmax(log_joint, axis=0)
    return gain.sum() > (K - 1) * L
