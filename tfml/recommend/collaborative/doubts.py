"""How unsure each learned number is. Keeping track of that is called variational Bayes."""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from tfml.recommend.collaborative.lecture import feature_doubt


class Doubts(NamedTuple):
    """A variance for each entry of X and of W."""

    X: np.ndarray
    W: np.ndarray

    @classmethod
    def none(cls, movies: int, users: int, n: int) -> Self:
        return cls(np.zeros((movies, n), np.float32), np.zeros((users, n), np.float32))

    def updated(
        self,
        R: sparse.sparray,
        X: np.ndarray,
        W: np.ndarray,
        lambda_: float,
        errors: float | None,
        n_known: int,
    ) -> Self:
        """One round, given the sum of the squared ``errors``, which labels do not have."""
        noise = 1.0
        if errors is not None:  # The errors on training ratings flatter; the doubt makes that up.
            unsure = np.vdot(R @ self.W, X**2) + np.vdot(R.T @ self.X, W**2)
            noise = float(errors + unsure) / R.nnz
        X_doubt = feature_doubt.unchecked(R, W, self.W, lambda_, noise)
        X_doubt[:, :n_known] = 0
        return type(self)(X_doubt, feature_doubt.unchecked(R.T, X, X_doubt, lambda_, noise))
