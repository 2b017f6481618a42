"""How much of a column may be rounding. A direction that varies by less than that is no signal."""

import numpy as np

from tfml._base.rounding import rounding_of


def rounding_noise(rounding: np.ndarray | float, sizes: np.ndarray) -> np.ndarray:
    """The deviation of the rounding errors in columns of these sizes, with room to spare.

    ``rounding`` comes from ``rounding_of``, and bounds the gap between two values. Whole numbers
    have none of their own, but the work is done in float64.
    """
    rounding = np.maximum(rounding, rounding_of(sizes))
    # float16's bound is one step, and the other types' bounds are several.
    return sizes * np.where(rounding < np.finfo(np.float16).eps, rounding / 4, rounding / 2)
