"""The notes' ways to make a feature look Gaussian, and a rule for choosing among them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from tfml._base.blocks import blocks
from tfml._base.chunks import Chunks
from tfml._base.encoding import Storable
from tfml._base.validation import as_vector, check_number, listed


@dataclass(frozen=True)
class Log(Storable):
    """x → log(x + c), to call on values or to give to the detector.

    Where x + c ≤ 0 there is no logarithm. The result there is finite, lies below that of any
    positive number, and goes on falling with x, so that such a value counts as very unusual.

    Parameters
    ----------
    c : float
        The smaller it is, the harder the logarithm pulls a right tail in.

    Examples
    --------
    >>> Log(1)([0, np.e - 1])
    array([0., 1.])
    """

    c: float = 0.0

    def __post_init__(self) -> None:
        check_number("c", self.c, low=-np.inf)

    def __call__(self, x: ArrayLike) -> np.ndarray:
        u = np.asarray(x, dtype=float) + self.c
        if u.min(initial=1) > 0:
            return np.log(u)
        return np.where(u > 0, np.log(np.where(u > 0, u, 1)), -750 - np.log1p(np.abs(u)))

    def __str__(self) -> str:
        return f"log({_shifted(self.c)})"


@dataclass(frozen=True)
class Power(Storable):
    """x → (x + c)^p, to call on values or to give to the detector.

    Parameters
    ----------
    p : float
        Above 0 and at most 10. Below 1 it pulls a right tail in, and above 1 a left tail.
    c : float
        A shift. Where x + c < 0, the result is −|x + c|^p, which keeps the values' order.

    Examples
    --------
    >>> Power(0.5)([4, 9, -4])
    array([ 2.,  3., -2.])
    """

    p: float
    c: float = 0.0

    def __post_init__(self) -> None:
        check_number("p", self.p, high=10, above_low=True)
        check_number("c", self.c, low=-np.inf)

    def __call__(self, x: ArrayLike) -> np.ndarray:
        u = np.asarray(x, dtype=float) + self.c
        size = np.abs(u)
        if self.p > 1:
            size = np.minimum(size, 1e300 ** (1 / self.p))  # No overflow.
        return np.copysign(size**self.p, u)

    def __str__(self) -> str:
        return f"({_shifted(self.c)})^{self.p:.2g}" if self.c else f"x^{self.p:.2g}"


def _shifted(c: float) -> str:
    return f"x {'+' if c > 0 else '-'} {abs(c):.3g}" if c else "x"


Transform = Log | Power

FEWEST = 12  # A handful of values has no shape to speak of.
_BY_CHANCE = 1.5  # Over m, this is about the most misfit that m Gaussian values have by luck.
_SAMPLE = 2000  # Quantiles that stand in for a long column.
_AS_GOOD = 0.01  # Misfits that differ by less than this count as equal.
_CONVINCING = 0.02  # The most misfit that a strong transform may leave.
# Mildest first: (p, c) stands for (u + c)^p, or log(u + c) if p is 0. Here u is x less its lowest
# value, in units of the mean of that.
_MILD = [(1, 0), (0, 3), (2, 0), (1 / 2, 0), (0, 1)]
_STRONG = [(1 / 3, 0), (0, 0.3), (0, 0.1), (0, 0.03), (0, 0.01), (0, 0.001)]


def choose_transform(x: ArrayLike) -> Transform | None:
    """The mildest transform that makes a feature about as Gaussian as any does.

    Misfit is 1 − r², where r is the correlation between the sorted values and a Gaussian's
    quantiles. The choice does not depend on the feature's units.

    Parameters
    ----------
    x : array of shape (m,)
        The feature's training values.

    Returns
    -------
    transform : Log, Power or None
        None means that x is best left as it is, or has fewer than 12 values.

    Examples
    --------
    >>> bell = np.random.default_rng(0).normal(size=1000)
    >>> print(choose_transform(bell))
    None
    >>> choose_transform(np.exp(bell))
    Log(c=...)
    """
    return choose_transforms(as_vector(x, "x")[:, None])[0]


def lowest_values(data: Chunks) -> np.ndarray:
    """Each column's lowest value, (n,)."""
    # NumPy is slow to go down short rows.
    return data.reduce(lambda X: np.fmin.reduce(np.asfortranarray(X)), np.fmin)


def named_transforms(transforms: Any, names: Sequence[Any]) -> list[Transform | None]:
    """The detector's ``transforms`` argument, checked, as a list with an entry for each column."""
    named: list[Transform | None] = [None] * len(names)
    if not isinstance(transforms, Mapping) and transforms not in ("auto", None):
        raise ValueError(
            "transforms must be 'auto', None, or a dict from columns to Log or Power; "
            f"got {transforms!r}."
        )
    for key, transform in transforms.items() if isinstance(transforms, Mapping) else ():
        if str(key) not in names and key not in range(len(names)):
            raise ValueError(
                f"transforms names {key!r}, but the columns are {listed(names, most=20)}."
            )
        if not isinstance(transform, Transform | None):
            raise ValueError(
                f"The transform of column {key!r} must be tfml.anomaly's Log(c) or "
                f"Power(p, c), or None; got {transform!r}."
            )
        named[names.index(str(key)) if str(key) in names else int(key)] = transform
    return named


def check_logarithms(
    transforms: Sequence[Transform | None], lowest: np.ndarray, names: Sequence[Any]
) -> None:
    for transform, low, name in zip(transforms, lowest, names, strict=True):
        if isinstance(transform, Log) and low + transform.c <= 0:
            raise ValueError(
                f"Column {name!r} goes down to {low:g}, where {transform} does not exist. Use a "
                "larger c."
            )


def choose_transforms(
    X: np.ndarray,
    wanted: np.ndarray | None = None,
    at_least: int = FEWEST,
    must_halve: bool = False,
) -> list[Transform | None]:
    """``choose_transform`` for the ``wanted`` columns of X (m, n), each without its gaps.

    With ``must_halve``, a transform has to take away half of the column's misfit.
    """
    (m, n), gaps = X.shape, np.isnan(X)
    wanted = np.arange(n) if wanted is None else wanted
    known = m - gaps.sum(axis=0)[wanted]
    chosen: dict[int, Transform | None] = {}
    for size in np.unique(known[known >= at_least]):  # Columns of one length go together.
        alike = wanted[known == size]
        for some in blocks(len(alike), min(size, _SAMPLE)):
            features = np.sort(np.ascontiguousarray(X.T[alike[some]]))[:, :size]  # Gaps sort last.
            chosen |= dict(zip(alike[some].tolist(), _choose(features, must_halve), strict=True))
    return [chosen.get(j) for j in range(n)]


@np.errstate(over="ignore", invalid="ignore", divide="ignore")
def _choose(x: np.ndarray, must_halve: bool) -> list[Transform | None]:
    """A transform for each row of x, which holds one feature's values in rising order."""
    m = x.shape[1]
    # New values will fall below the lowest, by about as much as the lowest few lie apart. A
    # logarithm that began any closer would make every one of them an anomaly.
    low, room = x[:, 0], x[:, 8] - x[:, 0]
    if m > _SAMPLE:
        x = x[:, np.linspace(0, m - 1, _SAMPLE).round().astype(int)]
    u = x - low[:, None]
    spread = u.mean(axis=1)
    u /= spread[:, None]
    candidates = _MILD + _STRONG
    shifts = np.array([np.maximum(c, room / spread) * (p == 0) for p, c in candidates])
    quantiles = ndtri((np.arange(x.shape[1]) + 0.5) / x.shape[1])  # Of the standard normal.
    misfit = np.empty(shifts.shape)
    for i, (p, _) in enumerate(candidates):
        misfit[i] = _misfit(u**p if p else np.log(u + shifts[i, :, None]), quantiles)
    # A strong transform flattens the long tail, which is where the anomalies are. It has to earn
    # that by giving a real bell, and not merely the best of several poor ones.
    of_strong = misfit[len(_MILD) :]
    of_strong[of_strong > _CONVINCING] = np.inf
    misfit[1:][must_halve & (misfit[1:] > misfit[0] / 2)] = np.inf
    misfit[0] -= _BY_CHANCE / m  # The fewer the values, the more skew a true bell can show.
    choice = (misfit <= misfit.min(axis=0) + _AS_GOOD).argmax(axis=0)
    choice *= (np.maximum(1e-9 * np.abs(low), 1e-70) < spread) & (spread < 1e70)  # Or is constant.
    cs = shifts[choice, np.arange(len(x))] * spread - low
    ps = [candidates[each][0] for each in choice]
    return [
        None if p == 1 else Power(p, c) if p else Log(c)
        for p, c in zip(ps, cs.tolist(), strict=True)
    ]


def transformed(X: np.ndarray, transforms: Sequence[Transform | None]) -> np.ndarray:
    """X (m, n), with each column's transform applied."""
    if not any(transforms):
        return X
    features = np.array(X, order="F")  # Feature by feature is the order of the work.
    for j, transform in enumerate(transforms):
        if transform is not None:
            features[:, j] = transform(features[:, j])
    return features


def _misfit(ordered: np.ndarray, quantiles: np.ndarray) -> np.ndarray:
    """1 − r² against Gaussian quantiles, for each row of sorted values."""
    centred = ordered - ordered.mean(axis=1, keepdims=True)
    squares = np.einsum("ij,ij->i", centred, centred) * (quantiles @ quantiles)
    return 1 - (centred @ quantiles) ** 2 / squares
