"""Recommending from a large catalogue: retrieve a few hundred candidates, then rank only those."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from tfml._base.frames import as_pandas
from tfml._base.validation import Seed, check_integer, check_option, generator, listed
from tfml.recommend.base import Recommender
from tfml.recommend.collaborative.estimator import CollaborativeFilter
from tfml.recommend.data import feature_tables
from tfml.recommend.data.ids import locate
from tfml.recommend.data.ratings import id_columns, kind_of, read_history
from tfml.recommend.data.scale import check_scale
from tfml.recommend.metrics import evaluate_lists, liked_from
from tfml.recommend.retrieval import stored
from tfml.recommend.retrieval._fast_lists import certain_lists
from tfml.recommend.retrieval.catalogue import best_in_genres
from tfml.recommend.retrieval.checks import item_ids
from tfml.recommend.retrieval.lecture import retrieve_and_rank, top_k
from tfml.recommend.retrieval.log import Log, read_log
from tfml.recommend.retrieval.people import People
from tfml.recommend.retrieval.ranker import Ranker
from tfml.recommend.retrieval.regions import Homes, places_of, read_regions, region_tags
from tfml.recommend.retrieval.signals import Signals
from tfml.recommend.retrieval.sources import SOURCES, Source, Visit, nearest_vectors
from tfml.recommend.shelf import Lists, Shelf, id_list

Person = tuple[People, int, Any]  # Some people, the row of one of them, and that one's id.
Ranked = tuple[np.ndarray, np.ndarray, list[str]]  # Items, their z, and who found each.


class RetrieveAndRank(Recommender):
    """Lists what a person is likely to choose and to like, without scoring every item.

    Quick sources retrieve some candidates, and the ranker scores each as g(w · signals + b). The
    main signal is EASE's match between the person's history and the item. The others come from
    people with like histories, ratings, popularity, trends, and what the person buys again.
    ``n_candidates`` and ``sources`` can be changed after ``fit``.

    Parameters
    ----------
    n_candidates : int or None
        How many items ``nearest_vectors`` retrieves. The other sources add up to as many again.
        None ranks the whole catalogue.
    sources : sequence
        Names of built-in sources, or your own functions ``(visit, n) -> item ids``.
    n_components : int
        The length of the vectors that are learned from people's choices.
    random_state : int or Generator, optional
        The seed.

    Attributes
    ----------
    ranking_weights_, repeat_weights_ : Series
        The ranker's w by the name of each signal: for new items, and for those chosen before.
    rating_model_ : CollaborativeFilter or None
        A predictor of the ratings themselves, fitted when it is first asked for. Likes have none.
    users_, items_ : arrays
        The ids, sorted.

    Examples
    --------
    Cy has watched only "a", and everyone else who watched "a" also watched "b".

    >>> watched = [("Al", "a"), ("Al", "b"), ("Bo", "a"), ("Bo", "b"), ("Cy", "a"), ("Di", "c")]
    >>> RetrieveAndRank(random_state=0).fit(watched).recommend("Cy")["item"].tolist()
    ['b', 'c']
    """

    _signals: Signals
    _people: People  # Those of users_.
    _ranker: Ranker
    _ranker_rows: int  # The length of the log that the ranker was trained on.
    _regions: Homes | None

    def __init__(
        self,
        n_candidates: int | None = 200,
        *,
        sources: Sequence[str | Source] = tuple(SOURCES),
        n_components: int = 128,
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
        counts: Any = None,
        item_features: Any = None,
        user_features: Any = None,
    ) -> Self:
        """Learn the signals and the ranker's weights.

        Parameters
        ----------
        X : frame or array of shape (m, 2)
            A user id and an item id in each row. A pair may come again, as a repeat purchase.
        y : array of shape (m,), optional
            The ratings, or labels 0 and 1. Leave it out if every row is a like or a purchase.
        times : array of shape (m,), optional
            When each row happened, as numbers or dates. The lists are then for what comes next.
        counts : array of shape (m,), optional
            Quantities, plays or minutes. A row with 0 is left out.
        item_features, user_features : DataFrame, optional
            Tables indexed by id. Only the items' ``genres`` and the users' ``region`` are read.

        Returns
        -------
        self
        """
        log = read_log(X, y, times, counts)
        self._learn(X, log.merged(), item_features, user_features, None)
        self.kind_, self.rating_range_ = kind_of(log.y), (float(log.y.min()), float(log.y.max()))
        self._note_columns(X, 2)
        return self

    def partial_fit(
        self,
        X: Any,
        y: Any = None,
        *,
        times: Any = None,
        counts: Any = None,
        item_features: Any = None,
        user_features: Any = None,
    ) -> Self:
        """Add new rows, which may have new users and items, in a small part of the time of a fit.

        The ranker keeps its weights until the rows have doubled, and is then trained again.

        Parameters
        ----------
        X, y, times, counts : as for ``fit``
            Only the new rows. Give the same ones of y, times and counts as before.
        item_features, user_features : DataFrame, optional
            A whole table, to replace the earlier one. Without it new ids have no genres or region.

        Returns
        -------
        self
        """
        if not self.__sklearn_is_fitted__():
            tables = {"item_features": item_features, "user_features": user_features}
            return self.fit(X, y, times=times, counts=counts, **tables)
        if len(self._id_columns(X)[0]) == 0:  # A day with no sales.
            return self
        if y is None and self.kind_ != "likes":
            raise ValueError("This model was fitted with y, so partial_fit needs y too.")
        X = self.align_columns(X)
        new = read_log(X, y, times, counts, any_numbers=True)
        if self.kind_ != "ratings" and kind_of(new.y) == "ratings":
            raise ValueError("This model learned from likes or labels, so y may hold only 0 and 1.")
        log = self._signals.log.joined(new)
        check_scale(log.y, getattr(y, "name", None))  # A few rows cannot show their scale alone.
        self._learn(X, log.merged(), item_features, user_features, self._signals)
        scale = np.append(new.y, self.rating_range_)
        self.kind_ = "ratings" if self.kind_ == "ratings" else kind_of(scale)
        self.rating_range_ = float(scale.min()), float(scale.max())
        return self

    def _learn(
        self, X: Any, log: Log, item_features: Any, user_features: Any, earlier: Signals | None
    ) -> None:
        self._named_sources()
        size, rng = check_integer("n_components", self.n_components), generator(self.random_state)
        user_column, item_column = id_columns(X)
        genres = _column(item_features, "genres", "item", item_column, log.items)
        regions = _column(user_features, "region", "user", user_column, log.users)
        homes, names = (self._regions, earlier.regions) if earlier else (None, [])
        if regions is not None:
            homes, names = read_regions(regions)
        places = places_of(log.users, homes)
        tags = region_tags(places, names)

        if earlier and len(log) < 2 * self._ranker_rows:
            ranker, ranker_rows = self._ranker, self._ranker_rows
            signals = Signals.learn(log, tags, size, rng, earlier.catalogue)
            suggestions = signals.updated_suggestions(earlier, self._people.suggestions)
            # Where the neighbours decide the lists, a new item needs their votes to be seen at all.
            decisive = ranker.new.get("neighbours", 0) > ranker.new["match"] / 2
            if decisive and len(log.items) > len(earlier.log.items):
                suggestions = signals.suggestions(log, np.arange(len(log.users)))
        else:
            ranker, ranker_rows = Ranker.learn(log, tags, places, size, rng), len(log)
            signals = Signals.learn(log, tags, size, rng)
            suggestions = signals.suggestions(log, np.arange(len(log.users)))
        people = signals.people(log, np.arange(len(log.users)), places, suggestions)

        catalogue, members = signals.catalogue, []
        catalogue.lift = ranker.lift(signals)
        if genres is not None:
            by_genre = feature_tables.read_tags(genres.loc[log.items])[0].tocsc()
            members = np.split(by_genre.indices, by_genre.indptr[1:])[:-1]
        elif earlier:
            moved = locate(log.items, earlier.log.items, "item")
            members = [moved[each] for each in earlier.catalogue.best_in_genre]
        likes = np.bincount(log.pairs.item, log.pairs.y >= liked_from(log.pairs.y), len(log.items))
        catalogue.best_in_genre = best_in_genres(members, likes)

        self.__dict__.pop("rating_model_", None)
        self._signals, self._people, self._regions = signals, people, homes
        self._ranker, self._ranker_rows = ranker, ranker_rows
        self.users_, self.items_ = log.users, log.items
        self._seen_starts, self._seen_items = people.history.starts, people.history.item

    def _state(self) -> dict[str, Any]:
        return stored.as_plain(super()._state())

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(stored.from_plain(state))

    @property
    def ranking_weights_(self) -> pd.Series:
        """The weight that the ranker gives to each signal, for an item that is new to a person."""
        self._check_fitted()
        return self._in_use(self._ranker.new)

    @property
    def repeat_weights_(self) -> pd.Series:
        """The weight that the ranker gives to each signal, for an item chosen before."""
        self._check_fitted()
        return self._in_use(self._ranker.repeat)

    def _in_use(self, weights: dict[str, float]) -> pd.Series:
        first = np.zeros(1, int)
        names = [*self._signals.of_pairs(self._people, first, first), *self._people.history.columns]
        return pd.Series({name: weights[name] for name in names if name in weights})

    @cached_property
    def rating_model_(self) -> CollaborativeFilter | None:
        """A predictor of the ratings themselves, fitted on the same rows when first asked for."""
        self._check_fitted()
        if self.kind_ == "likes":
            return None
        pairs = self._signals.log.pairs
        X = pd.DataFrame({"user": self.users_[pairs.user], "item": self.items_[pairs.item]})
        return CollaborativeFilter(random_state=self.random_state).fit(X, pairs.y)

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
        return self._table(self._ranked(self._person(user), check_integer("n", n), shelf))

    def _lists(self, users: Any, n: int, shelf: Shelf) -> Lists:
        j, found = locate(self.users_, users, "user"), []
        left = np.ones(len(j), bool)
        sources = self._named_sources().values()
        if self.n_candidates is None or nearest_vectors in sources:
            model = self._signals, self._people, self._ranker
            rows, budget = np.flatnonzero(j >= 0), self._budget()
            for lists in certain_lists(*model, j[rows], n, shelf, budget):
                found.append(lists._replace(row=rows[lists.row]))
                left[found[-1].row] = False
        for k, user in zip(np.flatnonzero(left), users[left].tolist(), strict=True):
            items, z, _ = self._ranked(self._person(user), n, shelf)
            found.append(Lists(np.full(len(items), k), items, z))
        row, item, z = map(np.concatenate, zip(*found, strict=True))
        order = np.argsort(row, kind="stable")
        return Lists(row[order], item[order], expit(z[order]))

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
            Their ``{item: rating}``, written oldest first. If the model learned from purchases
            or likes, give each item a 1, or its count if ``fit`` had counts.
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
        shelf = self._shelf(include_seen, among, exclude)
        return self._table(self._ranked(self._typed(ratings, region), check_integer("n", n), shelf))

    def explain(
        self, user: Any, items: Any = None, *, n: int = 10, reasons: int = 3
    ) -> pd.DataFrame:
        """Because you bought X: the items of a person's history that speak for each item.

        The match is a sum with a term for each item of the history, and these are the largest.

        Parameters
        ----------
        user : int, str or dict
            An id, or a history as ``recommend_for`` takes it.
        items : id, collection of ids or DataFrame, optional
            What to explain, such as a list from ``recommend``. By default, the person's top n.
        n : int
        reasons : int
            The most to give for each item.

        Returns
        -------
        DataFrame
            Each ``item``, a history item that it is listed ``because`` of, and that one's
            ``share`` of all that speaks for it. An item that nothing speaks for has no row.

        Examples
        --------
        >>> bought = [(1, "tea"), (1, "pot"), (2, "tea"), (2, "pot"), (3, "tea"), (4, "ink")]
        >>> RetrieveAndRank(random_state=0).fit(bought).explain(3, "pot")
          item because  share
        0  pot     tea    1.0
        """
        person = self._typed(user, None) if hasattr(user, "items") else self._person(user)
        if items is None:
            listed_items = self._ranked(
                person, check_integer("n", n), self._shelf(False, None, None)
            )[0]
        else:
            ids = [items] if np.isscalar(items) else id_list(item_ids(as_pandas(items)), "items")
            listed_items = np.array([self._known_item(each) for each in ids], int)
        (people, j, _), catalogue, rows = person, self._signals.catalogue, []
        had, weights = people.history.item, people.history.columns["weight"]
        had, weights = had[people.history.of(j)], weights[people.history.of(j)].clip(0)
        voices = catalogue.vectors_of(had) * (weights * catalogue.say[had])[:, None]
        for item, v in zip(listed_items, catalogue.vectors_of(listed_items), strict=True):
            terms = (voices @ v).clip(0)
            best = top_k.unchecked(terms, check_integer("reasons", reasons))
            rows += [(item, had[i], terms[i] / terms.sum()) for i in best if terms[i] > 0]
        item, because, share = np.reshape(rows, (-1, 3)).T
        ids = {"item": self.items_[item.astype(int)], "because": self.items_[because.astype(int)]}
        return pd.DataFrame(ids | {"share": share})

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
        return self._table(self._ranked(self._person(user), None, self._shelf(False, None, None)))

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
        users, items = self._pairs(X)
        z, known = np.empty(len(users)), users >= 0
        z[known] = self._ranker.z(self._signals, self._people, users[known], items[known])
        places = places_of(self._id_columns(X)[0], self._regions)
        for place in np.unique(places[~known]):  # Newcomers differ only by region.
            rows = ~known & (places == place)
            z[rows] = self._z((self._signals.stranger(place), 0, None), items[rows])
        return expit(z)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """The nDCG at 10 of ``evaluate_lists``, for scikit-learn's searches.

        Parameters
        ----------
        X, y : as for ``fit``
            Held-out rows.
        sample_weight : None
            A ``Pipeline`` passes it. Weights are refused, as nDCG judges lists and not rows.

        Returns
        -------
        float
            From 0 to 1, and higher is better.
        """
        if sample_weight is not None:
            raise ValueError(
                "RetrieveAndRank.score cannot use sample_weight: nDCG judges each user's whole "
                "list, and not single rows. Leave sample_weight out."
            )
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
        return self._neighbours(*self._signals.catalogue.nearest(i, check_integer("n", n)))

    def _person(self, user: Any) -> Person:
        if (j := self._user(user)) >= 0:
            return self._people, j, user
        return self._signals.stranger(*places_of([user], self._regions)), 0, user

    def _typed(self, ratings: Any, region: Any) -> Person:
        self._check_fitted()
        signals = self._signals
        if self.kind_ == "likes" and signals.appetite is not None:
            items, count = read_history(self.items_, ratings, (0, np.inf))
            y = np.sign(count)
        else:
            (items, y), count = self._history(ratings), None
        name = None if pd.isna(region) else feature_tables.tag_name(region)
        place = signals.regions.index(name) if name in signals.regions else -1
        return signals.newcomer(items, y, count, place), 0, None

    def _z(self, person: Person, items: np.ndarray, dots: Any = None) -> np.ndarray:
        people, j, _ = person
        return self._ranker.z(self._signals, people, np.full(len(items), j), items, dots)

    def _budget(self) -> int | None:
        return (
            None if self.n_candidates is None else check_integer("n_candidates", self.n_candidates)
        )

    def _ranked(self, person: Person, n: int | None, shelf: Shelf) -> Ranked:
        visit = self._signals.visit(*person, shelf.allowed)
        repeats = visit.watched[shelf.allowed[visit.watched] & shelf.include_seen]
        if (budget := self._budget()) is None:
            open_to = ~visit.ruled_out
            open_to[repeats] = True
            items = np.flatnonzero(open_to)
            if n:  # One product with all the vectors is quick, but rounds unlike the ranker's own.
                rough = self._z(person, items, visit.catalogue.matches(visit.vector, items))
                items = items[np.sort(top_k.unchecked(rough, 2 * n + 10))]
            z = self._z(person, items)
            best = top_k.unchecked(z, n or len(z))
            return items[best], z[best], ["whole catalogue"] * len(best)

        lists, items = self._retrieve(visit, repeats, budget, n or 0)
        z_of = dict(zip(items.tolist(), self._z(person, items).tolist(), strict=True))
        # The model scores one batch, so the lists are already merged, and the seen items gone.
        # The batch is sorted, so a tie goes to the lower id, whichever source found it.
        ranked = retrieve_and_rank.unchecked([z_of], seen=(), score=z_of.get, k=n)
        finder = {item: name for name in reversed(lists) for item in lists[name]}
        z = np.array([z_of[item] for item in ranked])
        return np.array(ranked, int), z, [finder[item] for item in ranked]

    def _table(self, ranked: Ranked) -> pd.DataFrame:
        items, z, sources = ranked
        return pd.DataFrame({"item": self.items_[items], "score": expit(z), "source": sources})

    def _retrieve(
        self, visit: Visit, repeats: np.ndarray, budget: int, n: int
    ) -> tuple[dict[str, list[int]], np.ndarray]:
        """Each source's positions, topped up to n items, and all the items to be scored."""
        found: dict[str, Any] = {"chosen before": repeats}
        for name, source in self._named_sources().items():
            found[name] = source(visit, budget)
            if source not in SOURCES.values():
                positions = locate(self.items_, found[name], "item")
                found[name] = positions[positions >= 0]
        items = np.union1d(visit.unseen(np.concatenate(list(found.values()))), repeats)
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
