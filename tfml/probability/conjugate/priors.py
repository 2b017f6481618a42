"""The Beta and the Dirichlet as objects, which hold a belief and update it."""

from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from tfml._base.saving import Saveable
from tfml._base.validation import Seed, as_vector, check_integer, check_number, generator
from tfml.probability.conjugate import checks
from tfml.probability.conjugate.lecture import (
    dirichlet_log_evidence,
    dirichlet_logpdf,
    dirichlet_mode,
    dirichlet_moments,
    dirichlet_posterior,
)


class Dirichlet(Saveable):
    """p(θ) = Π_k θ_k^(α_k - 1) / B(α): a belief about the probabilities of outcomes 0 to K - 1.

    Parameters
    ----------
    alpha : array of shape (K,)
        The pseudocounts, all above 0. The labels of a Series name the outcomes.

    Examples
    --------
    >>> Dirichlet([1, 1, 1]).update([0, 0]).predictive
    array([0.6, 0.2, 0.2])
    """

    _labels: list[Any] | None = None

    def __init__(self, alpha: ArrayLike) -> None:
        self.alpha = checks.pseudocounts(alpha, "alpha").copy()
        if hasattr(alpha, "axes"):
            self._labels = checks.names_in(alpha)

    def __repr__(self) -> str:
        return f"Dirichlet(alpha={np.array2string(self.alpha, separator=', ')})"

    def update(self, x: ArrayLike | None = None, *, counts: ArrayLike | None = None) -> Self:
        """The posterior, Dirichlet(α + N).

        Parameters
        ----------
        x, counts : arrays of shapes (N,) and (K,)
            Give one of the two: the outcomes one by one, or how often each occurred.

        Returns
        -------
        posterior : Dirichlet
            A new object. The prior stays as it was.
        """
        posterior = copy(self)
        posterior.alpha = dirichlet_posterior(self._counts(x, counts), self.alpha)
        return posterior

    def log_evidence(self, x: ArrayLike | None = None, *, counts: ArrayLike | None = None) -> float:
        """log B(α + N) - log B(α), the log marginal likelihood of one sequence of outcomes.

        Parameters
        ----------
        x, counts : arrays of shapes (N,) and (K,)
            Give one of the two: the outcomes one by one, or how often each occurred.

        Returns
        -------
        log_p : float
        """
        return dirichlet_log_evidence(self._counts(x, counts), self.alpha)

    @property
    def mean(self) -> np.ndarray:
        """E[θ_k] = α_k / Σ α, which is also the probability that the next outcome is k."""
        return dirichlet_moments.unchecked(self.alpha)[0]

    predictive = mean

    @property
    def mode(self) -> np.ndarray:
        """θ_k = (α_k - 1) / (Σ α - K). Of two outcomes, one with α_k < 1 gets θ_k = 0."""
        return dirichlet_mode(self.alpha)

    @property
    def variance(self) -> np.ndarray:
        """The variance of each θ_k."""
        return dirichlet_moments.unchecked(self.alpha)[1]

    def logpdf(self, theta: ArrayLike) -> Any:
        """The log of the density.

        Parameters
        ----------
        theta : array of shape (K,) or (N, K)
            The probabilities of the outcomes, or one such set in each row.

        Returns
        -------
        log_p : float, or array of shape (N,)
        """
        if self._labels:
            theta = checks.by_outcome(theta, self._labels, len(self.alpha), "theta")
        return dirichlet_logpdf(theta, self.alpha)

    def pdf(self, theta: ArrayLike) -> Any:
        """The density.

        Parameters
        ----------
        theta : array of shape (K,) or (N, K)
            The probabilities of the outcomes, or one such set in each row.

        Returns
        -------
        p : float, or array of shape (N,)
        """
        return np.exp(self.logpdf(theta))

    def sample(self, n: int, random_state: Seed = None) -> np.ndarray:
        """Draw values of θ.

        Parameters
        ----------
        n : int
            How many to draw.
        random_state : int, Generator or None
            The same number gives the same draws.

        Returns
        -------
        theta : array of shape (n, K)
        """
        return generator(random_state).dirichlet(self.alpha, check_integer("n", n))

    def _counts(self, x: Any, counts: Any) -> Any:
        K, names = len(self.alpha), self._labels or []
        if (x is None) == (counts is None):
            raise ValueError("Give either x, the outcomes one by one, or counts=, their totals.")
        if x is None:
            return checks.by_outcome(counts, names, K, "counts")
        if names:
            labels = np.ravel(np.asarray(x, dtype=object)).tolist()
            x = checks.positions_of(labels, names, K, "An outcome of x")
        return np.bincount(checks.as_outcomes(x, K), minlength=K)


class Beta(Saveable):
    """p(μ) = μ^(a-1) (1 - μ)^(b-1) / B(a, b): a belief about the probability of a 1.

    It is a Dirichlet with two outcomes, and uses the same formulas.

    Parameters
    ----------
    a, b : float
        The pseudocounts for ones and for zeros, both above 0.

    Examples
    --------
    >>> posterior = Beta(2, 2).update([1, 1, 1])
    >>> posterior, posterior.mode
    (Beta(a=5, b=2), 0.8)
    """

    def __init__(self, a: float, b: float) -> None:
        self.a, self.b = checks.positive(a, "a"), checks.positive(b, "b")

    def __repr__(self) -> str:
        return f"Beta(a={self.a:.10g}, b={self.b:.10g})"

    def update(self, x: ArrayLike | None = None, *, ones: float = 0, zeros: float = 0) -> Self:
        """The posterior, Beta(a + N₁, b + N₀).

        Parameters
        ----------
        x : array of shape (N,), optional
            The 0s and 1s, one by one.
        ones, zeros : float
            Totals, in place of x or as well as it.

        Returns
        -------
        posterior : Beta
            A new object. The prior stays as it was.
        """
        b, a = dirichlet_posterior.unchecked(self._counts(x, ones, zeros), self._alpha)
        return type(self)(a, b)

    def log_evidence(
        self, x: ArrayLike | None = None, *, ones: float = 0, zeros: float = 0
    ) -> float:
        """The log marginal likelihood of one sequence of 0s and 1s.

        Parameters
        ----------
        x : array of shape (N,), optional
            The 0s and 1s, one by one.
        ones, zeros : float
            Totals, in place of x or as well as it.

        Returns
        -------
        log_p : float
        """
        return dirichlet_log_evidence.unchecked(self._counts(x, ones, zeros), self._alpha)

    @property
    def mean(self) -> float:
        """E[μ] = a / (a + b), which is also the probability that the next outcome is 1."""
        return float(dirichlet_moments.unchecked(self._alpha)[0][1])

    predictive = mean

    @property
    def mode(self) -> float:
        """(a - 1) / (a + b - 2), or the end at which the density is infinite."""
        return float(dirichlet_mode(self._alpha)[1])

    @property
    def variance(self) -> float:
        """The variance of μ."""
        return float(dirichlet_moments.unchecked(self._alpha)[1][1])

    def interval(self, probability: float = 0.95) -> tuple[float, float]:
        """The central interval that holds μ with this probability.

        Parameters
        ----------
        probability : float
            From 0 to 1.

        Returns
        -------
        low, high : float
        """
        tail = (1 - check_number("probability", probability, high=1)) / 2
        low, high = betaincinv(self.a, self.b, [tail, 1 - tail])
        return float(low), float(high)

    def logpdf(self, mu: ArrayLike) -> Any:
        """The log of the density.

        Parameters
        ----------
        mu : float or array
            Values of μ.

        Returns
        -------
        log_p : float or array
            It is -∞ outside 0 to 1.
        """
        mu = np.asarray(mu, dtype=float)
        inside = as_vector(mu.clip(0, 1).ravel(), "mu")
        log_p = dirichlet_logpdf.unchecked(np.array([1 - inside, inside]).T, self._alpha)
        return np.where(mu.ravel() == inside, log_p, -np.inf).reshape(mu.shape)[()]

    def pdf(self, mu: ArrayLike) -> Any:
        """The density.

        Parameters
        ----------
        mu : float or array
            Values of μ.

        Returns
        -------
        p : float or array
        """
        return np.exp(self.logpdf(mu))

    def sample(self, n: int, random_state: Seed = None) -> np.ndarray:
        """Draw values of μ.

        Parameters
        ----------
        n : int
            How many to draw.
        random_state : int, Generator or None
            The same number gives the same draws.

        Returns
        -------
        mu : array of shape (n,)
        """
        return Dirichlet(self._alpha).sample(n, random_state)[:, 1]

    @property
    def _alpha(self) -> np.ndarray:
        return np.array([self.b, self.a])  # Outcome 0 comes first.

    def _counts(self, x: Any, ones: float, zeros: float) -> np.ndarray:
        totals = [check_number("zeros", zeros), check_number("ones", ones)]
        return np.bincount(checks.throws([] if x is None else x, "x"), minlength=2) + totals
