"""What the three recommenders share: ids in, and lists of items out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from tfml._base.estimator import Estimator
from tfml._base.validation import check_integer, column_names, listed
from tfml.recommend.data.ids import encode_ids, locate
from tfml.recommend.data.ratings import (
    Ratings,
    check_column_order,
    id_columns,
    item_comes_first,
    read_history,
    seen_items,
)
from tfml.recommend.shelf import Lists, Pairs, Shelf, id_list, places_in_list

USERS_AT_ONCE = 2048


def one_history(items: np.ndarray) -> Pairs:
    """The known items of a newcomer's history, as ``Recommender._seen`` would give them."""
    known = items[items >= 0]
    return np.zeros_like(known), known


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
        if self._columns is None:
            check_column_order(column_names(X))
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

    def _history(self, ratings: Any) -> tuple[np.ndarray, np.ndarray]:
        self._check_fitted()
        if self.kind_ == "ratings":
            return read_history(self.items_, ratings, self.rating_range_)
        items, y = read_history(self.items_, ratings)
        if (wrong := y[(y < 0) | (y > 1)]).size:
            raise ValueError(f"This model learned from labels 0 and 1, not {listed(wrong)}.")
        return items, y

    def _as_rating(self, z: np.ndarray) -> np.ndarray:
        z = z.astype(float)
        return np.clip(z, *self.rating_range_) if self.kind_ == "ratings" else expit(z)

    def recommend(
        self,
        user: Any,
        n: int = 10,
        *,
        include_seen: bool = False,
        among: Any = None,
        exclude: Any = None,
    ) -> pd.DataFrame:
        """The n best items for a user.

        Parameters
        ----------
        user : int or str
            An unknown id counts as someone with no history.
        n : int
            The length of the list. It is shorter only if fewer items may be listed.
        include_seen : bool
            Whether the items that the user already has may be listed, to be bought again.
        among, exclude : collections of item ids, optional
            Only the items of ``among`` are listed, and none of ``exclude``. Ids that the model
            does not know are passed over.

        Returns
        -------
        DataFrame
            Each ``item``, the best first, with its ``score``.
        """
        shelf = self._shelf(include_seen, among, exclude)
        return self._frame(self._lists([user], check_integer("n", n), shelf))

    def recommend_all(
        self,
        n: int = 10,
        users: Any = None,
        *,
        include_seen: bool = False,
        among: Any = None,
        exclude: Any = None,
        **options: Any,
    ) -> pd.DataFrame:
        """The lists of ``recommend`` for many users, much faster than one at a time.

        Parameters
        ----------
        n : int
            The length of each list.
        users : collection of ids, optional
            By default, all of ``users_``. Each gets one list, in the order given.
        include_seen, among, exclude : as for ``recommend``
            They apply to every list.
        **options : keyword arguments
            Any other option of this model's ``recommend``, such as ``min_votes``.

        Returns
        -------
        DataFrame
            ``user``, ``item`` and ``score``, with each user's best item first.
        """
        shelf, n = self._shelf(include_seen, among, exclude, **options), check_integer("n", n)
        ids = self.users_
        if users is not None:
            positions, distinct = encode_ids(id_list(users, "users"), "user")
            ids = distinct[pd.unique(positions)] if len(distinct) else ids[:0]
        found = [Lists(np.zeros(0, int), np.zeros(0, int), np.zeros(0))]
        for start in range(0, len(ids), USERS_AT_ONCE):
            lists = self._lists(ids[start : start + USERS_AT_ONCE], n, shelf)
            found.append(lists._replace(row=start + lists.row))
        row, item, score = map(np.concatenate, zip(*found, strict=True))
        return pd.DataFrame({"user": ids[row], "item": self.items_[item], "score": score})

    def _lists(self, users: Any, n: int, shelf: Shelf) -> Lists:
        """Each model's hook: the best n on the shelf, for each of a batch of user ids.

        A list must not depend on who else is in the batch. ``shelf.best`` and ``shelf.best_dots``
        make lists from scores, and ``_seen`` tells them what to leave out.
        """
        raise NotImplementedError

    def _shelf(self, include_seen: bool, among: Any, exclude: Any) -> Shelf:
        """A model whose lists have options of their own takes them here."""
        self._check_fitted()
        return Shelf.read(self.items_, include_seen, among, exclude)

    def _seen(self, users: np.ndarray) -> Pairs:
        """All that the users at these positions had in training."""
        starts = self._seen_starts[users]
        lengths = np.where(users < 0, 0, self._seen_starts[users + 1] - starts)
        row = np.repeat(np.arange(len(users)), lengths)
        return row, self._seen_items[starts[row] + places_in_list(row)]

    def seen(self, users: Any = None) -> pd.DataFrame:
        """The pairs that the model was trained on, which its lists leave out by default.

        Parameters
        ----------
        users : collection of ids, optional
            By default, all of ``users_``.

        Returns
        -------
        DataFrame
            ``user`` and ``item``, with each pair once.
        """
        self._check_fitted()
        j = np.arange(len(self.users_))
        if users is not None:
            j = pd.unique(locate(self.users_, id_list(users, "users"), "user"))
        row, item = self._seen(j)
        return pd.DataFrame({"user": self.users_[j[row]], "item": self.items_[item]})

    def _frame(self, lists: Lists) -> pd.DataFrame:
        return pd.DataFrame({"item": self.items_[lists.item], "score": lists.score}, copy=False)

    def _neighbours(self, nearest: np.ndarray, distances: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame({"item": self.items_[nearest], "distance": distances.astype(float)})
