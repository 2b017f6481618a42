"""Less work for naive Bayes' formulas when it predicts."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from tfml._base.blocks import shifted_blocks
from tfml.probability.gaussians.lecture import mvn_logpdf
from tfml.probability.naive_bayes.lecture import nb_log_posterior


class WordEvidence:
    """For a filter with a large vocabulary that is given a few messages at a time.

    Each call of the formula takes the log of all of phi. But the log joint is linear in x, so the
    formula is asked once about the empty text and each single word, and its answers are added up.
    """

    def __init__(self, prior: np.ndarray, phi: np.ndarray, features: str) -> None:
        self.prior, self.phi = prior, phi
        self.features = "counts" if features == "counts" else "binary"

    def log_joint(self, X: Any) -> np.ndarray:
        """``nb_log_posterior(X, prior, phi, normalize=False)``"""
        # The size of a sparse matrix is the number of entries that it stores.
        if self.phi.size > 2000 and X.size <= 4 * X.shape[1] and self._answers:
            of_no_words, of_each_word = self._answers
            return X @ of_each_word + of_no_words
        return self._ask(X)

    @cached_property
    def _answers(self) -> tuple[np.ndarray, np.ndarray] | None:
        if not (self.prior.all() and self.phi.min() > 0 and self.phi.max() < 1):
            return None  # Infinities do not add up.
        D = self.phi.shape[1]
        log_joint = self._ask(sparse.eye_array(D + 1, D, k=-1, format="csr"))
        return log_joint[0].copy(), np.ascontiguousarray(log_joint[1:] - log_joint[0])

    def _ask(self, X: Any) -> np.ndarray:
        return nb_log_posterior.unchecked(
            X, self.prior, self.phi, features=self.features, normalize=False
        )


def measurement_evidence(
    X: np.ndarray, origin: np.ndarray, mu: np.ndarray, var: np.ndarray
) -> np.ndarray:
    """``mvn_logpdf(X - origin, mu[k], var[k])`` in each column k.

    For a large table in many classes, such as images, the formula is asked only about the origin.
    The change from there restates its squared distance, multiplied out for all classes at once.
    """
    classes = list(zip(mu, var, strict=True))
    if X.size * len(mu) < 100_000:
        return np.transpose([mvn_logpdf.unchecked(X - origin, *each) for each in classes])
    at_origin = np.array([mvn_logpdf.unchecked(0 * origin[None], *each) for each in classes])
    log_p, by_z, by_square = np.empty((len(mu), len(X))), mu / var, -0.5 / var
    for rows, z in shifted_blocks(X, origin, at_least=64):
        log_p[:, rows] = by_z @ z.T + by_square @ np.square(z, out=z).T + at_origin
    return log_p.T
