"""What the ranker knows about a person and an item, learned from one log."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from tfml.recommend.base import with_blank_row
from tfml.recommend.collaborative.factors import Factors
from tfml.recommend.collaborative.lecture import predict_pairs
from tfml.recommend.data.ids import locate
from tfml.recommend.retrieval.catalogue import Catalogue, learn_catalogue
from tfml.recommend.retrieval.item_vectors import (
    choice_vectors,
    enthusiasm_scale,
    rank_scale,
    rating_factors,
)
from tfml.recommend.retrieval.lecture import fade
from tfml.recommend.retrieval.links import Links
from tfml.recommend.retrieval.log import Log
from tfml.recommend.retrieval.neighbours import Panel
from tfml.recommend.retrieval.people import ItemTable, People
from tfml.recommend.retrieval.regions import Tags
from tfml.recommend.retrieval.sources import Visit
from tfml.recommend.two_tower.lecture import unit_vectors

REGION_FADES_AT = 10  # Items watched. The more a person has chosen, the less their region says.
# Half-lives, as shares of the log's rows. The ranker learns which of them suit the data.
TRENDS = {"short trend": 0.015, "medium trend": 0.05, "long trend": 0.15}
HABITS = {"chosen lately": 0.05, "chosen before": 0.35}
TASTE_HALF_LIFE = 0.8
FLOOR = 0.1  # Added before a log, so that nothing at all is not infinitely bad.
VOTE_SCALE = 20.0

Votes = list[tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Signals:
    """Learned from all rows, to serve, and with some rows hidden, to train the ranker."""

    log: Log
    catalogue: Catalogue
    stars: Factors | None  # The rating model. Likes alone have none.
    enthusiasm: np.ndarray  # Tables from a rating, and from a count, to its weight.
    appetite: np.ndarray | None
    stars_unit: float
    match_unit: float
    of_items: dict[str, np.ndarray]  # Each ends with the value for an unknown item.
    few_favourites: float = 30.0  # A typed history of this length has half the ``focus``.

    @classmethod
    def learn(
        cls, log: Log, regions: Tags | None, size: int, rng: Any, earlier: Catalogue | None = None
    ) -> Self:
        """The catalogue of an ``earlier`` part of the log makes the work much shorter."""
        pairs, n = log.pairs, len(log.items)
        enthusiasm = enthusiasm_scale(pairs.y)
        appetite = None if log.count is None else rank_scale(log.count)
        weights = np.interp(pairs.y, *enthusiasm).clip(0) * np.sqrt(log.visits)
        start = None
        if earlier:
            old = locate(earlier.items, log.items, "item")
            start = earlier.vectors_of(old), earlier.say[old]
        V, say = choice_vectors(pairs, weights, size, rng, start)
        catalogue = learn_catalogue(pairs, weights, V, say, regions)
        # Matches are measured against the typical user's best hundred, so they have no unit.
        match_unit = float(np.abs(np.sort(V @ catalogue.typical_user)[-100:]).mean()) or 1.0

        stars, stars_unit = None, float(pairs.y.std())
        of_items = {"popularity": np.log1p(catalogue.votes)}
        if np.ptp(pairs.y):
            stars = rating_factors(pairs, rng)
            of_items["average rating"] = (stars.item_means - stars.item_means[-1]) / stars_unit
        if len(log) > len(pairs):
            sales = np.bincount(log.item, minlength=n + 1)
            of_items["repeat rate"] = np.log((sales + 5) / (catalogue.votes + 5))
        for name, half_life in TRENDS.items() if log.time is not None else ():
            sales = np.bincount(log.item, fade.unchecked(log.age, half_life), n)
            of_items[name] = np.log(with_blank_row(sales) / sales.mean() + FLOOR)
        return cls(log, catalogue, stars, enthusiasm, appetite, stars_unit, match_unit, of_items)

    @cached_property
    def _panel(self) -> Panel:
        return Panel.of(self.log.pairs, np.interp(self.log.pairs.y, *self.enthusiasm))

    @cached_property
    def _links(self) -> Links:
        return Links.of(self.log.pairs, np.interp(self.log.pairs.y, *self.enthusiasm))

    def suggestions(self, log: Log, who: np.ndarray, age: Any = None) -> Votes:
        """What their neighbours favour, for some users of the model's own log or of another."""
        histories = log.pairs.by_user(self._strengths(log, age).astype(np.float32))
        return self._panel.suggestions(histories[who], who if log is self.log else who * 0 - 1)

    def _strengths(self, log: Log, age: Any) -> np.ndarray:
        """How much each pair counts. The root keeps a much-repeated item from drowning the rest."""
        each_row = _freshness(log.user, log.age if age is None else age)
        if self.appetite is not None and log.count is not None:
            each_row *= np.interp(log.count, *self.appetite)
        return np.sqrt(log.total(each_row))

    def updated_suggestions(self, earlier: Self, table: ItemTable) -> Votes:
        """Those of all users, from the ``earlier`` ones. Only people with new items are redone."""
        moved = locate(self.log.items, earlier.log.items, "item")[table.item]
        was = locate(earlier.log.users, self.log.users, "user")
        found = [(moved[table.of(j)], table.columns["votes"][table.of(j)]) for j in was.clip(0)]
        had = with_blank_row(np.diff(earlier.log.pairs.user_starts()), -1)[was]
        changed = np.flatnonzero(np.diff(self.log.pairs.user_starts()) != had)
        for j, votes in zip(changed, self.suggestions(self.log, changed), strict=True):
            found[j] = votes
        return found

    def newcomer(self, items: np.ndarray, y: np.ndarray, count: Any, place: int) -> People:
        """Someone who has just made these choices, the oldest first. An unknown item is -1."""
        known, me = np.flatnonzero(items >= 0), np.zeros(1, int)
        if count is None:  # Ratings were typed, so each count is taken to be a usual one.
            count = np.full(len(items), self._usual_count)
        rows = known * 0, items[known], y[known], known * 1.0, count[known]
        log = Log(me, self.log.items, *rows).sorted()
        # Their order is known but not their dates, so none has faded.
        age = np.zeros(len(log))
        people = self.people(log, me, me + place, self.suggestions(log, me, age), age)
        if self.stars and len(known) < len(items):  # An unknown item still shows generosity.
            people.W[0], people.b[0] = self.stars.fold_in(items, y)
            people.signals["user's generosity"] = people.b / self.stars_unit
        if len(known) == 0:
            return people
        delight = np.clip(1.5 * (np.interp(y[known], *self.enthusiasm).mean() - 1), 0, 1)
        brevity = self.few_favourites**2 / (self.few_favourites**2 + len(known) ** 2)
        focus, V = float(delight * brevity), self.catalogue.vectors_of(items[known])
        # Favourites point the same way in what marks their kind, more than in being widely seen.
        kind, typical = unit_vectors.unchecked(V).sum(axis=0), self.catalogue.typical_user
        kind = unit_vectors.unchecked(kind - max(kind @ typical, 0) / 2 * typical)
        vectors = unit_vectors.unchecked((1 - focus) * people.vectors + focus * kind)
        return replace(people, vectors=vectors, focus=focus)

    def stranger(self, place: int) -> People:
        """Someone of whom only the region is known."""
        if place not in self._strangers:
            self._strangers[place] = self.newcomer(np.zeros(0, int), np.zeros(0), None, place)
        return self._strangers[place]

    @cached_property
    def _strangers(self) -> dict[int, People]:
        return {}

    @property
    def _usual_count(self) -> float:
        return 1.0 if self.appetite is None else float(np.interp(1, *self.appetite[::-1]))

    def people(
        self, log: Log, who: np.ndarray, places: np.ndarray, suggestions: Votes, age: Any = None
    ) -> People:
        """Some users of a log, in rising order, who live in these ``places``."""
        age = log.age if age is None else age
        pairs, sizes = log.pairs, np.diff(log.pairs.user_starts())[who]
        weights = np.interp(pairs.y, *self.enthusiasm) * self._strengths(log, age)
        columns = {"rating": pairs.y, "weight": weights, "times chosen": np.log(log.visits)}
        signals = {"user's activity": np.log1p(sizes)}
        if self.log.time is not None:
            for name, half_life in HABITS.items():
                columns[name] = np.log1p(log.total(fade.unchecked(age, half_life)))
            recent = fade.unchecked(age, TRENDS["long trend"])
            signals["user's recent activity"] = np.log1p(
                np.bincount(log.user, recent, len(log.users))
            )[who]
        if self.appetite is not None and log.count is not None:
            columns["amount"] = np.log1p(log.total(log.count) / self._usual_count)
        theirs = np.flatnonzero(np.isin(pairs.user, who))
        latest = () if pairs.time is None else (-pairs.time[theirs],)
        order = theirs[np.lexsort((-pairs.y[theirs], *latest, pairs.user[theirs]))]
        columns = {name: column[order] for name, column in columns.items()}
        history = ItemTable(np.append(0, sizes.cumsum()), pairs.item[order], columns)
        people = self.with_history(history, places, signals, ItemTable.of_votes(suggestions))
        if "average rating" not in self.of_items:
            return people
        histories = pairs.by_user(weights.astype(np.float32))[who]
        return replace(people, links=self._links.strongest(histories))

    def with_history(
        self,
        history: ItemTable,
        places: np.ndarray,
        signals: dict[str, np.ndarray],
        suggestions: ItemTable,
        tastes: tuple[np.ndarray, np.ndarray] | None = None,
    ) -> People:
        """The people who have these histories. ``tastes`` are their W and b, if those are known."""
        each = [history.of(j) for j in range(len(places))]
        item, weight, rating = history.item, history.columns["weight"], history.columns["rating"]
        vectors = np.empty((len(places), self.catalogue.vectors.shape[1]), np.float32)
        for j, (rows, place) in enumerate(zip(each, places, strict=True)):
            vectors[j] = self.catalogue.user_vector(item[rows], weight[rows], self.region(place))
        W, b = np.zeros((len(places), 0)), np.zeros(len(places))
        if self.stars:
            fitted = (self.stars.fold_in(item[rows], rating[rows]) for rows in each)
            W, b = map(np.array, tastes or zip(*fitted, strict=True))
            signals = signals | {"user's generosity": b / self.stars_unit}
        return People(vectors, W.astype(np.float32), b, places, signals, history, suggestions)

    @cached_property
    def regions(self) -> list[str]:
        return list(self.catalogue.typical_in_region)

    def region(self, place: int) -> str | None:
        return None if place < 0 else self.regions[place]

    def visit(self, people: People, j: int, user: Any, allowed: np.ndarray | None) -> Visit:
        """What the sources are told about person j."""
        history, suggested = people.history, people.suggestions.item[people.suggestions.of(j)]
        watched = history.item[history.of(j)], history.columns["rating"][history.of(j)]
        region = self.region(people.places[j])
        return Visit(user, region, *watched, people.vectors[j], self.catalogue, suggested, allowed)

    def of_pairs(
        self, people: People, j: np.ndarray, items: np.ndarray, dots: np.ndarray | None = None
    ) -> dict[str, np.ndarray]:
        """Each signal by name, for each pair of a person j and an item.

        A person's own signals cannot change the order of their list, but without them the other
        weights would have to explain why some people like more than others do.
        """
        if dots is None:
            dots = np.vecdot(people.vectors[j], self.catalogue.vectors_of(items))
        signals = {"match": self.match(dots.astype(float))}
        if stars := self.stars:
            model = stars.X, people.W, people.b, stars.item_means
            predicted = predict_pairs.unchecked(*model, items, j)
            signals["predicted rating"] = (predicted - stars.item_means[-1]) / self.stars_unit
        entry = people.suggestions.find(j, items)
        signals["neighbours"] = np.zeros(len(j))
        votes = people.suggestions.columns["votes"][entry[entry >= 0]]
        signals["neighbours"][entry >= 0] = self.support(votes)
        if links := people.links:
            entry = links.find(j, items)
            signals["links"] = np.zeros(len(j))
            signals["links"][entry >= 0] = links.columns["lead"][entry[entry >= 0]]
            signals["links"] *= 1 - people.focus
        if self.regions:
            signals["regional appeal"] = self.appeal(people, j, items)
        signals |= {name: values[items] for name, values in self.of_items.items()}
        if people.focus:
            for name, value in self._for_favourites(items, dots).items():
                signals[name] = (1 - people.focus) * signals[name] + people.focus * value
        return signals | {name: values[j] for name, values in people.signals.items()}

    def _for_favourites(self, items: np.ndarray, dots: np.ndarray) -> dict[str, Any]:
        """Signals that judge an item by its direction alone, as if each were a hit.

        The likeliest next film for a fan of eight cartoons is a blockbuster that everybody sees.
        But someone who types a few favourites is asking for more of their kind.
        """
        V, votes = self.catalogue.vectors_of(items), self.catalogue.votes[items]
        hit = np.linalg.norm(self.catalogue.vectors[:-1][:100], axis=1).mean()
        stretch = hit / np.maximum(np.linalg.norm(V, axis=1), 1e-9 * hit + 1e-30)
        sure = votes / (votes + 10)  # The direction of a rarely chosen item is mostly noise.
        fame = self.of_items["popularity"].max()
        return {"match": self.match(dots * stretch * sure), "popularity": fame, "neighbours": 0}

    def match(self, dots: np.ndarray) -> np.ndarray:
        """The signal that comes from EASE's score."""
        return np.log(np.maximum(dots / self.match_unit, 0) + FLOOR)

    def support(self, votes: np.ndarray) -> np.ndarray:
        """The signal that comes from the neighbours' votes."""
        return np.log1p(VOTE_SCALE * votes)

    def appeal(self, people: People, j: np.ndarray, items: np.ndarray) -> np.ndarray:
        """The signal that comes from each person's region."""
        appeal, places = np.zeros(len(j)), people.places[j]
        for place in np.unique(places):
            appeal[places == place] = self.catalogue.appeal(
                self.region(place), items[places == place]
            )
        watched = people.history.starts[j + 1] - people.history.starts[j]
        return appeal / np.sqrt(1 + watched / REGION_FADES_AT)


def _freshness(user: np.ndarray, age: np.ndarray) -> np.ndarray:
    """How much each row still says about its user's taste. Their latest row counts in full."""
    # A taste changes both as the world moves on and as the person makes further choices.
    clock = user + age / 2
    in_order, sizes = np.sort(clock), np.bincount(user)
    first = (sizes.cumsum() - sizes)[user]
    own_later = (np.searchsorted(in_order, clock) - first) / sizes[user]
    return fade.unchecked(own_later + 2 * (clock - in_order[first]), TASTE_HALF_LIFE)
