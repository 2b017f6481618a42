"""What the three recommenders share: ids in, and lists of unseen items out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from tfml._base.estimator import Estimator
from tfml._base.validation import check_integer, listed
from tfml.recommend.data.ids import locate
from tfml.recommend.data.ratings import (
    Ratings,
    id_columns,
    item_comes_first,
    read_history,
    seen_items,
)
from tfml.recommend.retrieval.lecture import top_k


def with_blank_row(values: np.ndarray, blank: Any = 0) -> np.ndarray:
    """Append the row for newcomers, which their position of -1 then finds by itself."""
    return np.concatenate([values, np.full((1, *values.shape[1:]), blank, values.dtype)])


class Recommender(Estimator):
    """``users_`` and ``items_`` hold the sorted ids. Inside, all is positions; -1 is a newcomer."""

    users_: np.ndarray
    items_: np.ndarray
    kind_: str
    rating_range_: tuple[float, float]

    def _note_ratings(self, X: Any, parts: Sequence[Ratings], kind: str) -> None:
        self.users_, self.items_, self.kind_ = parts[0].users, parts[0].items, kind
        ends = [float(end) for part in parts for end in (part.y.min(), part.y.max())]
        self.rating_range_ = min(ends), max(ends)
        self._seen_starts, self._seen_items = seen_items(parts)
        self._note_columns(X, 2)

    def align_columns(self, X: Any) -> Any:
        """Put a frame's two id columns in the order that they had in ``fit``.

        Parameters
        ----------
        X : table of shape (rows, 2)
            A frame must have the column names of training.

        Returns
        -------
        table
            Anything but a frame is returned as it is.
        """
        return self._in_fitted_order(X)

    def _id_columns(self, X: Any) -> tuple[Any, Any]:
        X = self.align_columns(X)
        if item_comes_first(self._columns) and not hasattr(X, "columns"):
            raise ValueError(
                f"This model was fitted on columns {listed(self._columns or [])}, item first, so "
                "the order of unnamed columns is unclear. Pass a DataFrame with those names."
            )
        return id_columns(X)

    def _pairs(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        users, items = self._id_columns(X)
        return locate(self.users_, users, "user"), locate(self.items_, items, "item")

    def _user(self, user: Any) -> int:
        self._check_fitted()
        return int(locate(self.users_, [user], "user")[0])

    def _known_item(self, item: Any) -> int:
        self._check_fitted()
        if (position := int(locate(self.items_, [item], "item")[0])) < 0:
            raise ValueError(
                f"Item {listed([item])} is not among the {len(self.items_):,} that this model "
                "was fitted on, so nothing is known to be like it."
            )
        return position

    def _rows_of(self, user: int) -> slice:
        """Where a user's ratings are in ``_seen_items``."""
        return slice(0, 0) if user < 0 else slice(*self._seen_starts[user : user + 2])

    def _history(self, ratings: Any) -> tuple[np.ndarray, np.ndarray]:
        self._check_fitted()
        items, y = read_history(self.items_, ratings)
        if self.kind_ != "ratings" and (wrong := y[(y < 0) | (y > 1)]).size:
            raise ValueError(f"This model learned from labels 0 and 1, not {listed(wrong)}.")
        return items, y

    def _as_rating(self, z: np.ndarray) -> np.ndarray:
        z = z.astype(float)
        return np.clip(z, *self.rating_range_) if self.kind_ == "ratings" else expit(z)

    def _best_unseen(self, z: np.ndarray, seen: np.ndarray, n: int) -> pd.DataFrame:
        """The top n by ``z``, whose last entry is the newcomers' blank."""
        z[seen] = z[-1] = -np.inf
        best = top_k(z, check_integer("n", n))
        best = best[z[best] > -np.inf]
        return pd.DataFrame({"item": self.items_[best], "score": self._as_rating(z[best])})

    def _neighbours(self, nearest: np.ndarray, distances: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame({"item": self.items_[nearest], "distance": distances.astype(float)})
