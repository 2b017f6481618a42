"""Recommending from a large catalogue: retrieve a few hundred candidates, then rank only those."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from tfml._base.validation import Seed, check_integer, check_option, generator, listed
from tfml.recommend.base import Recommender
from tfml.recommend.collaborative.estimator import CollaborativeFilter
from tfml.recommend.data import feature_tables
from tfml.recommend.data.ids import locate
from tfml.recommend.data.ratings import hold_out, id_columns, read_ratings
from tfml.recommend.metrics import evaluate_lists, liked_from
from tfml.recommend.retrieval.catalogue import best_in_genres
from tfml.recommend.retrieval.lecture import retrieve_and_rank, top_k
from tfml.recommend.retrieval.ranker import PRIOR, learn_weights, prior_weights, training_examples
from tfml.recommend.retrieval.ranking_features import RankingFeatures
from tfml.recommend.retrieval.regions import places_of, read_regions
from tfml.recommend.retrieval.sources import SOURCES, Source, Visit, nearest_vectors
from tfml.recommend.shelf import Lists, Shelf

# A model, and so its file, holds each of these as an attribute with "_" before its name.
STORED = [each.name for each in fields(RankingFeatures) if each.name != "stars"]


class RetrieveAndRank(Recommender):
    """Lists what a person is likely to choose and to like, without scoring every item.

    Quick sources retrieve some candidates, and the ranker scores each as g(w · signals + b). The
    signals are the match between the person's vector and the item's, a predicted rating, and the
    item's popularity. ``n_candidates`` and ``sources`` can be changed after ``fit``.

    Parameters
    ----------
    n_candidates : int or None
        How many items ``nearest_vectors`` retrieves. The notes' three sources add up to three
        quarters as many again. None ranks the whole catalogue.
    sources : sequence
        Names of built-in sources, or your own functions ``(visit, n) -> item ids``.
    n_components : int
        The length of the vectors that are learned from people's choices.
    random_state : int or Generator, optional
        The seed.

    Attributes
    ----------
    ranking_weights_ : Series
        The ranker's w, by the name of each signal.
    rating_model_ : CollaborativeFilter or None
        The model that predicts the ratings. Likes alone need none.
    users_, items_ : arrays
        The ids, sorted.

    Examples
    --------
    Cy has watched only "a", and everyone else who watched "a" also watched "b".

    >>> watched = [("Al", "a"), ("Al", "b"), ("Bo", "a"), ("Bo", "b"), ("Cy", "a"), ("Di", "c")]
    >>> RetrieveAndRank(random_state=0).fit(watched).recommend("Cy")["item"].tolist()
    ['b', 'c']
    """

    def __init__(
        self,
        n_candidates: int | None = 200,
        *,
        sources: Sequence[str | Source] = tuple(SOURCES),
        n_components: int = 80,
        random_state: Seed = None,
    ) -> None:
        self.n_candidates = n_candidates
        self.sources = sources
        self.n_components = n_components
        self.random_state = random_state

    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        times: Any = None,
        item_features: Any = None,
        user_features: Any = None,
    ) -> Self:
        """Learn the vectors, the rating model and the ranker's weights.

        Parameters
        ----------
        X : frame or array of shape (m, 2)
            A user id and an item id in each row.
        y : array of shape (m,), optional
            The ratings, or labels 0 and 1. Leave it out if every row is a like.
        times : array of shape (m,), optional
            When each item was watched, as numbers or dates.
        item_features, user_features : DataFrame, optional
            Tables indexed by id. Only the items' ``genres`` and the users' ``region`` are read.

        Returns
        -------
        self
        """
        self._named_sources()
        size = check_integer("n_components", self.n_components)
        ratings, kind = read_ratings(X, y, times)
        user_ids, item_ids = id_columns(X)
        genres = _column(item_features, "genres", "item", item_ids, ratings.items)
        region_column = _column(user_features, "region", "user", user_ids, ratings.users)
        homes, regions = read_regions(region_column, ratings.users)

        rng = generator(self.random_state)
        hidden, liked = hold_out(ratings, rng), ratings.y >= liked_from(ratings.y)
        rating_model, stars, draft = None, None, None
        if kind != "likes":  # Its draft chooses λ on the hidden rows, and has not trained on them.
            rating_model = CollaborativeFilter()
            draft = rating_model.fit_ratings(X, ratings, kind, hidden, rng)
            stars = rating_model.factors_
        features = RankingFeatures.learn(ratings, stars, regions, size, rng)
        if genres is not None:
            tags, _ = feature_tables.read_tags(genres.loc[ratings.items])
            likes = np.bincount(ratings.item, liked, len(ratings.items))
            features.catalogue.best_in_genre = best_in_genres(tags, likes)

        # The ranker learns to find the hidden likes, from features that have not seen them.
        weights, bias = prior_weights(len(PRIOR) - (regions is None)), 0.0
        if hidden is not None and len(sought := ratings.rows(hidden & liked)):
            blind = RankingFeatures.learn(ratings.rows(~hidden), draft, regions, size, rng)
            examples = training_examples(blind, sought, places_of(ratings.users, homes), rng)
            weights, bias = learn_weights(*examples)

        self._note_ratings(X, [ratings], kind)
        for name in STORED:
            setattr(self, f"_{name}", getattr(features, name))
        self.rating_model_, self._regions = rating_model, homes
        self._weights, self._bias = weights, bias
        return self

    def _features(self) -> RankingFeatures:
        self._check_fitted()
        stars = self.rating_model_.factors_ if self.rating_model_ else None
        return RankingFeatures(stars, *(getattr(self, f"_{name}") for name in STORED))

    @property
    def ranking_weights_(self) -> pd.Series:
        """The weight that the ranker gives to each of its signals."""
        return pd.Series(self._weights, list(PRIOR)[: len(self._weights)])

    def recommend(
        self,
        user: Any,
        n: int = 10,
        *,
        include_seen: bool = False,
        among: Any = None,
        exclude: Any = None,
    ) -> pd.DataFrame:
        """The n best items that a user has not rated.

        Parameters
        ----------
        user : int or str
            An unknown id gets the typical user's list.
        n : int
        include_seen : bool
            Whether the items that the user already has may be listed, to be bought again.
        among, exclude : collections of item ids, optional
            Only the items of ``among`` are listed, and none of ``exclude``.

        Returns
        -------
        DataFrame
            Each ``item``, the best first, with its ``score`` and the first ``source`` to find it.
        """
        shelf = self._shelf(include_seen, among, exclude)
        return self._ranked(*self._visit_by(user), check_integer("n", n), shelf)

    def _lists(self, users: Any, n: int, shelf: Shelf) -> Lists:
        tables = [self._ranked(*self._visit_by(user), n, shelf) for user in users]
        row, found = np.repeat(np.arange(len(tables)), list(map(len, tables))), pd.concat(tables)
        return Lists(row, locate(self.items_, found["item"], "item"), found["score"].to_numpy())

    def recommend_for(
        self,
        ratings: Any,
        n: int = 10,
        *,
        region: Any = None,
        include_seen: bool = False,
        among: Any = None,
        exclude: Any = None,
    ) -> pd.DataFrame:
        """The n best items for someone new, with no retraining.

        Parameters
        ----------
        ratings : dict
            Their ``{item: rating}``, written oldest first.
        n : int
        region : int or str, optional
            Their region, as it was written in ``user_features``.
        include_seen, among, exclude : as for ``recommend``
            They say which items may be listed.

        Returns
        -------
        DataFrame
            As for ``recommend``.
        """
        (items, y), features = self._history(ratings), self._features()
        taste = features.stars.fold_in(items, y) if features.stars else None
        known = items >= 0
        region = None if pd.isna(region) else feature_tables.tag_name(region)
        visit = features.visit(items[known][::-1], y[known][::-1], None, region)
        shelf = self._shelf(include_seen, among, exclude)
        return self._ranked(visit, taste, check_integer("n", n), shelf)

    def candidates(self, user: Any) -> pd.DataFrame:
        """All that retrieval finds for a user, ranked.

        Parameters
        ----------
        user : int or str

        Returns
        -------
        DataFrame
            The list of ``recommend``, before it is cut to n.
        """
        return self._ranked(*self._visit_by(user), None, self._shelf(False, None, None))

    def predict(self, X: Any) -> np.ndarray:
        """The ranker's score, g(w · signals + b), for each pair.

        Parameters
        ----------
        X : frame or array of shape (m, 2)
            A user id and an item id in each row.

        Returns
        -------
        array of shape (m,)
            Scores from 0 to 1, as ``recommend`` shows them.
        """
        (users, items), features = self._pairs(X), self._features()
        places = places_of(self._id_columns(X)[0], self._regions)
        visitors = np.where(users < 0, -2 - places, users)  # Newcomers differ only by region.
        z = np.empty(len(users))
        for rows in pd.Series(visitors).groupby(visitors).indices.values():
            visit, taste = features.visit_of(users[rows[0]], None, places[rows[0]])
            z[rows] = self._z(visit, taste, items[rows])
        return expit(z)

    def score(self, X: Any, y: Any = None) -> float:
        """The nDCG@10 of ``evaluate_lists``, for scikit-learn's searches.

        Parameters
        ----------
        X, y : as for ``fit``
            Held-out rows.

        Returns
        -------
        float
            From 0 to 1, and higher is better.
        """
        return float(evaluate_lists(self, X, y)["ndcg"])

    def similar_items(self, item: Any, n: int = 10) -> pd.DataFrame:
        """The n well-known items whose audience is most like this item's.

        Parameters
        ----------
        item : int or str
        n : int

        Returns
        -------
        DataFrame
            Each ``item``, the nearest first, with its squared ``distance``.
        """
        i = self._known_item(item)
        return self._neighbours(*self._features().catalogue.nearest(i, check_integer("n", n)))

    def _visit_by(self, user: Any) -> tuple[Visit, Any]:
        return self._features().visit_of(self._user(user), user, *places_of([user], self._regions))

    def _z(self, visit: Visit, taste: Any, items: np.ndarray) -> np.ndarray:
        # A saved model may have regions, and yet no weight for their appeal.
        signals = self._features().signals(visit, taste, items)[: len(self._weights)]
        return self._weights @ signals + self._bias

    def _ranked(self, visit: Visit, taste: Any, n: int | None, shelf: Shelf) -> pd.DataFrame:
        # The sources know nothing of the shelf, so they could not fill a list from it.
        if self.n_candidates is None or shelf.include_seen or not shelf.allowed.all():
            items = np.flatnonzero(shelf.allowed)
            items = items if shelf.include_seen else visit.unseen(items)
            z = self._z(visit, taste, items)
            best = top_k.unchecked(z, n or len(z))
            return self._table(items[best], z[best], ["whole catalogue"] * len(best))

        lists, items = self._retrieve(visit, n or 0)
        z_of = dict(zip(items.tolist(), self._z(visit, taste, items).tolist(), strict=True))
        # The model scores one batch, so the lists are already merged, and the seen items gone.
        # The batch is sorted, so a tie goes to the lower id, whichever source found it.
        ranked = retrieve_and_rank.unchecked([z_of], seen=(), score=z_of.get, k=n)
        finder = {item: name for name in reversed(lists) for item in lists[name]}
        return self._table(ranked, [z_of[i] for i in ranked], [finder[i] for i in ranked])

    def _table(self, items: Any, z: Any, sources: list[str]) -> pd.DataFrame:
        return pd.DataFrame({"item": self.items_[items], "score": expit(z), "source": sources})

    def _retrieve(self, visit: Visit, n: int) -> tuple[dict[str, list[int]], np.ndarray]:
        """Each source's positions, topped up to n unseen items, and all the items to be scored."""
        budget = check_integer("n_candidates", self.n_candidates)
        found: dict[str, Any] = {}
        for name, source in self._named_sources().items():
            found[name] = source(visit, budget)
            if source not in SOURCES.values():
                positions = locate(self.items_, found[name], "item")
                found[name] = positions[positions >= 0]
        items = visit.unseen(np.unique(np.concatenate([np.zeros(0, int), *found.values()])))
        if len(items) < n:
            matches = nearest_vectors(visit, n)
            found["top-up"] = matches[~np.isin(matches, items)][: n - len(items)]
            items = np.union1d(items, found["top-up"])
        return {name: each.tolist() for name, each in found.items()}, items

    def _named_sources(self) -> dict[str, Source]:
        named: dict[str, Source] = {}
        for source in [self.sources] if isinstance(self.sources, str) else self.sources:
            if not callable(source):
                check_option("Each source, unless it is a function,", source, SOURCES)
            function = source if callable(source) else SOURCES[source]
            name = getattr(function, "__name__", type(function).__name__)
            named[f"{name} {len(named) + 1}" if name in named else name] = function
        return named


def _column(table: Any, name: str, role: str, id_column: Any, ids: np.ndarray) -> pd.Series | None:
    """One column of a feature table, which must have a row for each of ``ids``."""
    if table is None:
        return None
    table = feature_tables.indexed_table(table, role, id_column)
    if name not in table.columns:
        raise ValueError(
            f"{role}_features needs a column {name!r}; it has {listed(table.columns)}."
        )
    feature_tables.rows_for(table, ids, role)
    return table[name]
