"""Classifying texts a few at a time, without taking the log of all of phi for each call.

The job is a filter with a large vocabulary that is given messages as they arrive. No arithmetic
is restated: the log joint is linear in x, so the lecture function is asked once about the empty
text and once about each single word, and its answers are added up.
"""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from tfml.probability.naive_bayes.lecture import nb_log_posterior


class WordEvidence:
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
        return log_joint[0].copy(), log_joint[1:] - log_joint[0]

    def _ask(self, X: Any) -> np.ndarray:
        return nb_log_posterior.unchecked(
            X, self.prior, self.phi, features=self.features, normalize=False
        )
