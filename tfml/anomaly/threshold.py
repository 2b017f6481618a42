"""The threshold without labels: how unusual each training example would look if it were new."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from tfml._base.blocks import blocks
from tfml._base.chunks import Chunks
from tfml.anomaly.gaussian import Gaussian, estimate_piece, usable_gaussian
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
    features = transformed(X, transforms)
    # Every call factorises a full Σ, so that takes all the rows at once.
    pieces = blocks(len(X), X.shape[1], at_least=len(X) if gaussian.var.ndim == 2 else 256)
    distances = [_left_out_distances(features[rows], gaussian, m) for rows in pieces]
    return gaussian.peak - np.concatenate(distances) / 2


@np.errstate(over="ignore", invalid="ignore")
def _left_out_distances(X: np.ndarray, gaussian: Gaussian, m: int) -> np.ndarray:
    """For some of the m rows that gave this Gaussian, d² as the others' Gaussian measures it.

    A row pulls the Gaussian towards itself, so it looks more normal than a new one would.
    Without that pull, its squared distance d² becomes m d² / (m − 1 − d²).
    """
    if gaussian.var.ndim == 1:  # Each feature has a Gaussian, and so a distance, of its own.
        squares = (X - gaussian.mu) ** 2 / gaussian.var
    else:
        squares = 2 * (gaussian.peak - gaussian.log_p(X))[:, None]
    room = m - 1 - squares
    # A row that alone varies in some direction would be infinitely far, and take ε to 0.
    room[room < 1e-6 * m] = m
    return m * np.einsum("ij->i", squares / room)


def _choice_flatters(m: int, n: int) -> bool:
    """Whether transforms that were chosen on m examples make them look clearly too normal.

    Each of the n choices takes something like 1/m off d², whose spread grows only as √n.
    """
    return FEWEST <= m < min(100 * math.sqrt(n), 2000)


def _cross_validated(data: Chunks, gaussian: Gaussian) -> np.ndarray:
    """``_left_out`` for all rows, where a row has no say in its transforms either."""
    m, n = data.shape
    X, distances = data.sample(m, np.random.default_rng(0)), np.empty(m)
    for fold in range(_FOLDS):
        held_out = np.arange(m) % _FOLDS == fold
        features = transformed(X, choose_transforms(X[~held_out], at_least=0))
        own = usable_gaussian(estimate_piece(features, gaussian.var.ndim == 2), range(n))
        distances[held_out] = _left_out_distances(features[held_out], own, m)
    return gaussian.peak - distances / 2
