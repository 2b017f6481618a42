"""The threshold without labels: how unusual each training example would look if it were new."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from tfml._base.chunks import Chunks
from tfml._base.moments import moments
from tfml.anomaly.gaussian import Gaussian, usable_gaussian
from tfml.anomaly.transforms import FEWEST, Transform, choose_transforms, transformed

_FOLDS = 5
_Transforms = Sequence[Transform | None]


def threshold(
    data: Chunks, transforms: _Transforms, gaussian: Gaussian, rate: float, chosen: bool
) -> float:
    """The log ε that flags that share of ``data``, rounded up. See ``left_out``."""
    m, n = data.shape
    rank = math.ceil(rate * (m - 1))

    def lowest(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        both = np.concatenate([a, b])
        return np.partition(both, rank)[: rank + 1].copy() if len(both) > 2 * rank else both

    if chosen and _choice_flatters(m, n):
        log_p = _cross_validated(data, gaussian)
    else:
        log_p = data.reduce(partial(_left_out, transforms, gaussian, m), lowest)
    log_epsilon = float(np.partition(log_p, rank)[rank])
    return log_epsilon - 1e-12 * (abs(log_epsilon) + n)  # Rounding must not flag its ties.


def left_out(
    data: Chunks, unused: np.ndarray, transforms: _Transforms, gaussian: Gaussian, chosen: bool
) -> np.ndarray:
    """log p of each training row, as far out as the others see it. ``unused`` rows get any value.

    ``chosen`` says that the transforms were chosen on these rows too.
    """
    m, n = (used := data.without(unused)).shape
    if chosen and _choice_flatters(m, n):
        return np.insert(_cross_validated(used, gaussian), unused - np.arange(len(unused)), 0)
    return data.map(partial(_left_out, transforms, gaussian, m))


def _left_out(transforms: _Transforms, gaussian: Gaussian, m: int, X: np.ndarray) -> np.ndarray:
    return gaussian.peak - gaussian.left_out_distance(transformed(X, transforms), m) / 2


def _choice_flatters(m: int, n: int) -> bool:
    """Whether transforms that were chosen on m examples make them look clearly too normal.

    Each of the n choices takes something like 1/m off d², whose spread grows only as √n.
    """
    return FEWEST <= m < min(100 * math.sqrt(n), 2000)


def _cross_validated(data: Chunks, gaussian: Gaussian) -> np.ndarray:
    """``_left_out`` for all rows, where a row has no say in its transforms either."""
    m, n = data.shape
    X, distances, folds = (
        data.sample(m, np.random.default_rng(0)),
        np.empty(m),
        np.arange(m) % _FOLDS,
    )
    for fold in range(_FOLDS):
        held_out = folds == fold
        features = transformed(X, choose_transforms(X[~held_out], at_least=0))
        summary = moments(features, full=gaussian.inverse_root is not None)
        own = Gaussian(*usable_gaussian(summary, range(n)))
        distances[held_out] = own.left_out_distance(features[held_out], m)
    return gaussian.peak - distances / 2
