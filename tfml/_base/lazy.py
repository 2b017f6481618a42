"""Dask's arrays and frames. Dask is optional, and only those who hold one have imported it."""

import math
from typing import Any


def is_lazy(X: Any) -> bool:
    return hasattr(X, "__dask_graph__") and hasattr(X, "shape")


def with_known_sizes(X: Any) -> Any:
    """A Dask array or frame, as an array whose chunks all know their size. It may take a pass."""
    if hasattr(X, "to_dask_array"):
        X = X.to_dask_array()
    return X.copy().compute_chunk_sizes() if math.isnan(X.size) else X


def check_fits_in_memory(X: Any, name: str = "X") -> None:
    """Refuse to compute a Dask array or frame that would swamp this machine."""
    if not is_lazy(X):
        return
    import psutil  # Spared to everyone else's start-up.

    # Joining the chunks takes as much room again, and then the work has yet to begin.
    needed, room = 8 * with_known_sizes(X).size, psutil.virtual_memory().available / 4
    if needed > room:
        raise ValueError(
            f"{name} is a Dask collection of {needed / 1e9:,.1f} GB, and this call needs it all in "
            f"memory, where there is room for {room / 1e9:,.1f} GB. Pass some of its rows. KMeans, "
            "GaussianAnomalyDetector and PCA (if it is tall) can fit it chunk by chunk."
        )
