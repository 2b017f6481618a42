"""The features that come from ratings: each item's average, and each user's taste by genre."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from tfml.recommend.data.feature_tables import MOST_CATEGORIES, indexed_table, read_tags, rows_for
from tfml.recommend.data.means import Means, shrunk_means
from tfml.recommend.data.ratings import Ratings, id_columns, read_ratings

TASTE_SHRINKAGE = 10.0  # Imaginary neutral ratings in each genre.
DERIVED = "ratings: "  # How the name of every column made here begins.


def renumbering(
    rated: Ratings, users: pd.DataFrame | None, items: pd.DataFrame | None
) -> Callable[[Ratings], Ratings]:
    """A function that numbers ratings by the feature tables' rows, which may hold further ids."""
    (user_ids, user), (item_ids, item) = (
        (ids, np.arange(len(ids), dtype=np.int32))
        if table is None
        else (table.index.to_numpy(), rows_for(table, ids, role))
        for table, ids, role in [(users, rated.users, "user"), (items, rated.items, "item")]
    )
    return lambda part: Ratings(user_ids, item_ids, user[part.user], item[part.item], part.y)


def item_sums(item: np.ndarray, n_items: int, beyond_user: np.ndarray) -> np.ndarray:
    """For each item: its number of ratings, and their total above their raters' usual."""
    return np.column_stack([np.bincount(item, w, n_items) for w in (None, beyond_user)])


def user_sums(
    user: np.ndarray, n_users: int, genres: sparse.csr_array, beyond_item: np.ndarray
) -> np.ndarray:
    """For each user: the number of ratings and their total above the items' means, (users, 2, g).

    ``genres`` has a row for each rating. Entry 0 of the last axis is "all genres together".
    """
    g, rating = genres.shape[1], np.repeat(np.arange(len(user)), np.diff(genres.indptr))
    cells = user[rating].astype(np.int64) * g + genres.indices  # In a flat (users, genres) table.
    sums = np.empty((n_users, 2, 1 + g))
    for k, weights in enumerate([np.ones(len(user)), beyond_item]):
        sums[:, k, 0] = np.bincount(user, weights, n_users)
        by_genre = np.bincount(cells, weights[rating] * genres.data, n_users * g)
        sums[:, k, 1:] = by_genre.reshape(n_users, g)
    return sums


def item_columns(sums: np.ndarray, shrinkage: float) -> np.ndarray:
    """Each item's average, as an offset from the overall mean, and log(1 + its votes)."""
    count, total = sums.T
    return np.column_stack([total / (count + shrinkage), np.log1p(count)])


def user_columns(sums: np.ndarray, shrinkage: float, likes: bool = False) -> np.ndarray:
    """Each user's average offset, log(1 + their votes), and then their taste for each genre.

    Likes are all equal, so there a taste is the genre's share of the user's likes.
    """
    counts, totals = sums[:, 0], sums[:, 1]
    average = totals[:, :1] / (counts[:, :1] + shrinkage)
    taste = (totals[:, 1:] - counts[:, 1:] * average) / (counts[:, 1:] + TASTE_SHRINKAGE)
    if likes:
        taste = counts[:, 1:] / (counts[:, :1] + 1)
    return np.hstack([average, np.log1p(counts[:, :1]), taste])


class RatingFeatures:
    """Running totals of the training ratings, from which any batch can be taken away again.

    A film with one vote has that vote for its average. A network that saw such a feature beside
    the rating it came from would learn to copy it, and then fail on new ratings.
    """

    def __init__(
        self, parts: Sequence[Ratings], means: Means, genres: sparse.csr_array, likes: bool = False
    ) -> None:
        self.genres, self.means, self.likes = genres, means, likes
        sizes = len(self.means.user), len(self.means.item)
        self.sums = np.zeros((sizes[0], 2, 1 + genres.shape[1])), np.zeros((sizes[1], 2))
        for part in parts:
            sums = self._sums(part, part.user, sizes[0], part.item, sizes[1])
            for total, more in zip(self.sums, sums, strict=True):
                total += more

    def columns(self) -> tuple[np.ndarray, np.ndarray]:
        """The features of every user and every item, from all the ratings."""
        return self._columns(*self.sums)

    def votes(self) -> tuple[np.ndarray, np.ndarray]:
        """How many ratings each user has, and each item."""
        return self.sums[0][:, 0, 0], self.sums[1][:, 0]

    def batch(self, ratings: Ratings) -> tuple[np.ndarray, np.ndarray]:
        """For each of some ratings, its user's and its item's features, from all the others."""
        users, user = np.unique(ratings.user, return_inverse=True)
        items, item = np.unique(ratings.item, return_inverse=True)
        own = self._sums(ratings, user, len(users), item, len(items))
        others = self._columns(self.sums[0][users] - own[0], self.sums[1][items] - own[1])
        return others[0][user], others[1][item]

    def _sums(
        self, ratings: Ratings, user: np.ndarray, n_users: int, item: np.ndarray, n_items: int
    ) -> tuple[np.ndarray, np.ndarray]:
        means = self.means
        beyond_item = ratings.y - means.item[ratings.item]
        beyond_user = ratings.y - means.overall - means.user[ratings.user]
        return (
            user_sums(user, n_users, self.genres[ratings.item], beyond_item),
            item_sums(item, n_items, beyond_user),
        )

    def _columns(self, users: np.ndarray, items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return (
            user_columns(users, self.means.user_shrinkage, self.likes),
            item_columns(items, self.means.item_shrinkage),
        )


def derived_names(genres: list[str]) -> tuple[list[str], list[str]]:
    """The names of ``user_columns`` and of ``item_columns``."""
    both = [f"{DERIVED}average", f"{DERIVED}log count"]
    return both + [f"{DERIVED}taste for {genre}" for genre in genres], both


def course_features(X: Any, y: Any, films: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The course's ``(user_features, item_features)``, from these ratings and no others.

    Each average is drawn towards the overall mean, the more so the fewer ratings it has. The name
    of every column that comes from the ratings begins with "ratings: ".

    Parameters
    ----------
    X : frame or array of shape (m, 2)
        A user id and an item id in each row.
    y : array of shape (m,)
        The ratings. Give the training ratings only.
    films : DataFrame
        It is indexed by item, and has the columns ``year`` and ``genres``.

    Returns
    -------
    user_features : DataFrame
        Each user's average, log(1 + their number of ratings), and their taste for each genre, in
        stars above that average.
    item_features : DataFrame
        Each film's average, log(1 + its number of ratings), year and genres.

    Examples
    --------
    >>> import pandas as pd
    >>> films = pd.DataFrame({"year": [1975, 2009], "genres": ["Horror", "Family"]}, ["Jaws", "Up"])
    >>> X = [("Al", "Jaws"), ("Al", "Up"), ("Bo", "Jaws"), ("Bo", "Up")]
    >>> users, items = course_features(X, [5, 1, 1, 5], films)
    >>> items["ratings: average"].tolist()
    [3.0, 3.0]
    >>> users["ratings: taste for Horror"].idxmax()
    'Al'
    """
    films = indexed_table(films, "item", id_columns(X)[1])
    if missing := [name for name in ("year", "genres") if name not in films.columns]:
        raise ValueError(f"films has no column {missing[0]!r}.")
    ratings, _ = read_ratings(X, y)
    ratings = renumbering(ratings, None, films)(ratings)
    tags, genres = read_tags(films["genres"], MOST_CATEGORIES)
    features = RatingFeatures([ratings], shrunk_means([ratings]), tags)
    tables, sides = [], {"user": ratings.users, "item": ratings.items}
    for role, values, names in zip(sides, features.columns(), derived_names(genres), strict=True):
        values[:, 0] += features.means.overall
        tables.append(pd.DataFrame(values, pd.Index(sides[role], name=role), names))
    return tables[0], tables[1].assign(year=films["year"], genres=films["genres"])
