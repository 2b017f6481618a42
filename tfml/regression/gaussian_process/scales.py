"""The distances in X over which a function could vary. The search for a kernel starts at them."""

import numpy as np


def crowded_spread(X: np.ndarray) -> np.ndarray:
    """Each column's deviation, or less if long gaps and far outliers account for most of it.

    Set end to end, the usual steps between neighbours span two or three ordinary deviations.
    """
    steps = [np.diff(np.unique(column)) for column in X.T]
    spans = [np.median(each) * len(each) if len(each) else 0 for each in steps]
    return np.minimum(X.std(axis=0), spans)


def reaches(longest: float, shortest: float) -> np.ndarray:
    """Lengths from one to the other, each about a third of the last."""
    shortest = min(shortest, longest)
    return np.geomspace(longest, shortest, 1 + round(np.log(longest / shortest) / np.log(3)))


def telling_column(X: np.ndarray, y: np.ndarray, varies: np.ndarray) -> int:
    """The column along which y changes least from one row to the next."""
    order = np.argsort(X, axis=0, kind="stable")
    roughness = np.sum(np.diff(y[order], axis=0) ** 2, axis=0)
    return int(np.where(varies, roughness, np.inf).argmin())
