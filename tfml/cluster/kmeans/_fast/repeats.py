"""Repeated examples are measured once and counted many times. The job is a photograph's pixels."""

import math

import numpy as np

from tfml._base.repeats import distinct_rows


def merged_repeats(
    X: np.ndarray, weights: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray | None, np.ndarray | None]:
    """The distinct rows, their total weights, and which of them each row is.

    If few rows repeat, X and its weights come back as they are, with None.
    """
    # If the usual row has a copy, then a sample of 4√m rows holds about eight such pairs.
    sample = X[:: math.isqrt(len(X)) // 4 + 1]
    if len(X) < 10_000 or len(distinct_rows(sample)[0]) > len(sample) - 4:
        return X, weights, None
    first, copy_of = distinct_rows(X)
    return X.take(first, axis=0), np.bincount(copy_of, weights).astype(float), copy_of
