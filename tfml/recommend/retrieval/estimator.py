"""Recommending from a large catalogue: retrieve a few hundred candidates, then rank only those."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from tfml._base.validation import Seed, check_integer, check_option, generator, listed
from tfml.recommend.collaborative.estimator import CollaborativeFilter
from tfml.recommend.data import feature_tables
from tfml.recommend.data.ids import locate
from tfml.recommend.data.outliers import outlier_cap
from tfml.recommend.data.ratings import hold_out, id_columns, read_ratings
from tfml.recommend.metrics import evaluate_lists, liked_from
from tfml.recommend.retrieval.lecture import top_k
from tfml.recommend.retrieval.ranker import PRIOR, learn_weights, prior_weights
from tfml.recommend.retrieval.ranking_features import Signals
from tfml.recommend.retrieval.sources import SOURCES, Source, Visit, merge_found, nearest_vectors
from tfml.recommend.retrieval.training_examples import rehearse


class RetrieveAndRank(Signals):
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

        ratings, rng = outlier_cap([ratings])(ratings), generator(self.random_state)
        fitted = RetrieveAndRank()
        tagged = fitted._note_regions(regions, ratings.users)
        # The rows on which the rating model chooses its λ are also hidden from the rehearsal.
        hidden, liked = hold_out(ratings, rng), ratings.y >= liked_from(ratings.y)
        stars = None if kind == "likes" else CollaborativeFilter()
        draft = stars._learn(X, ratings, kind, hidden, rng) if stars else None
        fitted._learn_signals(X, ratings, kind, stars, tagged, self.n_components, rng)
        if genres is not None:
            likes = np.bincount(ratings.item, liked, len(ratings.items))
            fitted._catalogue.note_genres(
                feature_tables.read_tags(genres.loc[ratings.items])[0], likes
            )

        fitted._weights, fitted._bias = prior_weights(len(PRIOR) - (tagged is None)), 0.0
        if hidden is not None and len(sought := ratings.rows(hidden & liked)):
            shown, rehearsal = ratings.rows(~hidden), Signals()
            rehearsal._learn_signals(X, shown, kind, draft, tagged, self.n_components, rng)
            examples = rehearse(rehearsal, sought, fitted._places(ratings.users), rng)
            fitted._weights, fitted._bias = learn_weights(*examples)
        self._take_over(fitted)
        return self

    def _note_regions(self, regions: pd.Series | None, raters: np.ndarray) -> Any:
        """Remember everybody's region. Returns the raters' ``read_tags``, if there are any."""
        self._regions = None
        if regions is None:
            return None
        tags, names = feature_tables.read_tags(regions)
        places = np.full(len(regions) + 1, -1)
        located, region = tags.nonzero()
        places[located] = region
        self._regions = regions.index.to_numpy(), places
        return (tags[regions.index.get_indexer(raters)], names) if names else None

    @property
    def ranking_weights_(self) -> pd.Series:
        """The weight that the ranker gives to each of its signals."""
        return pd.Series(self._weights, list(PRIOR)[: len(self._weights)])

    def recommend(self, user: Any, n: int = 10) -> pd.DataFrame:
        """The n best items that ``user`` has not rated: ``item``, ``score`` and ``source``."""
        return self._ranked(*self._visit_by(user), check_integer("n", n))

    def recommend_for(self, ratings: Any, n: int = 10, *, region: Any = None) -> pd.DataFrame:
        """The same for someone new, from their ``{item: rating}``, written oldest first."""
        items, y = self._history(ratings)
        taste = self.rating_model_._fold_in(items, y) if self.rating_model_ else None
        known = items >= 0
        region = None if pd.isna(region) else feature_tables.tag_name(region)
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
        return self._neighbours(*self._catalogue.nearest(i, check_integer("n", n)))

    def _visit_by(self, user: Any) -> tuple[Visit, Any]:
        return self._visit_of(self._user(user), user, self._places([user])[0])

    def _places(self, users: Any) -> np.ndarray:
        """Each user's place among the catalogue's regions, or -1."""
        if self._regions is None:
            return np.full(len(users), -1)
        ids, places = self._regions
        return places[locate(ids, users, "user")]

    def _z(self, visit: Visit, taste: Any, items: np.ndarray) -> np.ndarray:
        # A saved model may have regions, and yet no weight for their appeal.
        return self._weights @ self._signals(visit, taste, items)[: len(self._weights)] + self._bias

    def _ranked(self, visit: Visit, taste: Any, n: int | None) -> pd.DataFrame:
        if self.n_candidates is None:
            found = {"whole catalogue": np.arange(len(self.items_))}
        else:
            found = self._retrieve(visit)
        items, finder = merge_found(found, visit)
        if n and len(items) < n:
            matches = nearest_vectors(visit, n)
            found["top-up"] = matches[~np.isin(matches, items)][: n - len(items)]
            items, finder = merge_found(found, visit)
        z, names = self._z(visit, taste, items), list(found)
        best = top_k(z, n or len(z))
        source = [names[k] for k in finder[best].tolist()]
        return pd.DataFrame(
            {"item": self.items_[items[best]], "score": expit(z[best]), "source": source}
        )

    def _retrieve(self, visit: Visit) -> dict[str, Any]:
        """What each source finds, as positions."""
        budget, found = check_integer("n_candidates", self.n_candidates), {}
        for name, source in self._named_sources().items():
            found[name] = source(visit, budget)
            if source not in SOURCES.values():
                positions = locate(self.items_, found[name], "item")
                found[name] = positions[positions >= 0]
        return found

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
