"""The detector's p(x): a Gaussian or a mixture for the numbers, times the other columns' shares."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np

from tfml._base.columns import Columns
from tfml.anomaly import mixture
from tfml.anomaly.checks import kept_finite
from tfml.anomaly.frequencies import Frequencies, Tallies, tally
from tfml.anomaly.gaussian import Gaussian
from tfml.anomaly.mixture import Mixture
from tfml.anomaly.transforms import Transform, transformed

MARGIN = 6.0  # In log p: how much further a measurement may have to go, beside other columns.
_COMMON = 0.02  # A rarer value is seen too seldom to tell which components it belongs to.


@dataclass(frozen=True, eq=False)
class Features:
    """Splits encoded rows into the ``numbers`` that get a Gaussian, and the columns to tally."""

    columns: Columns
    transforms: list[Transform | None]
    numbers: np.ndarray

    @cached_property
    def tallied(self) -> np.ndarray:
        return np.setdiff1d(np.arange(len(self.transforms)), self.numbers)

    @property
    def steps(self) -> np.ndarray:
        """The step of each count among the numbers, and 0 for a measurement."""
        return (self.columns.steps * (self.columns.kinds == "count"))[self.numbers]

    def numbers_of(self, X: np.ndarray) -> np.ndarray:
        numbers = X[:, self.numbers] if len(self.tallied) else X
        return transformed(numbers, [self.transforms[j] for j in self.numbers])

    @np.errstate(over="ignore")
    def values_of(self, X: np.ndarray) -> np.ndarray:
        values = self.columns.in_steps(X, self.tallied).clip(-1e100, 1e100)
        counts = self.columns.kinds[self.tallied] == "count"
        values[:, counts] = values[:, counts].round()
        return values


@dataclass(frozen=True, eq=False)
class Density:
    """``known`` counts each number's training values. With ``mixtures``, the Gaussian only scales.

    Hundreds of flags vary so much by chance that they could drown one wild measurement. So the
    ``bells``, the numbers that are measurements, are also scored alone. Where that score falls
    below ``bells_epsilon``, the others lose their say: log p is drawn down to it plus ``ceiling``.
    """

    features: Features
    gaussian: Gaussian
    known: np.ndarray
    tallies: Tallies = field(default_factory=lambda: tally(np.empty((1, 0))))
    mixtures: tuple[Mixture, ...] = ()
    bells: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    bells_epsilon: float = 0.0
    ceiling: float = 0.0

    @cached_property
    def frequencies(self) -> Frequencies:
        kinds = self.features.columns.kinds[self.features.tallied]
        return Frequencies(self.tallies, kinds != "category")

    @cached_property
    def bells_alone(self) -> Gaussian:
        return Gaussian(self.gaussian.mu, self.gaussian.variances).of(self.bells)

    def log_p(self, X: np.ndarray, left_out: bool = False) -> np.ndarray:
        """With ``left_out``, these are training rows, and each is judged by the others."""
        return self.held_back(*self.parts(X, left_out))

    def parts(
        self, X: np.ndarray, left_out: bool, in_mixtures: np.ndarray | None = None
    ) -> np.ndarray:
        """log p of all the features and of the bells alone, (2, m)."""
        numbers, parts = self.features.numbers_of(X), np.zeros((2, len(X)))

        def log_p(gaussian: Gaussian, which: np.ndarray | slice) -> np.ndarray:
            x = numbers[:, which]
            return gaussian.left_out(x, self.known[which]) if left_out else gaussian.log_p(x)

        if self.mixtures:
            if in_mixtures is None:
                in_mixtures = mixture.average_log_p(self.mixtures, *self.mixture_input(X))
            parts[0] = in_mixtures - np.log(self.gaussian.variances).sum() / 2  # In X's units.
        else:
            parts[0] = log_p(self.gaussian, slice(None))
        if len(self.features.tallied):
            parts[0] += self.frequencies.log_p(self.features.values_of(X), left_out).sum(axis=1)
        if len(self.bells):
            parts[1] = log_p(self.bells_alone, self.bells)
        return kept_finite(parts)

    def held_back(self, whole: np.ndarray, bells: np.ndarray) -> np.ndarray:
        if not len(self.bells):
            return whole
        excess = np.maximum(whole - bells - self.ceiling, 0)
        return whole - excess * np.clip((self.bells_epsilon - bells) / MARGIN, 0, 1)

    def z_scores(self, X: np.ndarray) -> np.ndarray:
        """How far out each entry of X is, in standard deviations. A gap gives NaN."""
        features, z = self.features, np.empty(X.shape)
        log_lifts = np.zeros((len(X), len(features.tallied)))
        if self.mixtures:
            z[:, features.numbers], of_levels = mixture.z_scores(
                self.mixtures, *self.mixture_input(X)
            )
            np.add.at(log_lifts.T, self._common_values.column, of_levels.T)
        else:
            z[:, features.numbers] = self.gaussian.z_scores(features.numbers_of(X))
        z[:, features.tallied] = self.frequencies.z_scores(features.values_of(X), log_lifts)
        return z

    def mixture_input(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The standardised numbers, and a column of 0s and 1s for each common value of the rest."""
        column, value, _ = self._common_values
        Z = self.gaussian.z_scores(self.features.numbers_of(X))
        return np.asfortranarray(Z), 1.0 * (self.features.values_of(X)[:, column] == value)

    def mean_and_variance(self, sample: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """``mu_`` and ``var_``, for every column. A category has neither, and gets NaN."""
        features, columns = self.features, self.features.columns
        numbers, tallied = features.numbers, features.tallied
        m, mean, variance = (each.copy() for each in self.frequencies.moments)
        # Counts were rounded to whole steps. The sample shows what that did to uneven ones.
        for j in np.flatnonzero(columns.kinds[tallied] == "count"):
            exact = columns.in_steps(sample, tallied[[j]])
            if len(exact := exact[~np.isnan(exact)]):
                mean[j] += exact.mean() - exact.round().mean()
                variance[j] += exact.var() - exact.round().var()
        mu, var = np.full((2, len(columns.steps)), np.nan)
        steps = np.where(columns.steps > 0, columns.steps, 1)[tallied]
        steps[~self.frequencies.ordered | (m == 0)] = np.nan
        mu[tallied], var[tallied] = columns.lowest[tallied] + steps * mean, steps**2 * variance
        mu[numbers] = self.gaussian.mu
        var[numbers] = self.gaussian.variances - features.steps**2 / 12  # See usable_gaussian.
        if not self.gaussian.full:
            return mu, var
        covariance = np.zeros((len(var), len(var)))
        covariance[np.ix_(numbers, numbers)] = self.gaussian.var
        np.fill_diagonal(covariance, var)
        return mu, covariance

    def as_arrays(self) -> dict[str, Any]:
        """All but the transforms, in a form that can be saved."""
        return {
            "columns": vars(self.features.columns),
            "numbers": self.features.numbers,
            "gaussian": [self.gaussian.mu, self.gaussian.var],
            "known": self.known,
            "tallies": list(self.tallies),
            "mixtures": [list(each) for each in self.mixtures],
            "bells": self.bells,
            "bells_epsilon": self.bells_epsilon,
            "ceiling": self.ceiling,
        }

    @classmethod
    def from_arrays(cls, saved: dict[str, Any], transforms: list[Transform | None]) -> Self:
        return cls(
            Features(Columns(**saved["columns"]), transforms, saved["numbers"]),
            Gaussian(*saved["gaussian"]),
            saved["known"],
            Tallies(*saved["tallies"]),
            tuple(Mixture(*each) for each in saved["mixtures"]),
            saved["bells"],
            saved["bells_epsilon"],
            saved["ceiling"],
        )

    @cached_property
    def _common_values(self) -> Tallies:
        column, _, times = self.tallies
        common = times >= _COMMON * self.frequencies.moments[0][column]
        return Tallies(*(each[common] for each in self.tallies))
