"""Recommending from a large catalogue: retrieve a few hundred candidates, then rank only those."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from tfml._base.validation import Seed, check_integer, check_option, generator, listed
from tfml.recommend import tables
from tfml.recommend.base import Recommender
from tfml.recommend.catalogue import WELL_KNOWN, Catalogue
from tfml.recommend.choices import enthusiasm_scale
from tfml.recommend.collaborative import CollaborativeFilter
from tfml.recommend.ids import locate
from tfml.recommend.metrics import evaluate_lists, liked_from
from tfml.recommend.neighbours import unit_rows
from tfml.recommend.ranker import SIGNALS, learn_weights, ranking_signals
from tfml.recommend.ranking import merge_candidates, most_similar, sq_dist, top_k
from tfml.recommend.ratings import Ratings, id_columns, read_ratings
from tfml.recommend.sources import SOURCES, Source, Visit

# The ranker learns from a rehearsal: some ratings are hidden, and it is asked to find them.
HIDDEN_SHARE = 0.2
REHEARSAL_USERS = 1000
REHEARSAL_MATCHES = 120
REHEARSAL_OTHERS = 30


class RetrieveAndRank(Recommender):
    """Lists what a person is likely to choose and to like, without scoring every item.

    n_candidates: how many items ``nearest_vectors`` retrieves; the notes' three sources add up
        to three quarters as many again. None ranks the whole catalogue.
    sources: names of built-in sources, or your own functions ``(visit, n) -> item ids``.
    n_components: the length of the vectors that are learned from people's choices.

    The first two can be changed after ``fit``. Fitted: ``ranking_weights_``, and
    ``rating_model_``, the ``CollaborativeFilter`` whose predictions are one of the signals.
    """

    _weights: np.ndarray
    _bias: float
    # The ids in user_features, rated or not, and each one's place in the catalogue's regions.
    _regions: tuple[np.ndarray, np.ndarray] | None

    def __init__(
        self,
        n_candidates: int | None = 200,
        *,
        sources: Sequence[str | Source] = tuple(SOURCES),
        n_components: int = 64,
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
        """Learn from (user, item) rows X and their ratings y (none for likes).

        ``times`` has one entry for each row. ``item_features`` is read for its column ``genres``,
        and ``user_features`` for ``region``.
        """
        self._named_sources()
        check_integer("n_components", self.n_components)
        ratings, kind = read_ratings(X, y, times)
        user_ids, item_ids = id_columns(X)
        genres = _column(item_features, "genres", "item", item_ids, ratings.items)
        regions = _column(user_features, "region", "user", user_ids, ratings.users)

        rng = generator(self.random_state)
        fitted, rehearsal = (RetrieveAndRank(n_components=self.n_components) for _ in range(2))
        fitted._learn_signals(X, ratings, kind, "auto", rng)
        hidden = rng.random(len(ratings)) < HIDDEN_SHARE
        hidden[0] = False
        lambda_ = fitted.rating_model_.best_lambda_ if fitted.rating_model_ else "auto"
        rehearsal._learn_signals(X, ratings.rows(~hidden), kind, lambda_, rng)
        liked = ratings.y >= liked_from(ratings.y)
        examples = rehearsal._examples(ratings.rows(hidden & liked), rng)
        fitted._weights, fitted._bias = learn_weights(*examples)

        fitted._regions = None
        if genres is not None:
            likes = np.bincount(ratings.item, liked, len(ratings.items))
            fitted._catalogue.note_genres(tables.read_tags(genres.loc[ratings.items])[0], likes)
        if regions is not None:
            tags, names = tables.read_tags(regions)
            raters = tags[regions.index.get_indexer(ratings.users)]
            weights = np.interp(ratings.y, *fitted._enthusiasm)
            fitted._catalogue.note_regions(raters, names, ratings, weights)
            places = np.full(len(regions) + 1, -1)
            located, region = tags.nonzero()
            places[located] = region
            fitted._regions = regions.index.to_numpy(), places
        self._take_over(fitted)
        return self

    def _learn_signals(
        self, X: Any, ratings: Ratings, kind: str, lambda_: float | str, rng: np.random.Generator
    ) -> None:
        self._enthusiasm = enthusiasm_scale(ratings.y)
        weights = np.interp(ratings.y, *self._enthusiasm)
        self._catalogue = Catalogue.learn(ratings, weights, self.n_components, rng)
        self.rating_model_: CollaborativeFilter | None = None
        self._stars_centre, self._stars_unit = 0.0, 1.0
        if kind != "likes":
            steps, seed = None if lambda_ == "auto" else 20, int(rng.integers(2**31))
            model = CollaborativeFilter(lambda_=lambda_, max_iter=steps, random_state=seed)
            self.rating_model_ = model._fit(X, ratings, kind)
            self._stars_centre = float(model._item_means[-1])
        if kind == "ratings":
            self._stars_unit = float(ratings.y.std()) or 1.0
        self._note_ratings(X, [ratings], kind)
        latest_first = (
            (-ratings.y, ratings.user)
            if ratings.time is None
            else (-ratings.y, -ratings.time, ratings.user)
        )
        order = np.lexsort(latest_first)
        self._seen_items, self._seen_ratings = ratings.item[order], ratings.y[order]
        # Matches are measured against the typical user's best hundred, so they have no unit.
        typical = self._catalogue.typical_user
        top = self._catalogue.matches(typical, self._catalogue.best_matches(typical, 100))
        self._match_unit = float(np.abs(top).mean()) or 1.0

    def _examples(self, hidden: Ratings, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """The signals of some users' candidates, and which of them were among the hidden likes."""
        starts, signals = hidden.user_starts(), [np.zeros((0, len(SIGNALS)))]
        labels: list[np.ndarray] = [np.zeros(0, bool)]
        for j in rng.permutation(np.unique(hidden.user))[:REHEARSAL_USERS]:
            visit, taste = self._visit_of(j)
            matches = self._catalogue.best_matches(
                visit.vector, REHEARSAL_MATCHES + len(visit.watched)
            )
            # Some at random too, or the ranker would never learn what a poor match is worth.
            others = rng.integers(len(self.items_), size=REHEARSAL_OTHERS)
            items = np.setdiff1d(np.concatenate([matches, others]), visit.watched)
            signals.append(
                np.column_stack(np.broadcast_arrays(*self._signals(visit, taste, items)))
            )
            labels.append(np.isin(items, hidden.item[starts[j] : starts[j + 1]]))
        return np.concatenate(signals), np.concatenate(labels)

    @property
    def ranking_weights_(self) -> pd.Series:
        """The weight that the ranker gives to each of its signals."""
        return pd.Series(self._weights, SIGNALS)

    def recommend(self, user: Any, n: int = 10) -> pd.DataFrame:
        """The n best items that ``user`` has not rated: ``item``, ``score`` and ``source``."""
        return self._ranked(*self._visit_by(user), check_integer("n", n))

    def recommend_for(self, ratings: Any, n: int = 10, *, region: Any = None) -> pd.DataFrame:
        """The same for someone new, from their ``{item: rating}``, written oldest first."""
        items, y = self._history(ratings)
        taste = self.rating_model_._fold_in(items, y) if self.rating_model_ else None
        known = items >= 0
        region = None if region is None else tables.tag_name(region)
        visit = self._visit(items[known][::-1], y[known][::-1], None, region)
        return self._ranked(visit, taste, check_integer("n", n))

    def candidates(self, user: Any) -> pd.DataFrame:
        """All that retrieval finds for ``user``, ranked: the list before it is cut to n."""
        return self._ranked(*self._visit_by(user), None)

    def predict(self, X: Any) -> np.ndarray:
        """The ranker's score, 0 to 1, for each (user, item) row, as ``recommend`` shows it."""
        users, items = self._pairs(X)
        places = self._places(self._id_columns(X)[0])
        visitors = np.where(users < 0, -2 - places, users)  # Newcomers differ only by region.
        order, z = np.argsort(visitors, kind="stable"), np.empty(len(users))
        for rows in np.split(order, np.flatnonzero(np.diff(visitors[order])) + 1) if len(z) else []:
            z[rows] = self._z(*self._visit_of(users[rows[0]], None, places[rows[0]]), items[rows])
        return expit(z)

    def score(self, X: Any, y: Any = None) -> float:
        """nDCG@10 on held-out rows, for scikit-learn's searches. See ``evaluate_lists``."""
        return float(evaluate_lists(self, X, y)["ndcg"])

    def similar_items(self, item: Any, n: int = 10) -> pd.DataFrame:
        """The n well-known items with the most similar audience: ``item`` and ``distance``."""
        i = self._known_item(item)
        known = self._catalogue.item_at_row[: max(WELL_KNOWN, check_integer("n", n) + 1)]
        items = np.append(i, known[known != i])
        V = unit_rows(self._catalogue.vectors_of(items))
        nearest = most_similar(V, 0, n)
        return self._neighbours(items[nearest], sq_dist(V[nearest], V[0]))

    def _visit(self, items: np.ndarray, y: np.ndarray, user: Any, region: str | None) -> Visit:
        vector = self._catalogue.user_vector(items, np.interp(y, *self._enthusiasm), region)
        return Visit(user, region, items, y, vector, self._catalogue)

    def _visit_of(self, j: int, user: Any = None, place: int = -1) -> tuple[Visit, Any]:
        """A known user's visit, and their (w, b) in the rating model."""
        rows, model = self._rows_of(j), self.rating_model_
        region = None if place < 0 else list(self._catalogue.typical_in_region)[place]
        visit = self._visit(
            self._seen_items[rows].copy(), self._seen_ratings[rows].copy(), user, region
        )
        return visit, (model._W[j], model._b[j]) if model else None

    def _visit_by(self, user: Any) -> tuple[Visit, Any]:
        return self._visit_of(self._user(user), user, self._places([user])[0])

    def _places(self, users: Any) -> np.ndarray:
        """Each user's place among the catalogue's regions, or -1."""
        if self._regions is None:
            return np.full(len(users), -1)
        ids, places = self._regions
        return places[locate(ids, users, "user")]

    def _signals(self, visit: Visit, taste: Any, items: np.ndarray) -> list[np.ndarray]:
        stars, generosity = np.zeros(1), 0.0
        if self.rating_model_:
            w, b = taste
            stars = (self.rating_model_._z(w, b, items) - self._stars_centre) / self._stars_unit
            generosity = b / self._stars_unit
        match = self._catalogue.matches(visit.vector, items) / self._match_unit
        return ranking_signals(
            match, stars, self._catalogue.votes[items], generosity, len(visit.watched)
        )

    def _z(self, visit: Visit, taste: Any, items: np.ndarray) -> np.ndarray:
        signals = self._signals(visit, taste, items)
        return np.asarray(self._bias + sum(map(np.multiply, self._weights, signals)))

    def _ranked(self, visit: Visit, taste: Any, n: int | None) -> pd.DataFrame:
        found_by: dict[int, str] = {}
        if self.n_candidates is None:
            items = np.delete(np.arange(len(self.items_)), visit.watched)
        else:
            items, found_by = self._retrieve(visit, n or 0)
        z = self._z(visit, taste, items)
        best = top_k(z, n or len(z))
        source = [found_by.get(item, "whole catalogue") for item in items[best].tolist()]
        columns = {"item": self.items_[items[best]], "score": expit(z[best]), "source": source}
        return pd.DataFrame(columns, copy=False)

    def _retrieve(self, visit: Visit, at_least: int) -> tuple[np.ndarray, dict[int, str]]:
        """The candidates, without repeats or seen items, and the first source to find each."""
        budget, found = check_integer("n_candidates", self.n_candidates), {}
        for name, source in self._named_sources().items():
            positions = locate(self.items_, source(visit, budget), "item")
            found[name] = positions[positions >= 0].tolist()
        seen = visit.watched.tolist()
        merged = merge_candidates(found.values(), seen)
        if len(merged) < at_least:
            matches = self._catalogue.best_matches(visit.vector, at_least + len(seen))
            found["top-up"] = matches.tolist()
            merged = merge_candidates(found.values(), seen)[:at_least]
        found_by = {item: name for name, items in reversed(found.items()) for item in items}
        return np.sort(np.array(merged, dtype=np.intp)), found_by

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
    table = tables.indexed_table(table, role, id_column)
    if name not in table.columns:
        raise ValueError(
            f"{role}_features needs a column {name!r}; it has {listed(table.columns)}."
        )
    tables.rows_for(table, ids, role)
    return table[name]
