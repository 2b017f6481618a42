"""p(x | η) = h(x) exp(η · t(x) - a(η)) for four families, and the prior that suits them all."""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, logit

from tfml._base.validation import as_vector, check_integer, check_number
from tfml.probability._outcomes import as_outcomes, sorted_if_numbered
from tfml.probability._tables import as_distribution
from tfml.probability.conjugate import log_beta


def bernoulli_natural(mu: float) -> tuple[float, float]:
    """The natural parameter η = log(μ / (1 - μ)) and the log normaliser a(η) = log(1 + e^η)."""
    family = BernoulliFamily()
    eta = family.natural(mu)
    return float(eta[0]), family.log_normalizer(eta)


class ExponentialFamily(ABC):
    """The four parts of a family. x is (N,), t(x) is (N, size) and η is (size,).

    Each family also has ``natural``, which turns its usual parameters into η.
    """

    size = 1

    @abstractmethod
    def sufficient_statistics(self, x: ArrayLike) -> np.ndarray:
        """t(x)"""

    def log_base_measure(self, x: ArrayLike) -> np.ndarray:
        """log h(x)"""
        return np.zeros(len(self.sufficient_statistics(x)))

    @abstractmethod
    def log_normalizer(self, eta: ArrayLike) -> float:
        """a(η)"""

    @abstractmethod
    def prior_log_normalizer(self, lambda_: np.ndarray, nu: float) -> float:
        """b(λ, ν) = log ∫ exp(λ · η - ν a(η)) dη, or infinity where that diverges."""

    def log_density(self, x: ArrayLike, eta: ArrayLike) -> np.ndarray:
        """log p(x | η) = log h(x) + η · t(x) - a(η)"""
        eta = self._as_natural(eta)
        return (
            self.log_base_measure(x)
            + self.sufficient_statistics(x) @ eta
            - self.log_normalizer(eta)
        )

    def _as_natural(self, eta: ArrayLike, name: str = "eta") -> np.ndarray:
        return as_vector(np.atleast_1d(eta), name, length=self.size)


class CategoricalFamily(ExponentialFamily):
    """Outcomes 0 to K - 1. t(x) marks which of 1 to K - 1 occurred, and a(η) = log(1 + Σ e^η)."""

    def __init__(self, K: int) -> None:
        self.size = check_integer("K", K, minimum=2) - 1

    def natural(self, theta: ArrayLike) -> np.ndarray:
        """η_k = log(θ_k / θ₀)"""
        theta = as_distribution(sorted_if_numbered(theta), "theta", ndim=1)
        if len(theta) != self.size + 1 or not theta.all():
            raise ValueError(f"theta needs {self.size + 1} probabilities above 0; got {theta}.")
        return np.log(theta[1:] / theta[0])

    def sufficient_statistics(self, x: ArrayLike) -> np.ndarray:
        return (as_outcomes(x, self.size + 1)[:, None] == np.arange(1, self.size + 1)).astype(float)

    def log_normalizer(self, eta: ArrayLike) -> float:
        return float(np.logaddexp.reduce([0, *self._as_natural(eta)]))

    def prior_log_normalizer(self, lambda_: np.ndarray, nu: float) -> float:
        alpha = np.append(nu - lambda_.sum(), lambda_)  # The prior is this Dirichlet.
        return log_beta(alpha) if alpha.min() > 0 else np.inf


class BernoulliFamily(CategoricalFamily):
    """Outcomes 0 and 1. t(x) = x, h(x) = 1 and a(η) = log(1 + e^η)."""

    def __init__(self) -> None:
        super().__init__(K=2)

    def natural(self, mu: ArrayLike) -> np.ndarray:
        """η = log(μ / (1 - μ))"""
        if check_number("mu", mu, high=1) in (0, 1):
            raise ValueError(f"mu must lie strictly between 0 and 1: at {mu!r}, eta is infinite.")
        return np.array([logit(mu)])


class PoissonFamily(ExponentialFamily):
    """Counts 0, 1, 2, … t(x) = x, h(x) = 1 / x! and a(η) = e^η."""

    def natural(self, rate: float) -> np.ndarray:
        """η = log(rate)"""
        return np.log([check_number("rate", rate, above_low=True)])

    def sufficient_statistics(self, x: ArrayLike) -> np.ndarray:
        return as_outcomes(x)[:, None].astype(float)

    def log_base_measure(self, x: ArrayLike) -> np.ndarray:
        return -gammaln(as_outcomes(x) + 1)

    def log_normalizer(self, eta: ArrayLike) -> float:
        return float(np.exp(self._as_natural(eta)[0]))

    def prior_log_normalizer(self, lambda_: np.ndarray, nu: float) -> float:
        [shape] = lambda_  # The prior on the rate is Gamma(λ, ν).
        return float(gammaln(shape) - shape * np.log(nu)) if shape > 0 else np.inf


class GaussianFamily(ExponentialFamily):
    """Real numbers. t(x) = (x, x²), h(x) = 1 / √(2π) and a(η) = -η₁² / (4 η₂) - ½ log(-2 η₂).

    x is measured from ``origin``. Set it near the data if the mean is millions of deviations
    from 0, where x² keeps too few digits to hold the variance.
    """

    size = 2

    def __init__(self, origin: float = 0.0) -> None:
        self.origin = check_number("origin", origin, low=-np.inf)

    def natural(self, mu: float, var: float) -> np.ndarray:
        """η = (μ / σ², -1 / (2σ²))"""
        mu = check_number("mu", mu, low=-np.inf) - self.origin
        return np.array([mu, -0.5]) / check_number("var", var, above_low=True)

    def sufficient_statistics(self, x: ArrayLike) -> np.ndarray:
        x = as_vector(np.atleast_1d(x), "x")
        t = np.empty((2, len(x)))  # Filled in place: fresh memory costs more than the arithmetic.
        np.square(np.subtract(x, self.origin, out=t[0]), out=t[1])
        return t.T

    def log_base_measure(self, x: ArrayLike) -> np.ndarray:
        return np.full(len(as_vector(np.atleast_1d(x), "x")), -np.log(2 * np.pi) / 2)

    def log_normalizer(self, eta: ArrayLike) -> float:
        first, second = self._as_natural(eta)
        if second >= 0:
            raise ValueError(f"eta[1] is -1 / (2 var), so it must be negative; got {second:g}.")
        self._check_digits(squared_mean=(first / (2 * second)) ** 2, var=-1 / (2 * second))
        return float(-(first**2) / (4 * second) - np.log(-2 * second) / 2)

    def prior_log_normalizer(self, lambda_: np.ndarray, nu: float) -> float:
        # The prior on the mean and the precision is a normal-gamma.
        mean, mean_square = lambda_ / nu
        self._check_digits(squared_mean=mean**2, var=abs(mean_square - mean**2))
        shape, rate = (nu + 3) / 2, nu * (mean_square - mean**2) / 2
        if rate <= 0:
            return np.inf
        return float(np.log(np.pi / (2 * nu)) / 2 + gammaln(shape) - shape * np.log(rate))

    def _check_digits(self, squared_mean: float, var: float) -> None:
        if squared_mean > 1e10 * var:
            raise ValueError(
                "The variance is too small beside the mean for x and x² to hold it. Use "
                "GaussianFamily(origin=...) with a value near the data."
            )


class ConjugatePrior:
    """p(η | λ, ν) = exp(λ · η - ν a(η) - b(λ, ν)): ν imagined points whose t(x) sum to λ."""

    def __init__(self, family: ExponentialFamily, lambda_: ArrayLike, nu: float) -> None:
        self.family = family
        self.lambda_ = family._as_natural(lambda_, "lambda_").copy()
        self.nu = check_number("nu", nu, above_low=True)
        self.log_normalizer = family.prior_log_normalizer(self.lambda_, self.nu)
        if not np.isfinite(self.log_normalizer):
            raise ValueError(
                f"This prior cannot be normalised: lambda_ / nu = {self.mean_statistics} must be "
                "an average of t(x) that varied data could give."
            )

    def __repr__(self) -> str:
        family = type(self.family).__name__
        return f"ConjugatePrior({family}, lambda_={self.lambda_.tolist()}, nu={self.nu:.10g})"

    def update(self, x: ArrayLike) -> Self:
        """The posterior, with λ + Σ t(x) and ν + N. This one line serves every family."""
        t = self.family.sufficient_statistics(x)
        return type(self)(self.family, self.lambda_ + t.sum(axis=0), self.nu + len(t))

    def log_evidence(self, x: ArrayLike) -> float:
        """log p(x) = Σ log h(x) + b(posterior) - b(prior). For one x, it is the predictive."""
        gain = self.update(x).log_normalizer - self.log_normalizer
        return float(self.family.log_base_measure(x).sum() + gain)

    def logpdf(self, eta: ArrayLike) -> float:
        """The log density at one η."""
        eta = self.family._as_natural(eta)
        return float(
            self.lambda_ @ eta - self.nu * self.family.log_normalizer(eta) - self.log_normalizer
        )

    @property
    def mean_statistics(self) -> np.ndarray:
        """λ / ν, the expected t(x) of the next observation."""
        return self.lambda_ / self.nu
