"""Checks of cluster labels."""

from typing import Any

import numpy as np
import pandas as pd

from tfml._base.frames import as_pandas_or_array
from tfml._base.labels import paired_rows
from tfml._base.validation import as_matrix, as_vector
from tfml.cluster.kmeans.checks import cluster_numbers


def numbered(labels: Any, X: Any, m: int) -> tuple[np.ndarray, pd.Index]:
    """Each row's cluster as a number from 0, and the labels that those numbers stand for."""
    labels = paired_rows(as_pandas_or_array(labels), X, "labels")
    if np.shape(labels) not in ((m,), (m, 1)):
        raise ValueError(
            f"labels must hold one label for each of the {m:,} examples, as labels_ does; "
            f"got shape {np.shape(labels)}."
        )
    column = pd.DataFrame(labels if hasattr(labels, "axes") else np.asarray(labels)).iloc[:, 0]
    idx, names = pd.factorize(column, sort=True)
    if idx.min() < 0:
        raise ValueError(f"labels has a gap at row {idx.argmin()}. Use -1 for a row in no cluster.")
    return idx, names


def silhouette_arguments(totals: Any, idx: Any, sizes: Any) -> dict[str, Any]:
    totals = as_matrix(totals, "totals")
    sizes = as_vector(sizes, "sizes", length=totals.shape[1])
    if len(sizes) < 2 or sizes.min() < 1 or totals.min() < 0:
        raise ValueError(
            "A silhouette needs two or more clusters, none empty, and no total below 0."
        )
    return {"totals": totals, "sizes": sizes} | cluster_numbers(totals, idx, len(sizes))
