"""Gaussian mixtures for people with data."""

import warnings
from itertools import chain, islice
from typing import Any, Self

import numpy as np
from sklearn.base import DensityMixin
from sklearn.exceptions import ConvergenceWarning

from tfml._base.columns import ColumnKinds, Columns, read_columns
from tfml._base.estimator import Estimator
from tfml._base.labels import aligned, row_weights
from tfml._base.progress import progress_bar
from tfml._base.rounding import with_exact_constants
from tfml._base.validation import (
    Seed,
    as_matrix,
    check_integer,
    check_number,
    check_number_or_auto,
    generator,
)
from tfml.cluster.groups import check_cluster_count
from tfml.cluster.mixture.checks import USE_DIAGONALS, by_columns, covariance_kind
from tfml.cluster.mixture.floors import Limits, limits_of, variance_floor
from tfml.cluster.mixture.lecture import EMStep, Mixture, em_steps, gmm_e_step
from tfml.cluster.mixture.starts import closest_labels, from_labels, kmeans_labels
from tfml.probability.gaussians.checks import check_room_for_covariances
from tfml.probability.gaussians.lecture import mvn_sample
from tfml.similarity.tables import refuse_distance_table

_JUDGED_ROWS = 5000


class GaussianMixture(DensityMixin, Estimator):
    """p(x) = Σₖ πₖ N(x; μₖ, Σₖ): a mixture of Gaussians, fitted by EM. The columns need no scaling.

    Parameters
    ----------
    n_components : int
        The number of Gaussians, K.
    covariance_type : {"full", "diag"}
        Diagonal covariances have fewer parameters, and cannot tilt.
    tol : float
        EM stops when a step raises the mean log-likelihood by less than this.
    reg_covar : float or "auto"
        No variance falls below this share of that feature's variance within the starting clusters.
        "auto" is 1e-6 or less, and also keeps a component from shrinking onto one value of a flag
        or count.
    max_iter : int
        The most steps of EM. Reaching it gives a warning.
    n_init : int
        How many starts from k-means to try. The likeliest result is kept.
    means_init : array of shape (K, n), optional
        Start by giving each example to the closest of these, and not by k-means.
    random_state : int, Generator or None
        The same number gives the same fit.
    column_kinds : str, list or dict, optional
        "measurement", "count", "flag" or "category": one for all columns, one for each, or a dict
        by name or position. A column that you call a measurement gets no floor from its step. All
        columns must hold numbers.

    Attributes
    ----------
    weights_, means_ : arrays of shapes (K,) and (K, n)
    covariances_ : array of shape (K, n, n), or (K, n) if they are diagonal
    log_likelihoods_ : array of shape (``n_iter_`` + 1,)
        The mean log-likelihood at the start and after each step.
    n_iter_ : int
    converged_ : bool
    column_kinds_ : array of shape (n,)
        The kind of each column.

    Examples
    --------
    >>> model = GaussianMixture(2, means_init=[[0], [20]]).fit([[0], [2], [20], [24]])
    >>> model.means_.ravel().round(3), model.covariances_.ravel().round(3)
    (array([ 1., 22.]), array([1., 4.]))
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
        column_kinds: ColumnKinds = None,
    ) -> None:
        self.n_components = n_components
        self.covariance_type = covariance_type
        self.tol = tol
        self.reg_covar = reg_covar
        self.max_iter = max_iter
        self.n_init = n_init
        self.means_init = means_init
        self.random_state = random_state
        self.column_kinds = column_kinds

    def fit(self, X: Any, y: Any = None) -> Self:
        """Run EM from each start, and keep the likeliest mixture.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.
        y : ignored

        Returns
        -------
        self
        """
        covariance_kind(self.covariance_type, "covariance_type")
        check_integer("max_iter", self.max_iter)
        check_number("tol", self.tol)
        reg_covar = check_number_or_auto("reg_covar", self.reg_covar)
        n_init = check_integer("n_init", self.n_init)
        refuse_distance_table(X)
        values, rng = as_matrix(X, min_rows=2), generator(self.random_state)
        K = check_cluster_count(values, self.n_components, "n_components")
        if full := self.covariance_type == "full":
            # A step holds the old matrices and the new, their eigenvectors, and products of those.
            check_room_for_covariances(8 * K + 4, values.shape[1], USE_DIAGONALS)
        columns = self._read(X, values)
        values = with_exact_constants(values, columns.rounding)
        limits = limits_of(values, columns, full)
        labellings = self._starting_labels(X, values, K, limits, n_init, rng)
        examples = by_columns(values)

        starts = (from_labels(examples, labels, K, self.covariance_type) for labels in labellings)
        floor = variance_floor(examples, first := next(starts), reg_covar, limits)
        runs = (self._run_em(examples, start, floor) for start in chain([first], starts))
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
        self.converged_, self.column_kinds_ = converged, columns.kinds
        self._note_columns(X, values.shape[1])
        return self

    def _read(self, X: Any, values: np.ndarray) -> Columns:
        """The kinds of the columns. A category that holds numbers counts as those numbers."""
        columns = read_columns(X, self.column_kinds, most_rows=_JUDGED_ROWS)
        # A value too rare for those rows still has a step, so such columns are read whole.
        again = np.union1d(columns.of_kind("flag", "count"), list(columns.levels)).astype(int)
        if len(again) and (columns.levels or len(values) > _JUDGED_ROWS):
            whole = read_columns(values[:, again], most_rows=None)
            for name in "steps", "lowest", "highest":
                getattr(columns, name)[again] = getattr(whole, name)
        return columns

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        if self.__sklearn_is_fitted__() and "column_kinds_" not in state:
            self.column_kinds_ = np.full(self.n_features_in_, "measurement", dtype=object)

    def _starting_labels(
        self,
        X: Any,
        values: np.ndarray,
        K: int,
        limits: Limits,
        n_init: int,
        rng: np.random.Generator,
    ) -> list[np.ndarray]:
        if self.means_init is None:
            tilted = self.covariance_type == "full"
            return list(islice(kmeans_labels(values, K, limits, tilted, rng), n_init))
        means = as_matrix(aligned(self.means_init, X, "means_init", "X"), "means_init")
        if means.shape != (K, values.shape[1]):
            raise ValueError(f"means_init must be {K, values.shape[1]}; got {means.shape}.")
        return [closest_labels(values, means, limits)]

    def _run_em(
        self, values: np.ndarray, start: Mixture, floor: np.ndarray | None
    ) -> tuple[EMStep, list[float]]:
        history: list[float] = []
        for step in progress_bar(em_steps(values, *start, self.max_iter, floor), description="EM"):
            history.append(step.log_likelihood)
            if len(history) > 1 and abs(history[-1] - history[-2]) < self.tol:
                break
        return step, history

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each component's responsibility for each example.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.

        Returns
        -------
        gamma : array of shape (m, K)
        """
        return self._e_step(X)[0]

    def predict(self, X: Any) -> np.ndarray:
        """The most likely component of each example.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.

        Returns
        -------
        labels : array of shape (m,)
        """
        return self._e_step(X)[0].argmax(axis=1)

    def fit_predict(self, X: Any, y: Any = None) -> np.ndarray:
        """Fit the mixture, and give each example's most likely component.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.
        y : ignored

        Returns
        -------
        labels : array of shape (m,)
        """
        return self.fit(X).predict(X)

    def score_samples(self, X: Any) -> np.ndarray:
        """log p(x) for each example.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.

        Returns
        -------
        log_p : array of shape (m,)
        """
        return self._e_step(X)[1]

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """The mean of log p(x). Higher is better.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.
        y : ignored
        sample_weight : array of shape (m,), optional
            How much each row counts.

        Returns
        -------
        score : float
        """
        log_p = self.score_samples(X)
        return float(np.average(log_p, weights=row_weights(sample_weight, X, len(log_p))))

    def bic(self, X: Any) -> float:
        """−2 log L + (number of parameters) · log m. Lower is better.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.

        Returns
        -------
        bic : float
        """
        log_density = self.score_samples(X)
        return float(-2 * log_density.sum() + self._n_parameters() * np.log(len(log_density)))

    def aic(self, X: Any) -> float:
        """−2 log L + 2 · (number of parameters). Lower is better.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.

        Returns
        -------
        aic : float
        """
        return float(-2 * self.score_samples(X).sum() + 2 * self._n_parameters())

    def sample(
        self, n_samples: int = 1, random_state: Seed = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Draw new examples from the mixture.

        Parameters
        ----------
        n_samples : int
            How many to draw.
        random_state : int, Generator or None
            By default it is the model's own.

        Returns
        -------
        X : array of shape (n_samples, n)
        labels : array of shape (n_samples,)
            The component that each came from.
        """
        self._check_fitted()
        rng = generator(self.random_state if random_state is None else random_state)
        K = len(self.weights_)
        labels = rng.choice(K, check_integer("n_samples", n_samples), p=self.weights_)
        X = np.empty((n_samples, self.n_features_in_))
        for k, count in zip(*np.unique(labels, return_counts=True), strict=True):
            mu, Sigma = self.means_[k], self.covariances_[k]
            if Sigma.ndim == 1:  # Its square matrix might not fit in memory.
                X[labels == k] = rng.normal(mu, np.sqrt(Sigma), (count, len(mu)))
            else:
                X[labels == k] = mvn_sample(mu, Sigma, count, rng)
        return X, labels

    def _e_step(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        values = self._new_matrix(X)
        mixture = self.weights_, self.means_, self.covariances_
        return gmm_e_step(values, *mixture, with_log_density=True)

    def _n_parameters(self) -> int:
        K, n = self.means_.shape
        in_covariance = n if self.covariances_.ndim == 2 else n * (n + 1) // 2
        return K - 1 + K * (n + in_covariance)
