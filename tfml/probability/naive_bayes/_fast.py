"""Less work for naive Bayes' formulas."""

from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy import sparse

from tfml._base.tables import has_gaps
from tfml.probability.gaussians.lecture import mvn_logpdf
from tfml.probability.naive_bayes.features import deviations, filled
from tfml.probability.naive_bayes.lecture import class_sums, nb_log_posterior


def word_counts(X: Any, y: np.ndarray, K: int) -> np.ndarray:
    """``class_sums``, restated for the sparse table of a large collection of texts.

    Every entry is moved to its class's row, and making the table dense adds up those that meet.
    """
    if not sparse.issparse(X):
        return class_sums.unchecked(X, y, K)
    y, shape = y.astype(np.int32), (K, X.shape[1])
    if X.format == "coo":
        return sparse.coo_array((X.data, (y[X.row], X.col)), shape).toarray()
    if X.format == "csr":
        return sparse.coo_array((X.data, (y.repeat(np.diff(X.indptr)), X.indices)), shape).toarray()
    return sparse.csc_array((X.data, y.take(X.indices), X.indptr), shape).toarray()


class WordEvidence:
    """For a filter with a large vocabulary that is given a few messages at a time.

    Each call of the formula takes the log of all of phi. But a class's log odds are linear in x, so
    the formula is asked once about the empty text and each single word, and its answers added up.
    """

    def __init__(
        self, prior: np.ndarray, phi: np.ndarray, features: str, extra: np.ndarray | None = None
    ) -> None:
        features = "counts" if features == "counts" else "binary"
        self.prior, self.phi, self.extra = prior, phi, extra
        self.formula = partial(nb_log_posterior.unchecked, prior=prior, phi=phi, features=features)

    def scores(self, X: Any) -> np.ndarray:
        """``nb_log_posterior(X, prior, phi)``, but for a number that is added to each row.

        ``extra`` (K, D) is added for each word that is present.
        """
        N, D = X.shape  # The size of a sparse X is the number of entries that it stores.
        if (X.size > 4 * D and N < D) or not self._answers:  # Many texts, but still more words.
            return self.formula(X) + (0 if self.extra is None else X @ self.extra.T)
        of_no_words, of_each_word = self._answers
        scores = np.asfortranarray(X @ of_each_word)  # Sums over a few classes are then quick.
        scores += of_no_words
        return scores

    def scores_with_gaps(self, X: np.ndarray) -> np.ndarray:
        """A word's presence and its absence are counted as two words, and a gap is neither."""
        present, absent = np.abs(X) > 0, X == 0
        both, phi = 1.0 * np.hstack([present, absent]), np.hstack([self.phi, 1 - self.phi])
        log_p = self.formula(both, phi=phi, features="counts")
        return log_p if self.extra is None else log_p + present @ self.extra.T

    @cached_property
    def _answers(self) -> tuple[np.ndarray, np.ndarray] | None:
        if not (self.prior.all() and self.phi.all() and (self.phi < 1).all()):
            return None  # Infinities do not add up.
        D = self.phi.shape[1]
        log_p = self.formula(sparse.eye_array(D + 1, D, k=-1, format="csr"))
        if self.extra is not None:
            log_p[1:] += self.extra.T
        return log_p[0].copy(), np.subtract(log_p[1:], log_p[0], order="C")


class MeasurementEvidence:
    """For a large table in many classes, such as images.

    The formula is asked only about the origin. The change from there restates its squared distance,
    multiplied out for all classes at once.
    """

    def __init__(self, origin: np.ndarray, mu: np.ndarray, var: np.ndarray) -> None:
        self.origin, self.mu, self.var = origin, mu, var
        self.by_z, self.by_square = mu / var, -0.5 / var
        classes, zero = zip(mu, var, strict=True), np.zeros((1, len(origin)))
        self.at_origin = np.array([mvn_logpdf.unchecked(zero, *each) for each in classes])

    def scores(self, X: Any) -> np.ndarray:
        """``mvn_logpdf(X - origin, mu[k], var[k])`` in each column k, without X's gaps."""
        log_p = np.empty((len(self.at_origin), X.shape[0]))
        for rows, z in deviations(filled(X, self.origin), self.origin, at_least=64):
            log_p[:, rows] = self.by_z @ z.T + self.by_square @ (z * z).T
        if has_gaps(X):  # They were filled with the origin, whose terms are taken back.
            log_p += (np.log(self.var * 2 * np.pi) + self.mu**2 / self.var) / 2 @ np.isnan(X).T
        return (log_p + self.at_origin).T
