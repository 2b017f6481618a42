"""Conjugate priors for a coin and a die. An update adds the counts to the pseudocounts."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, gammaln

from tfml._base.saving import Saveable
from tfml._base.validation import Seed, as_vector, check_integer, check_number, generator
from tfml.probability._outcomes import as_outcomes, by_outcome, positions_of, sorted_if_numbered
from tfml.probability._tables import as_distribution, as_table, check_same_shape, weighted_logs


def log_beta(alpha: np.ndarray) -> float:
    """log B(α) = Σ_k log Γ(α_k) - log Γ(Σ_k α_k), the normaliser of a Beta or a Dirichlet."""
    return float(gammaln(alpha).sum() - gammaln(alpha.sum()))


def beta_map(x: ArrayLike, a: float, b: float) -> float:
    """μ = (N₁ + a - 1) / (N + a + b - 2), the posterior's mode after the 0s and 1s in x."""
    return Beta(a, b).update(x).mode


def beta_log_evidence(x: ArrayLike, a: float, b: float) -> float:
    """log p(x) = log B(a + N₁, b + N₀) - log B(a, b), for the 0s and 1s of x in their order."""
    return Beta(a, b).log_evidence(x)


class Dirichlet(Saveable):
    """p(θ) = Π_k θ_k^(α_k - 1) / B(α): a belief about the probabilities of outcomes 0 to K - 1.

    Data is either ``x``, the outcomes one by one, or ``counts=``, how often each occurred. If
    ``alpha`` is a Series, its labels name the outcomes.
    """

    _labels: list[Any] | None = None

    def __init__(self, alpha: ArrayLike) -> None:
        alpha = sorted_if_numbered(alpha)
        self.alpha = as_table(alpha, "alpha", ndim=1).copy()
        if len(self.alpha) < 2 or not self.alpha.all():
            raise ValueError(f"alpha needs two or more pseudocounts, all above 0; got {alpha!r}.")
        if hasattr(alpha, "axes"):
            self._labels = alpha.axes[0].tolist()

    def __repr__(self) -> str:
        return f"Dirichlet(alpha={np.array2string(self.alpha, separator=', ')})"

    def update(self, x: ArrayLike | None = None, *, counts: ArrayLike | None = None) -> Self:
        """The posterior Dirichlet(α + N), as a new object."""
        if x is not None and counts is None:
            if self._labels:
                labels = np.ravel(np.asarray(x, dtype=object)).tolist()
                x = positions_of(labels, self._outcomes(labels), "An outcome of x")
            counts = np.bincount(as_outcomes(x, len(self.alpha)), minlength=len(self.alpha))
        elif x is not None or counts is None:
            raise ValueError("Give either x, the outcomes one by one, or counts=, their totals.")
        counts = as_table(self._in_order(counts, "counts"), "counts", ndim=1)
        check_same_shape(self.alpha, counts, "alpha and counts")
        posterior = type(self)(self.alpha + counts)
        posterior._labels = self._labels
        return posterior

    def log_evidence(self, x: ArrayLike | None = None, *, counts: ArrayLike | None = None) -> float:
        """log B(α + N) - log B(α), the log marginal likelihood of one sequence of outcomes."""
        return log_beta(self.update(x, counts=counts).alpha) - log_beta(self.alpha)

    @property
    def mean(self) -> np.ndarray:
        """E[θ_k] = α_k / Σ α"""
        return self.alpha / self.alpha.sum()

    @property
    def predictive(self) -> np.ndarray:
        """The probability that the next outcome is k. It equals the mean."""
        return self.mean

    @property
    def mode(self) -> np.ndarray:
        """θ_k = (α_k - 1) / (Σ α - K). Of two outcomes, one with α_k < 1 gets θ_k = 0."""
        excess = np.maximum(self.alpha - 1, 0)
        if len(excess) == 2 and self.alpha.min() < 1 <= self.alpha.max():
            return np.eye(2)[self.alpha.argmax()]
        if self.alpha.min() < 1 or not excess.any():
            raise ValueError(
                f"With pseudocounts {self.alpha.tolist()} the density has no single highest "
                "point. Use the mean, or pseudocounts above 1."
            )
        return excess / excess.sum()

    @property
    def variance(self) -> np.ndarray:
        return self.mean * (1 - self.mean) / (self.alpha.sum() + 1)

    def logpdf(self, theta: ArrayLike) -> Any:
        """The log density at θ (K,), or at each row of θ (N, K)."""
        labelled = self._in_order(theta, "theta") if self._labels else sorted_if_numbered(theta)
        theta = as_distribution(labelled, "theta", by_rows=True)
        if theta.shape[-1] != len(self.alpha):
            raise ValueError(f"theta needs {len(self.alpha)} entries, but has shape {theta.shape}.")
        return weighted_logs(self.alpha - 1, theta) - log_beta(self.alpha)

    def pdf(self, theta: ArrayLike) -> Any:
        return np.exp(self.logpdf(theta))

    def sample(self, n: int, random_state: Seed = None) -> np.ndarray:
        """An (n, K) array of draws."""
        return generator(random_state).dirichlet(self.alpha, check_integer("n", n))

    def _outcomes(self, labels: Sequence[Any]) -> Sequence[Any]:
        """The outcomes as these labels call them: by name, or else by number."""
        names = self._labels or []
        return range(len(self.alpha)) if set(names).isdisjoint(labels) else names

    def _in_order(self, table: Any, name: str) -> Any:
        labels = table.axes[-1] if hasattr(table, "axes") else []
        return by_outcome(table, self._outcomes(labels), name)


class Beta(Saveable):
    """p(μ) = μ^(a-1) (1 - μ)^(b-1) / B(a, b): a belief about the probability of a 1.

    It is a Dirichlet with two outcomes. Data is either ``x``, the 0s and 1s one by one, or the
    totals ``ones=`` and ``zeros=``.
    """

    def __init__(self, a: float, b: float) -> None:
        self.a = check_number("a", a, above_low=True)
        self.b = check_number("b", b, above_low=True)

    def __repr__(self) -> str:
        return f"Beta(a={self.a:.10g}, b={self.b:.10g})"

    @property
    def _dirichlet(self) -> Dirichlet:
        return Dirichlet([self.b, self.a])

    def update(self, x: ArrayLike | None = None, *, ones: float = 0, zeros: float = 0) -> Self:
        """The posterior Beta(a + N₁, b + N₀), as a new object."""
        totals = [check_number("zeros", zeros), check_number("ones", ones)]
        posterior = self._dirichlet.update([] if x is None else x).update(counts=totals)
        return type(self)(posterior.alpha[1], posterior.alpha[0])

    def log_evidence(
        self, x: ArrayLike | None = None, *, ones: float = 0, zeros: float = 0
    ) -> float:
        """The log marginal likelihood of one sequence of 0s and 1s."""
        posterior = self.update(x, ones=ones, zeros=zeros)
        return log_beta(posterior._dirichlet.alpha) - log_beta(self._dirichlet.alpha)

    @property
    def mean(self) -> float:
        """E[μ] = a / (a + b)"""
        return float(self._dirichlet.mean[1])

    @property
    def predictive(self) -> float:
        """The probability that the next outcome is 1. It equals the mean."""
        return self.mean

    @property
    def mode(self) -> float:
        """(a - 1) / (a + b - 2), or the end at which the density is infinite."""
        return float(self._dirichlet.mode[1])

    @property
    def variance(self) -> float:
        return float(self._dirichlet.variance[1])

    def interval(self, probability: float = 0.95) -> tuple[float, float]:
        """The central interval that holds μ with this probability."""
        tail = (1 - check_number("probability", probability, high=1)) / 2
        low, high = betaincinv(self.a, self.b, [tail, 1 - tail])
        return float(low), float(high)

    def logpdf(self, mu: ArrayLike) -> Any:
        """The log density at each μ. It is -∞ outside 0 to 1."""
        mu = np.asarray(mu, dtype=float)
        inside = as_vector(mu.clip(0, 1).ravel(), "mu").reshape(mu.shape)
        alpha = np.array([self.a, self.b])
        theta = np.moveaxis(np.array([inside, 1 - inside]), 0, -1)
        log_p = weighted_logs(alpha - 1, theta) - log_beta(alpha)
        return np.where(mu == inside, log_p, -np.inf)[()]

    def pdf(self, mu: ArrayLike) -> Any:
        return np.exp(self.logpdf(mu))

    def sample(self, n: int, random_state: Seed = None) -> np.ndarray:
        return generator(random_state).dirichlet([self.b, self.a], check_integer("n", n))[:, 1]
