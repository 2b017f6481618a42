"""Fit the density, and score each training example by a model that has not seen it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tfml._base.blocks import blocks
from tfml.anomaly.density import MARGIN, Density, Features
from tfml.anomaly.frequencies import Tallies, both_tallies, tally
from tfml.anomaly.gaussian import (
    Gaussian,
    Summary,
    both_summaries,
    fit_gaussian,
    summarise,
    usable_gaussian,
)
from tfml.anomaly.mixture import fit_mixtures
from tfml.anomaly.reading import Training
from tfml.anomaly.threshold import threshold
from tfml.anomaly.transforms import FEWEST, check_logarithms, choose_transforms, lowest_values

_FOLDS = 5
_MOST_NUMBERS = 2**23  # In the covariances of one mixture.


def choose_features(
    training: Training, automatic: bool, full: bool, mixed: bool, names: Sequence[Any]
) -> Features:
    """Counts are among the numbers if the model can learn how they vary with the others."""
    columns, data, _, sample, transforms = training
    if automatic:
        if len(sample) < data.shape[0]:  # A logarithm has to exist for the other rows too.
            sample = np.vstack([sample, lowest_values(data)])
        # A mixture can follow groups itself, and a transform that only squeezes them does harm.
        transforms = choose_transforms(sample, columns.of_kind("measurement"), must_halve=mixed)
    elif any(transforms):
        check_logarithms(transforms, lowest_values(data), names)
    kinds = ("measurement", "count") if full or mixed else ("measurement",)
    return Features(columns, transforms, columns.of_kind(*kinds))


def fit_product(
    training: Training, features: Features, full: bool, names: Sequence[Any]
) -> Density:
    """One Gaussian, and the tallies. Beyond the sample, they take one pass over the data."""
    m, n = training.data.shape[0], len(features.numbers)
    if full and m < n + 2:
        raise ValueError(
            f"The full covariance of {n} features needs more than {n + 1} examples, and X has "
            f"{m}. Use covariance_type='diag'."
        )
    names = [names[j] for j in features.numbers]
    numbers = features.numbers_of(training.sample)
    gaussian = fit_gaussian(numbers, full, features.steps, names)
    if len(numbers) == m:
        known = m - np.isnan(numbers).sum(axis=0)
        tallies = tally(features.values_of(training.sample))
    else:
        summary, tallies = training.data.reduce(partial(_summaries, features, gaussian), _merged)
        known, gaussian = summary.known, usable_gaussian(summary, features.steps, names)
    return Density(features, gaussian, known, tallies, bells=_bells(features, numbers))


def with_mixtures(
    density: Density, X: np.ndarray, n_components: int | None, kind: str, rng: np.random.Generator
) -> tuple[int, Density, np.ndarray]:
    """The number of components, the density, and its held-out ``parts`` for the sample X."""
    if n_components and n_components > len(X):
        raise ValueError(f"n_components={n_components} is more than the {len(X):,} examples.")
    n = len(density.features.numbers)
    affordable = (n_components or 1) * n * n <= _MOST_NUMBERS
    if kind == "full" and not affordable:
        raise ValueError(
            f"A mixture with full covariances of {n:,} features is too large. Use fewer "
            "components, or covariance_type='diag'."
        )
    full = affordable and kind != "diag"
    floor = density.features.steps**2 / 12 / density.gaussian.variances
    K, mixtures, log_p = fit_mixtures(*density.mixture_input(X), floor, n_components, full, rng)
    density = replace(density, mixtures=tuple(mixtures))
    return K, density, density.parts(X, left_out=True, in_mixtures=log_p)


def held_out_parts(density: Density, X: np.ndarray, automatic: bool) -> np.ndarray:
    """``parts`` for the sample X, where a row has no say in ``automatic`` transforms either.

    Each of the n choices takes something like 1/m off d², whose spread grows only as √n. Once m is
    large that is nothing, and the folds are spared.
    """
    features, m = density.features, len(X)
    measurements = features.columns.of_kind("measurement")
    if not automatic or not FEWEST <= m < min(100 * math.sqrt(len(measurements)), 2000):
        pieces = blocks(m, X.shape[1], at_least=2048)
        return np.hstack([density.parts(X[rows], left_out=True) for rows in pieces])
    parts = np.empty((2, m))
    for fold in range(_FOLDS):
        held = np.arange(m) % _FOLDS == fold
        other = replace(features, transforms=choose_transforms(X[~held], measurements, at_least=9))
        gaussian = fit_gaussian(
            other.numbers_of(X), density.gaussian.full, other.steps, other.numbers.tolist()
        )
        own = replace(density, features=other, gaussian=gaussian)
        parts[:, held] = own.parts(X[held], left_out=True) - _peaks(own) + _peaks(density)
    return parts


def with_ceiling(density: Density, parts: np.ndarray, rate: float | None) -> Density:
    """What the measurements alone would flag by a wide margin is then flagged in any company.

    With no ``rate``, p(x) stays the plain product.
    """
    if rate is None or not len(density.bells):
        return replace(density, bells=density.bells[:0])
    # Half the rate gives a score that is safely below the detector's own ε.
    flagged, bells = (threshold(s, len(s), r) for s, r in zip(parts, (rate / 2, rate), strict=True))
    return replace(density, bells_epsilon=bells, ceiling=flagged - (bells - MARGIN))


def _bells(features: Features, numbers: np.ndarray) -> np.ndarray:
    """The measurements among the numbers, if there is any other column that could drown them.

    An amount that is mostly 0 behaves like a flag, and counts as such a column.
    """
    few = np.sort(numbers[:: len(numbers) // 200 + 1], axis=0)
    known = len(few) - np.isnan(few).sum(axis=0)
    middle = few[known // 2, np.arange(few.shape[1])]
    spread_out = 2 * (few == middle).sum(axis=0) <= known
    bells = np.flatnonzero(spread_out & (features.columns.kinds[features.numbers] == "measurement"))
    return bells[:0] if len(bells) == len(features.transforms) else bells


def _peaks(density: Density) -> np.ndarray:
    return np.array([[density.gaussian.peak], [density.bells_alone.peak]])


def _summaries(features: Features, guide: Gaussian, X: np.ndarray) -> tuple[Summary, Tallies]:
    return summarise(features.numbers_of(X), guide.full, guide), tally(features.values_of(X))


def _merged(a: tuple[Summary, Tallies], b: tuple[Summary, Tallies]) -> tuple[Summary, Tallies]:
    return both_summaries(a[0], b[0]), both_tallies(a[1], b[1])
