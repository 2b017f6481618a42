"""Gaussian mixtures for people with data."""

import warnings
from collections.abc import Iterable
from itertools import islice
from typing import Any, Self

import numpy as np
from sklearn.base import DensityMixin
from sklearn.exceptions import ConvergenceWarning

from tfml._base.estimator import Estimator
from tfml._base.labels import aligned
from tfml._base.progress import progress_bar
from tfml._base.validation import (
    Seed,
    as_matrix,
    check_integer,
    check_number,
    check_number_or_auto,
    check_option,
    generator,
)
from tfml.cluster.groups import check_cluster_count
from tfml.cluster.mixture.em import (
    COVARIANCE_TYPES,
    EMStep,
    Mixture,
    em_steps,
    expectation,
)
from tfml.cluster.mixture.floors import variance_floor
from tfml.cluster.mixture.starts import closest_labels, from_labels, kmeans_labels
from tfml.probability.gaussians.lecture import mvn_sample


class GaussianMixture(DensityMixin, Estimator):
    """Model the data as ``n_components`` Gaussians, with "full" or "diag" covariances.

    EM starts from k-means, or from ``means_init``, and stops when the mean log-likelihood gains
    less than ``tol``. No variance falls below ``reg_covar`` times that feature's variance within
    the starting clusters, so that floor follows the units of X. The columns need no scaling.
    "auto" is 1e-6, and also keeps a component from shrinking onto one value of a flag or a count.

    After ``fit``: ``weights_``, ``means_``, ``covariances_``, ``converged_``, ``n_iter_``, and
    ``log_likelihoods_``, the mean log-likelihood at the start and after each step.
    """

    def __init__(
        self,
        n_components: int = 1,
        *,
        covariance_type: str = "full",
        tol: float = 1e-4,
        reg_covar: float | str = "auto",
        max_iter: int = 500,
        n_init: int = 1,
        means_init: Any = None,
        random_state: Seed = None,
    ) -> None:
        self.n_components = n_components
        self.covariance_type = covariance_type
        self.tol = tol
        self.reg_covar = reg_covar
        self.max_iter = max_iter
        self.n_init = n_init
        self.means_init = means_init
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        check_option("covariance_type", self.covariance_type, COVARIANCE_TYPES)
        check_integer("max_iter", self.max_iter)
        check_number("tol", self.tol)
        reg_covar = check_number_or_auto("reg_covar", self.reg_covar)
        n_init = check_integer("n_init", self.n_init)
        values, rng = as_matrix(X, min_rows=2), generator(self.random_state)
        K = check_cluster_count(values, self.n_components, "n_components")
        columns = np.ascontiguousarray(values.T)

        starts = [
            from_labels(columns, labels, K, self.covariance_type == "diag")
            for labels in self._starting_labels(X, values, K, n_init, rng)
        ]
        floor = variance_floor(columns, starts[0], reg_covar)
        runs = (self._climb(columns.T, start, floor) for start in starts)
        end, history = max(runs, key=lambda run: run[0].log_likelihood)

        converged = abs(history[-1] - history[-2]) < self.tol
        if self.tol and not converged:
            warnings.warn(
                f"EM was still gaining after max_iter={self.max_iter} steps. Raise max_iter.",
                ConvergenceWarning,
                stacklevel=2,
            )
        self.weights_, self.means_, self.covariances_ = end.weights, end.means, end.covs
        self.log_likelihoods_, self.n_iter_ = np.array(history), len(history) - 1
        self.converged_ = converged
        self._note_columns(X, values.shape[1])
        return self

    def _starting_labels(
        self, X: Any, values: np.ndarray, K: int, n_init: int, rng: np.random.Generator
    ) -> Iterable[np.ndarray]:
        if self.means_init is None:
            return islice(kmeans_labels(values, K, rng), n_init)
        means = as_matrix(aligned(self.means_init, X, "means_init", "X"), "means_init")
        if means.shape != (K, values.shape[1]):
            raise ValueError(f"means_init must be {K, values.shape[1]}; got {means.shape}.")
        return [closest_labels(values, means)]

    def _climb(
        self, values: np.ndarray, start: Mixture, floor: np.ndarray | None
    ) -> tuple[EMStep, list[float]]:
        history: list[float] = []
        for step in progress_bar(em_steps(values, *start, self.max_iter, floor), description="EM"):
            history.append(step.log_likelihood)
            if len(history) > 1 and abs(history[-1] - history[-2]) < self.tol:
                break
        return step, history

    def predict_proba(self, X: Any) -> np.ndarray:
        """The responsibility of each component for each example, (m, K)."""
        return self._expectation(X)[0].T

    def predict(self, X: Any) -> np.ndarray:
        """The most likely component of each example."""
        return self._expectation(X)[0].argmax(axis=0)

    def fit_predict(self, X: Any, y: Any = None) -> np.ndarray:
        return self.fit(X).predict(X)

    def score_samples(self, X: Any) -> np.ndarray:
        """log p(x) for each example."""
        return self._expectation(X)[1]

    def score(self, X: Any, y: Any = None) -> float:
        """The mean of log p(x)."""
        return float(self.score_samples(X).mean())

    def bic(self, X: Any) -> float:
        """−2 log L + (number of parameters) · log m. Lower is better."""
        log_density = self.score_samples(X)
        return float(-2 * log_density.sum() + self._n_parameters() * np.log(len(log_density)))

    def aic(self, X: Any) -> float:
        """−2 log L + 2 · (number of parameters). Lower is better."""
        return float(-2 * self.score_samples(X).sum() + 2 * self._n_parameters())

    def sample(
        self, n_samples: int = 1, random_state: Seed = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """New examples (n_samples, n), and the component of each.

        Without a ``random_state`` of its own, it uses the model's.
        """
        self._check_fitted()
        rng = generator(self.random_state if random_state is None else random_state)
        K = len(self.weights_)
        labels = rng.choice(K, check_integer("n_samples", n_samples), p=self.weights_)
        X = np.empty((n_samples, self.n_features_in_))
        for k, count in zip(*np.unique(labels, return_counts=True), strict=True):
            Sigma = self.covariances_[k]
            Sigma = np.diag(Sigma) if Sigma.ndim == 1 else Sigma
            X[labels == k] = mvn_sample(self.means_[k], Sigma, count, rng)
        return X, labels

    def _expectation(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        columns = self._new_matrix(X).T
        return expectation(columns, Mixture(self.weights_, self.means_, self.covariances_))

    def _n_parameters(self) -> int:
        K, n = self.means_.shape
        in_covariance = n if self.covariances_.ndim == 2 else n * (n + 1) // 2
        return K - 1 + K * (n + in_covariance)
