"""p(x | η) = h(x) exp(η · t(x) - a(η)) for four families, and the prior that suits them all."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from scipy.special import gammaln

from tfml._base.checked import Array, checked, whole_number
from tfml.probability.conjugate.checks import positive
from tfml.probability.conjugate.lecture import log_beta
from tfml.probability.exponential_family.checks import (
    imagined_sums,
    natural_parameters,
    normalised,
    of_a_gaussian,
    of_a_gaussian_prior,
    outcomes,
    probabilities,
    real,
    reals,
    uncertain,
    whole_numbers,
)


@checked(mu=uncertain)
def bernoulli_natural(mu: float) -> tuple[float, float]:
    """The coin as an exponential family: η = log(μ / (1 - μ)) and a(η) = log(1 + e^η).

    Parameters
    ----------
    mu : float
        The probability of a 1, strictly between 0 and 1.

    Returns
    -------
    eta, log_normalizer : float
        The natural parameter η, and a(η).

    Examples
    --------
    >>> np.exp(bernoulli_natural(0.75))
    array([3., 4.])
    """
    eta = np.log(mu / (1 - mu))
    log_normalizer = np.log1p(np.exp(eta))  # log1p(z) is log(1 + z), exact for a tiny z too.
    return float(eta), float(log_normalizer)


class ExponentialFamily(ABC):
    """p(x | η) = h(x) exp(η · t(x) - a(η)). A subclass gives the parts.

    Each of tfml's families also has ``natural``, which turns its usual parameters into η.

    Attributes
    ----------
    size : int
        The number of natural parameters.

    Examples
    --------
    Waiting times have the density r e^(-rx), so t(x) = x, η = -r and a(η) = -log(-η).

    >>> from scipy.special import gammaln
    >>> class Waiting(ExponentialFamily):
    ...     def sufficient_statistics(self, x):
    ...         return np.reshape(x, (-1, 1))
    ...     def log_normalizer(self, eta):
    ...         return -np.log(-eta[0])
    ...     def prior_log_normalizer(self, lambda_, nu):
    ...         return gammaln(nu + 1) - (nu + 1) * np.log(lambda_[0])
    >>> Waiting().log_density([0, 3], eta=-1)
    array([ 0., -3.])
    """

    size = 1

    @abstractmethod
    def sufficient_statistics(self, x: Any) -> Array:
        """t(x), all that the density needs to know of x.

        Parameters
        ----------
        x : array of shape (N,)
            The observations.

        Returns
        -------
        t : array of shape (N, size)
        """

    def log_base_measure(self, x: Any) -> Array:
        """log h(x), the part that does not depend on η. Unless a family says otherwise, h is 1.

        Parameters
        ----------
        x : array of shape (N,)
            The observations.

        Returns
        -------
        log_h : array of shape (N,)
        """
        return np.zeros(len(self.sufficient_statistics(x)))

    @abstractmethod
    def log_normalizer(self, eta: Any) -> float:
        """a(η), which makes the density sum to 1.

        Parameters
        ----------
        eta : array of shape (size,)
            The natural parameters.

        Returns
        -------
        a : float
        """

    @abstractmethod
    def prior_log_normalizer(self, lambda_: Array, nu: float) -> float:
        """b(λ, ν) = log ∫ exp(λ · η - ν a(η)) dη, the normaliser of the conjugate prior.

        Parameters
        ----------
        lambda_ : array of shape (size,)
            The sum of t(x) over the imagined observations.
        nu : float
            How many observations are imagined.

        Returns
        -------
        b : float
            It is infinite where the integral diverges.
        """

    @checked(natural_parameters)
    def log_density(self, x: Array, eta: Array) -> Array:
        """log p(x | η) = log h(x) + η · t(x) - a(η).

        Parameters
        ----------
        x : array of shape (N,)
            The observations.
        eta : array of shape (size,)
            The natural parameters.

        Returns
        -------
        log_p : array of shape (N,)
        """
        log_h, t = self.log_base_measure(x), self.sufficient_statistics(x)
        return log_h + t @ eta - self.log_normalizer(eta)


class CategoricalFamily(ExponentialFamily):
    """Outcomes 0 to K - 1. t(x) marks which of 1 to K - 1 occurred, and a(η) = log(1 + Σ e^η).

    Parameters
    ----------
    K : int
        The number of outcomes. There are K - 1 natural parameters.

    Examples
    --------
    >>> np.exp(CategoricalFamily(3).natural([0.2, 0.2, 0.6]))
    array([1., 3.])
    """

    @checked(K=whole_number(2))  # type: ignore[misc]
    def __init__(self, K: int) -> None:
        self.size = K - 1

    @checked(probabilities)
    def natural(self, theta: Array) -> Array:
        """η_k = log(θ_k / θ₀).

        Parameters
        ----------
        theta : array of shape (K,)
            The probabilities of the outcomes, all above 0.

        Returns
        -------
        eta : array of shape (K - 1,)
        """
        return np.log(theta[1:] / theta[0])

    @checked(outcomes)
    def sufficient_statistics(self, x: Array) -> Array:
        return (x[:, None] == np.arange(1, self.size + 1)).astype(float)

    @checked(natural_parameters, result=float)
    def log_normalizer(self, eta: Array) -> float:
        return np.logaddexp.reduce([0, *eta])

    def prior_log_normalizer(self, lambda_: Array, nu: float) -> float:
        alpha = np.append(nu - lambda_.sum(), lambda_)  # The prior is this Dirichlet.
        return log_beta(alpha) if alpha.min() > 0 else np.inf


class BernoulliFamily(CategoricalFamily):
    """Outcomes 0 and 1. t(x) = x, h(x) = 1 and a(η) = log(1 + e^η).

    Examples
    --------
    >>> coin = BernoulliFamily()
    >>> np.exp(coin.log_density([0, 1], coin.natural(0.75)))
    array([0.25, 0.75])
    """

    def __init__(self) -> None:
        super().__init__(K=2)

    @checked(mu=uncertain)
    def natural(self, mu: float) -> Array:
        """η = log(μ / (1 - μ)).

        Parameters
        ----------
        mu : float
            The probability of a 1, strictly between 0 and 1.

        Returns
        -------
        eta : array of shape (1,)
        """
        return np.array([bernoulli_natural(mu)[0]])


class PoissonFamily(ExponentialFamily):
    """Counts 0, 1, 2, … t(x) = x, h(x) = 1 / x! and a(η) = e^η.

    Examples
    --------
    At a rate of 1, the probability of x is 1 / (e x!).

    >>> PoissonFamily().log_density([0, 1], PoissonFamily().natural(1))
    array([-1., -1.])
    """

    @checked(rate=positive)
    def natural(self, rate: float) -> Array:
        """η = log(rate).

        Parameters
        ----------
        rate : float
            The mean count, above 0.

        Returns
        -------
        eta : array of shape (1,)
        """
        return np.log([rate])

    @checked(x=whole_numbers)
    def sufficient_statistics(self, x: Array) -> Array:
        return x[:, None].astype(float)

    @checked(x=whole_numbers)
    def log_base_measure(self, x: Array) -> Array:
        return -gammaln(x + 1)

    @checked(natural_parameters, result=float)
    def log_normalizer(self, eta: Array) -> float:
        return np.exp(eta[0])

    def prior_log_normalizer(self, lambda_: Array, nu: float) -> float:
        [shape] = lambda_  # The prior on the rate is Gamma(λ, ν).
        return float(gammaln(shape) - shape * np.log(nu)) if shape > 0 else np.inf


class GaussianFamily(ExponentialFamily):
    """Real numbers. t(x) = (x, x²), h(x) = 1 / √(2π) and a(η) = -η₁² / (4 η₂) - ½ log(-2 η₂).

    Parameters
    ----------
    origin : float
        x is measured from here. A mean over 100,000 deviations away is refused, since x² then
        keeps too few digits to hold the variance.

    Examples
    --------
    >>> GaussianFamily().natural(mu=6, var=2)
    array([ 3.  , -0.25])
    """

    size = 2

    @checked(origin=real)  # type: ignore[misc]
    def __init__(self, origin: float = 0.0) -> None:
        self.origin = origin

    @checked(mu=real, var=positive)
    def natural(self, mu: float, var: float) -> Array:
        """η = (μ / σ², -1 / (2σ²)).

        Parameters
        ----------
        mu, var : float
            The mean and the variance.

        Returns
        -------
        eta : array of shape (2,)
        """
        return np.array([mu - self.origin, -0.5]) / var

    @checked(x=reals)
    def sufficient_statistics(self, x: Array) -> Array:
        z = x - self.origin
        return np.array([z, z**2]).T

    @checked(x=reals)
    def log_base_measure(self, x: Array) -> Array:
        return np.full(len(x), -np.log(2 * np.pi) / 2)

    @checked(natural_parameters, then=of_a_gaussian, result=float)
    def log_normalizer(self, eta: Array) -> float:
        return -(eta[0] ** 2) / (4 * eta[1]) - np.log(-2 * eta[1]) / 2

    @checked(of_a_gaussian_prior, result=float)
    def prior_log_normalizer(self, lambda_: Array, nu: float) -> float:
        # The prior on the mean and the precision is a normal-gamma.
        mean, mean_square = lambda_ / nu
        shape, rate = (nu + 3) / 2, nu * (mean_square - mean**2) / 2
        if rate <= 0:
            return np.inf
        return np.log(np.pi / (2 * nu)) / 2 + gammaln(shape) - shape * np.log(rate)


class ConjugatePrior:
    """p(η | λ, ν) = exp(λ · η - ν a(η) - b(λ, ν)): ν imagined points whose t(x) sum to λ.

    Parameters
    ----------
    family : ExponentialFamily
        The likelihood.
    lambda_ : array of shape (size,)
        The sum of t(x) over the imagined observations.
    nu : float
        How many observations are imagined.

    Examples
    --------
    >>> from tfml.probability import PoissonFamily
    >>> ConjugatePrior(PoissonFamily(), lambda_=2, nu=1).update([4, 6])
    ConjugatePrior(PoissonFamily, lambda_=[12.0], nu=3)
    """

    @checked(imagined_sums, nu=positive, result=normalised)  # type: ignore[misc]
    def __init__(self, family: ExponentialFamily, lambda_: Array, nu: float) -> None:
        self.family, self.lambda_, self.nu = family, lambda_, nu
        self.log_normalizer = family.prior_log_normalizer(lambda_, nu)

    def __repr__(self) -> str:
        family = type(self.family).__name__
        return f"ConjugatePrior({family}, lambda_={self.lambda_.tolist()}, nu={self.nu:.10g})"

    def update(self, x: Any) -> Self:
        """The posterior has λ + Σ t(x) and ν + N. This one line serves every family.

        Parameters
        ----------
        x : array of shape (N,)
            The observations.

        Returns
        -------
        posterior : ConjugatePrior
            A new object. The prior stays as it was.
        """
        t = self.family.sufficient_statistics(x)
        return type(self)(self.family, self.lambda_ + t.sum(axis=0), self.nu + len(t))

    def log_evidence(self, x: Any) -> float:
        """log p(x) = Σ log h(x) + b(posterior) - b(prior). For one x, it is the predictive.

        Parameters
        ----------
        x : array of shape (N,)
            The observations.

        Returns
        -------
        log_p : float
        """
        gain = self.update(x).log_normalizer - self.log_normalizer
        return float(self.family.log_base_measure(x).sum() + gain)

    @checked(natural_parameters, result=float)
    def logpdf(self, eta: Array) -> float:
        """log p(η) = λ · η - ν a(η) - b(λ, ν).

        Parameters
        ----------
        eta : array of shape (size,)
            The natural parameters.

        Returns
        -------
        log_p : float
        """
        return self.lambda_ @ eta - self.nu * self.family.log_normalizer(eta) - self.log_normalizer

    @property
    def mean_statistics(self) -> Array:
        """λ / ν, the expected t(x) of the next observation."""
        return self.lambda_ / self.nu
