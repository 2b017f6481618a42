"""Content-based filtering, for people with data."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.base import RegressorMixin

from tfml._base.blocks import blocks
from tfml._base.progress import progress_bar
from tfml._base.validation import Seed, check_integer, check_number, generator
from tfml.autodiff.checks import widths
from tfml.backend import keras, tf
from tfml.recommend.base import Recommender, one_history, with_blank_row
from tfml.recommend.data import rating_features as features
from tfml.recommend.data.ids import locate
from tfml.recommend.data.means import positive_rate, shrunk_means
from tfml.recommend.data.ratings import Ratings, id_columns, read_ratings
from tfml.recommend.shelf import Lists, Pairs, Shelf
from tfml.recommend.two_tower._fast import all_most_similar
from tfml.recommend.two_tower.inputs import TowerInputs, own_columns
from tfml.recommend.two_tower.lecture import (
    build_tower,
    most_similar,
    predict_from_vectors,
    sq_dist,
    two_tower_model,
    unit_vectors,
)
from tfml.recommend.two_tower.shards import read_stream
from tfml.recommend.two_tower.streams import column_names
from tfml.recommend.two_tower.training import plan, train_towers

ROLES = "user", "item"
REACH = 4.0  # How many standard deviations from the mean a dot product of ±1 stands for.
LOGIT_REACH = 6.0
STORED_NEIGHBOURS = 20


class TwoTower(RegressorMixin, Recommender):
    """Predicts from v_u · v_m, the unit vectors that two Keras networks make from features.

    To the columns of your tables, ``fit`` adds the features that come from its own training
    ratings: each item's average, and each user's average and taste for each item category.
    Labels that are all 0 or 1 switch it to the sigmoid and cross-entropy.

    Parameters
    ----------
    n_components : int
        The length of the vectors.
    hidden_layers : sequence of int
        The widths of each tower's ReLU layers.
    epochs : int, optional
        The passes through the ratings. By default there are 8, falling to 2 for a large set.
    batch_size : int, optional
        2,048 by default. A batch is never more than a sixteenth of the ratings, because its
        features are made from the others.
    learning_rate : float
        Adam's highest rate. It rises to this over the first tenth of the steps, and then decays.
    random_state : int or Generator, optional
        The seed.

    Attributes
    ----------
    model_ : keras.Model
        The trained ``two_tower_model``.
    users_, items_ : arrays
        The ids, sorted.
    user_vectors_, item_vectors_ : arrays
        v_u for each of ``users_``, and v_m for each of ``items_``.
    tower_columns_ : dict
        The names of the inputs of the "user" tower and of the "item" tower.
    cost_history_ : array
        The mean cost of each batch, in the order of training.

    Examples
    --------
    Twenty people give 5 stars to a comedy and 1 to a war film. Nobody has rated "c" or "d".

    >>> import pandas as pd
    >>> films = pd.DataFrame({"genre": ["comedy", "war", "war", "comedy"]}, list("abcd"))
    >>> X, y = [(user, item) for user in range(20) for item in "ab"], [5, 1] * 20
    >>> model = TwoTower(random_state=0).fit(X, y, item_features=films)
    >>> model.recommend(0)["item"].tolist()
    ['d', 'c']
    """

    def __init__(
        self,
        n_components: int = 32,
        *,
        hidden_layers: Sequence[int] = (256, 128),
        epochs: int | None = None,
        batch_size: int | None = None,
        learning_rate: float = 0.005,
        random_state: Seed = None,
    ) -> None:
        self.n_components = n_components
        self.hidden_layers = hidden_layers
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.random_state = random_state

    def fit(
        self, X: Any, y: Any = None, *, user_features: Any = None, item_features: Any = None
    ) -> Self:
        """Train both towers with Adam on ``two_tower_cost``, and store every vector.

        In the scope of a ``tf.distribute`` strategy, its devices share each batch.

        Parameters
        ----------
        X : frame or array of shape (m, 2), or tf.data.Dataset
            A user id and an item id in each row. A stream gives (user, item, rating), and is read
            once, into temporary files.
        y : array of shape (m,)
            The ratings, or labels 0 and 1. Leave it out for a stream.
        user_features, item_features : DataFrame, optional
            Tables indexed by id. Every rated id needs a row. Further rows join the catalogue.

        Returns
        -------
        self
        """
        self._check_parameters()
        given = user_features, item_features
        if not isinstance(X, tf.data.Dataset):
            ratings, kind = read_ratings(X, y)
            tables = list(map(own_columns, given, ROLES, id_columns(X)))
            return self._learn(X, [features.renumbering(ratings, *tables)(ratings)], kind, *tables)
        if y is not None:
            raise ValueError("A stream carries its own ratings, so leave y out.")
        with TemporaryDirectory(prefix="tfml-") as folder:
            shards, kind = read_stream(X, Path(folder))
            ids = map(pd.Index.rename, map(pd.Index, (shards.users, shards.items)), column_names(X))
            tables = list(map(own_columns, given, ROLES, ids))
            shards.change(features.renumbering(shards[0], *tables))
            return self._learn(X, shards, kind, *tables)

    def _learn(
        self, X: Any, parts: Sequence[Ratings], kind: str, user_table: Any, item_table: Any
    ) -> Self:
        if kind == "likes":
            raise ValueError(
                "y is missing or holds only likes, and TwoTower needs some 0s to tell them from. "
                "Add items that were shown and ignored, or use RetrieveAndRank or "
                "CollaborativeFilter."
            )
        means, binary = shrunk_means(parts), kind == "binary"
        users = TowerInputs.from_table("user", user_table, len(means.user), means.spread)
        items = TowerInputs.from_table("item", item_table, len(means.item), means.spread)
        derived = features.RatingFeatures(parts, means, items.genres(slice(-1)))
        columns, names = derived.columns(), features.derived_names(items.genre_names())
        users.add_derived(columns[0], names[0])
        items.add_derived(columns[1], names[1])

        def examples(batch: Ratings) -> tuple[np.ndarray, ...]:
            user_columns, item_columns = derived.batch(batch)
            x_u = users.with_derived(users.x[batch.user], user_columns)
            x_m = items.with_derived(items.x[batch.item], item_columns)
            return x_u, x_m, batch.y.astype(np.float32)

        output = {"scale": REACH * means.spread, "offset": means.overall}
        if binary:
            rate = positive_rate(means.overall, sum(map(len, parts)))
            output = {"scale": LOGIT_REACH, "offset": float(logit(rate))}
        inputs, units = {"user": users, "item": items}, [*self.hidden_layers, self.n_components]
        rng = generator(self.random_state)
        model = _new_model(inputs, units, output, binary, rng)
        batches, total = plan(parts, self.batch_size, self.epochs, rng)
        steps = train_towers(model, map(examples, batches), total, binary, self.learning_rate)
        costs = list(progress_bar(steps, description="Training", total=total))

        vectors, nearest = _ahead_of_time(model, inputs)
        self._note_ratings(X, parts, kind)
        self.model_, self.cost_history_ = model, np.array(costs)
        self._v, self._nearest = vectors, nearest
        self._inputs, self._widths, self._output = inputs, units, output
        self._item_means = with_blank_row(means.item, means.overall)
        self._user_shrinkage = means.user_shrinkage
        return self

    def _check_parameters(self) -> None:
        check_integer("n_components", self.n_components, minimum=2)
        check_number("learning_rate", self.learning_rate, above_low=True)
        widths(self.hidden_layers, "hidden_layers")
        for name in "epochs", "batch_size":
            if getattr(self, name) is not None:
                check_integer(name, getattr(self, name))

    def update_vectors(self) -> Self:
        """Compute all vectors and nearest items again. Call it if you train ``model_`` yourself.

        Returns
        -------
        self
        """
        self._check_fitted()
        self._v, self._nearest = _ahead_of_time(self.model_, self._inputs)
        return self

    user_vectors_ = property(lambda self: self._v["user"][:-1], doc="v_u for each of ``users_``.")
    item_vectors_ = property(lambda self: self._v["item"][:-1], doc="v_m for each of ``items_``.")

    @property
    def tower_columns_(self) -> dict[str, list[str]]:
        """The names of the inputs of the "user" tower and of the "item" tower."""
        return {role: self._inputs[role].names for role in ROLES}

    def model_inputs(self, X: Any) -> list[np.ndarray]:
        """The scaled features that the Keras ``model_`` takes.

        Parameters
        ----------
        X : frame or array of shape (m, 2)
            A user id and an item id in each row.

        Returns
        -------
        [x_u, x_m] : two arrays of m rows
            They come from all the training ratings, so train further only on other rows.
        """
        users, items = self._pairs(X)
        return [self._inputs["user"].x[users], self._inputs["item"].x[items]]

    def predict(
        self, X: Any, *, user_features: Any = None, item_features: Any = None
    ) -> np.ndarray:
        """The rating of each pair, from v_u · v_m.

        Parameters
        ----------
        X : frame or array of shape (m, 2)
            A user id and an item id in each row.
        user_features, item_features : DataFrame, optional
            The features of ids that are new or have changed. An id that is in no table gets average
            features and no ratings.

        Returns
        -------
        array of shape (m,)
            Ratings within the range seen in training; or, for binary labels, probabilities.
        """
        user_ids, item_ids = self._id_columns(X)
        V_u, j = self._vectors("user", self.users_, user_ids, user_features)
        V_m, i = self._vectors("item", self.items_, item_ids, item_features)
        z = np.empty(len(i))
        for rows in blocks(len(z), V_m.shape[1]):
            v_u, v_m = V_u.take(j[rows], axis=0), V_m.take(i[rows], axis=0)
            z[rows] = predict_from_vectors.unchecked(v_u, v_m, **self._output)
        return self._as_rating(z)

    def _vectors(
        self, role: str, known: np.ndarray, ids: Any, table: Any
    ) -> tuple[np.ndarray, np.ndarray]:
        """Some vectors, and each id's row among them."""
        vectors, rows = self._v[role], locate(known, ids, role)
        if (table := own_columns(table, role, ids)) is None:
            return vectors, rows
        described = table.index.to_numpy()
        x = self._inputs[role].described(table, locate(known, described, role))
        in_table = locate(described, ids, role)
        rows = np.where(in_table < 0, rows % len(vectors), len(vectors) + in_table)
        return np.concatenate([vectors, _tower_vectors(self.model_, role, x)]), rows

    def _lists(self, users: Any, n: int, shelf: Shelf) -> Lists:
        j = locate(self.users_, users, "user")
        return self._best(self._v["user"][j], self._seen(j), n, shelf)

    def _best(self, V_u: np.ndarray, seen: Pairs, n: int, shelf: Shelf) -> Lists:
        V_m = self.item_vectors_

        def score(j: np.ndarray, i: np.ndarray) -> np.ndarray:
            return predict_from_vectors.unchecked(V_u[j], V_m[i], **self._output)

        row, item, z = shelf.best_dots(V_u, V_m, np.zeros(len(V_m)), seen, n, score)
        return Lists(row, item, self._as_rating(z))

    def recommend_for(
        self,
        ratings: Any,
        n: int = 10,
        *,
        user_features: Mapping[str, Any] | None = None,
        include_seen: bool = False,
        among: Any = None,
        exclude: Any = None,
    ) -> pd.DataFrame:
        """The n best items for someone new, with no retraining.

        Parameters
        ----------
        ratings : dict
            Their ``{item: rating}``, which may be empty.
        n : int
        user_features : dict, optional
            Their ``{column: value}``, for the columns of the training table.
        include_seen, among, exclude : as for ``recommend``
            They say which items may be listed.

        Returns
        -------
        DataFrame
            As for ``recommend``.
        """
        items, y = self._history(ratings)
        users = self._inputs["user"]
        x = users.x[-1:]
        if user_features is not None:
            x = users.described(pd.DataFrame([dict(user_features)]), np.array([-1]))
        genres, beyond_item = self._inputs["item"].genres(items), y - self._item_means[items]
        sums = features.user_sums(np.zeros_like(items), 1, genres, beyond_item)
        x = users.with_derived(x, features.user_columns(sums, self._user_shrinkage))
        V_u = _tower_vectors(self.model_, "user", x)
        shelf, n = self._shelf(include_seen, among, exclude), check_integer("n", n)
        return self._frame(self._best(V_u, one_history(items), n, shelf))

    def similar_items(self, item: Any, n: int = 10) -> pd.DataFrame:
        """The n items k with the smallest ‖v_m⁽ᵏ⁾ - v_m⁽ⁱ⁾‖².

        Parameters
        ----------
        item : int or str
            The id of item i.
        n : int
            Up to 20 were found ahead of time. More take a search through the catalogue.

        Returns
        -------
        DataFrame
            Each ``item``, the nearest first, with its squared ``distance``.
        """
        i, V = self._known_item(item), self.item_vectors_
        stored = check_integer("n", n) <= self._nearest.shape[1]
        nearest = self._nearest[i, :n] if stored else most_similar(V, i, n)
        return self._neighbours(nearest, sq_dist(V[nearest], V[i]))

    def _state(self) -> dict[str, Any]:
        state = super()._state()
        if "model_" in state:
            state["model_"] = self.model_.get_weights()
            state["_inputs"] = {role: vars(self._inputs[role]) for role in ROLES}
        return state

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        if "model_" in state:
            self._inputs = {role: TowerInputs(**state["_inputs"][role]) for role in ROLES}
            binary = self.kind_ == "binary"
            self.model_ = _new_model(self._inputs, self._widths, self._output, binary, 0)
            self.model_.set_weights(state["model_"])


def _new_model(
    inputs: dict[str, TowerInputs], units: list[int], output: dict, binary: bool, rng: Seed
) -> keras.Model:
    user_NN, item_NN = (
        build_tower(units[-1], hidden_layers=units[:-1], name=f"{role}_NN", random_state=rng)
        for role in ROLES
    )
    n_user, n_item = (inputs[role].x.shape[1] for role in ROLES)
    return two_tower_model(user_NN, item_NN, n_user, n_item, **output, binary=binary)


def _tower_vectors(model: keras.Model, role: str, x: np.ndarray) -> np.ndarray:
    tower = model.get_layer(f"{role}_NN")
    pieces = [tower(x[rows]).numpy() for rows in blocks(len(x), x.shape[1], at_least=8192)]
    return unit_vectors.unchecked(np.concatenate(pieces))


def _ahead_of_time(model: keras.Model, inputs: dict[str, TowerInputs]) -> tuple[dict, np.ndarray]:
    """Every user's and item's vector, and each item's nearest others."""
    v = {role: _tower_vectors(model, role, inputs[role].x) for role in ROLES}
    return v, all_most_similar(v["item"][:-1], STORED_NEIGHBOURS)
