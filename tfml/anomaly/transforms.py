"""The notes' ways to make a feature look Gaussian, and a rule for choosing among them."""

from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.encoding import Storable
from tfml._base.validation import as_vector, check_number


@dataclass(frozen=True)
class Log(Storable):
    """x → log(x + c).

    Where x + c ≤ 0 there is no logarithm. The result there is finite, lies below that of any
    positive number, and goes on falling with x, so that such a value counts as very unusual.
    """

    c: float = 0.0

    def __post_init__(self) -> None:
        check_number("c", self.c, low=-np.inf)

    def __call__(self, x: ArrayLike) -> np.ndarray:
        u = np.asarray(x, dtype=float) + self.c
        if (u > 0).all():
            return np.log(u)
        return np.where(u > 0, np.log(np.where(u > 0, u, 1)), -750 - np.log1p(np.abs(u)))

    def __str__(self) -> str:
        return f"log({_shifted(self.c)})"


@dataclass(frozen=True)
class Power(Storable):
    """x → (x + c)^p, for p above 0 and at most 10. Where x + c < 0, it is −|x + c|^p."""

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

_SAMPLE = 2000  # Quantiles that stand in for a long column.
_AS_GOOD = 0.01  # Misfits that differ by less than this count as equal.
_CONVINCING = 0.02  # The most misfit that a strong transform may leave.


def choose_transform(x: ArrayLike) -> Transform | None:
    """The mildest transform that makes the training values x (m,) about as Gaussian as any does.

    None means that x is best left as it is. Misfit is 1 − r², where r is the correlation between
    the sorted values and a Gaussian's quantiles. The choice does not depend on x's units.
    """
    x = np.sort(as_vector(x, "x"))
    if len(x) > _SAMPLE:
        x = x[np.linspace(0, len(x) - 1, _SAMPLE).round().astype(int)]
    low, spread = float(x[0]), float((x - x[0]).mean())
    # A handful of values has no shape to speak of, and neither has a column that is constant.
    if len(x) < 20 or not max(1e-9 * abs(low), 1e-70) < spread < 1e70:
        return None
    mild: list[Transform] = [Log(3 * spread - low), Power(2, -low), Power(0.5, -low)]
    mild += [Log(spread - low)]
    strong: list[Transform] = [Power(1 / 3, -low)]
    strong += [Log(share * spread - low) for share in (0.3, 0.1, 0.03, 0.01, 0.001)]
    candidates = [None, *mild, *strong]
    misfit = _misfit(np.array([x if each is None else each(x) for each in candidates]))
    # A strong transform flattens the long tail, which is where the anomalies are. It has to earn
    # that by giving a real bell, and not merely the best of several poor ones.
    of_strong = misfit[-len(strong) :]
    of_strong[of_strong > _CONVINCING] = np.inf
    return candidates[(misfit <= misfit.min() + _AS_GOOD).argmax()]


def _misfit(ordered: np.ndarray) -> np.ndarray:
    """1 − r² against Gaussian quantiles, for each row of sorted values."""
    centred = ordered - ordered.mean(axis=1, keepdims=True)
    quantiles = _unit_quantiles(ordered.shape[1])
    return 1 - (centred @ quantiles) ** 2 / np.einsum("ij,ij->i", centred, centred)


@lru_cache(maxsize=1)
def _unit_quantiles(m: int) -> np.ndarray:
    """Where m sorted Gaussian values are expected, scaled to length 1."""
    quantiles = np.array(list(map(NormalDist().inv_cdf, ((np.arange(m) + 0.5) / m).tolist())))
    return quantiles / np.linalg.norm(quantiles)
