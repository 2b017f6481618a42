"""Who rated what, as known features of a size that suits the penalty on their maps."""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from tfml._base.threads import one_blas_thread
from tfml.recommend.collaborative.lecture import choice_axes, choice_features

# Adam moves every entry of a map by a like step. Larger features would make those steps jolts.
SIZE = 0.3


class Choices(NamedTuple):
    """How rows of R become features, with a mean of 0 among the rows of training."""

    axes: np.ndarray
    centre: np.ndarray
    unit: np.ndarray
    fewest: float  # The lowest log count in training. Nothing is known of lower ones.

    @classmethod
    def learn(cls, R: sparse.csr_array, axes: np.ndarray) -> Self:
        F = choice_features.unchecked(R, axes)
        # The axes share a unit, so the main ones count for most. It is not their spread: where
        # everyone has rated nearly everything, small differences must not be blown up.
        length = np.sqrt(np.mean(np.sum(F[:, :-1] ** 2, axis=1)))
        unit = np.append(np.full(axes.shape[1], length), 2 * max(F[:, -1].std(), 1))
        return cls(axes, F.mean(axis=0), unit / SIZE, float(F[:, -1].min()))

    def features(self, R: sparse.csr_array) -> np.ndarray:
        F = choice_features.unchecked(R, self.axes)
        F[:, -1] = np.maximum(F[:, -1], self.fewest)
        return ((F - self.centre) / self.unit).astype(np.float32)


def known_features(
    rated: sparse.csr_array, n_axes: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, Choices | None]:
    """The items' features, the users', and the way to a newcomer's. ``rated`` is (users, items)."""
    users, items = rated.shape
    if n_axes == 0:
        return np.zeros((items, 0), np.float32), np.zeros((users, 0), np.float32), None
    rated = rated.astype(np.float32)
    with one_blas_thread():  # The SVD works on thin matrices, where threads only get in the way.
        over_items, over_users = choice_axes.unchecked(rated.T, n_axes, rng)
    F = Choices.learn(rated.T, over_users).features(rated.T)
    F = np.pad(F, [(0, 0), (0, 1)], constant_values=SIZE)  # An intercept.
    of_users = Choices.learn(rated, over_items)
    return F, of_users.features(rated), of_users
