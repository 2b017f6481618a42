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
from tfml.backend import keras, tf
from tfml.recommend.base import Recommender, paired_dots, with_blank_row
from tfml.recommend.collaborative.lecture import cross_entropy, squared_error
from tfml.recommend.data import rating_features as features
from tfml.recommend.data.ids import locate
from tfml.recommend.data.means import positive_rate, shrunk_means
from tfml.recommend.data.outliers import outlier_cap
from tfml.recommend.data.ratings import Ratings, id_columns, read_ratings
from tfml.recommend.neighbours import all_most_similar, unit_rows
from tfml.recommend.two_tower.inputs import TowerInputs, own_columns
from tfml.recommend.two_tower.lecture import build_tower, most_similar, sq_dist, two_tower_model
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

    n_components: the length of the vectors.
    hidden_layers: the widths of each tower's ReLU layers.
    epochs, batch_size: by default, chosen from the number of ratings. A batch is never more than
        a sixteenth of them, because its features are made from the others.

    Fitted: ``model_`` (Keras), ``user_vectors_``, ``item_vectors_``, ``tower_columns_`` and
    ``cost_history_``.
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
        """Learn from (user, item) rows X, ratings y, and tables indexed by user and by item id.

        Every rated id needs a row in its table. Further rows join the catalogue, unrated.
        X may instead be a ``tf.data.Dataset`` of (user, item, rating), which is read once, into
        temporary files. In the scope of a ``tf.distribute`` strategy, its devices share each batch.
        """
        self._check_parameters()
        fitted = TwoTower(**self._parameters())
        if isinstance(X, tf.data.Dataset):
            if y is not None:
                raise ValueError("A stream carries its own ratings, so leave y out.")
            with TemporaryDirectory(prefix="tfml-") as folder:
                shards, kind = read_stream(X, Path(folder))
                ids = map(pd.Index, (shards.users, shards.items))
                named = map(pd.Index.rename, ids, column_names(X))
                tables = list(map(own_columns, (user_features, item_features), ROLES, named))
                shards.change(outlier_cap(shards))
                shards.change(features.renumbering(shards[0], *tables))
                fitted._learn(X, shards, kind, *tables)
        else:
            ratings, kind = read_ratings(X, y)
            tables = list(map(own_columns, (user_features, item_features), ROLES, id_columns(X)))
            ratings = outlier_cap([ratings])(ratings)
            fitted._learn(X, [features.renumbering(ratings, *tables)(ratings)], kind, *tables)
        self._take_over(fitted)
        return self

    def _learn(
        self, X: Any, parts: Sequence[Ratings], kind: str, user_table: Any, item_table: Any
    ) -> None:
        if kind == "likes":
            raise ValueError(
                "y is missing or holds only likes, and TwoTower needs some 0s to tell them from. "
                "Add items that were shown and ignored, or use RetrieveAndRank or "
                "CollaborativeFilter."
            )
        self._note_ratings(X, parts, kind)
        means = shrunk_means(parts)
        users = TowerInputs.from_table("user", user_table, len(self.users_), means.spread)
        items = TowerInputs.from_table("item", item_table, len(self.items_), means.spread)
        derived = features.RatingFeatures(parts, means, items.genres(slice(-1)))
        columns, names = derived.columns(), features.derived_names(items.genre_names())
        users.add_derived(columns[0], names[0])
        items.add_derived(columns[1], names[1])
        self._inputs = {"user": users, "item": items}
        self._item_means = with_blank_row(means.item, means.overall)
        self._user_shrinkage = means.user_shrinkage

        self._output = {"scale": REACH * means.spread, "offset": means.overall}
        if kind == "binary":
            rate = positive_rate(means.overall, len(self._seen_items))
            self._output = {"scale": LOGIT_REACH, "offset": float(logit(rate))}
        self._widths = [*self.hidden_layers, self.n_components]
        rng = generator(self.random_state)
        self.model_ = self._build_model(rng)

        def inputs_for(ratings: Ratings) -> tuple[np.ndarray, ...]:
            batch = derived.batch(ratings)
            x_u = users.with_derived(users.x[batch.users], batch.user_columns)
            x_m = items.with_derived(items.x[batch.items], batch.item_columns)
            return x_u, x_m, batch.user, batch.item, ratings.y.astype(np.float32)

        batches, total = plan(parts, self.batch_size, self.epochs, rng)
        loss = cross_entropy if kind == "binary" else squared_error
        steps = train_towers(self.model_, map(inputs_for, batches), total, loss, self.learning_rate)
        self.cost_history_ = np.array(
            list(progress_bar(steps, description="Training", total=total))
        )
        self.update_vectors()

    def _check_parameters(self) -> None:
        check_integer("n_components", self.n_components, minimum=2)
        check_number("learning_rate", self.learning_rate, above_low=True)
        if np.ndim(self.hidden_layers) != 1:
            raise ValueError(
                f"hidden_layers must list widths, such as (256, 128); got {self.hidden_layers!r}."
            )
        for width in self.hidden_layers:
            check_integer("Each of hidden_layers", width)
        for name in "epochs", "batch_size":
            if getattr(self, name) is not None:
                check_integer(name, getattr(self, name))

    def _build_model(self, rng: Seed) -> keras.Model:
        (*hidden, size), binary = self._widths, self.kind_ == "binary"
        user_NN, item_NN = [
            build_tower(size, hidden_layers=hidden, name=f"{role}_NN", random_state=rng)
            for role in ROLES
        ]
        n_user, n_item = (self._inputs[role].x.shape[1] for role in ROLES)
        return two_tower_model(user_NN, item_NN, n_user, n_item, **self._output, binary=binary)

    def _tower(self, role: str, x: np.ndarray) -> np.ndarray:
        tower = self.model_.get_layer(f"{role}_NN")
        pieces = [tower(x[rows]).numpy() for rows in blocks(len(x), x.shape[1], at_least=8192)]
        return unit_rows(np.concatenate(pieces))

    def update_vectors(self) -> Self:
        """Compute all vectors and nearest items ahead of time. Call it if you train ``model_``."""
        self._check_fitted()
        self._v = {role: self._tower(role, self._inputs[role].x) for role in ROLES}
        self._nearest = all_most_similar(self.item_vectors_, STORED_NEIGHBOURS)
        return self

    user_vectors_ = property(lambda self: self._v["user"][:-1], doc="v_u for each of ``users_``.")
    item_vectors_ = property(lambda self: self._v["item"][:-1], doc="v_m for each of ``items_``.")

    @property
    def tower_columns_(self) -> dict[str, list[str]]:
        """The names of the inputs of the "user" tower and of the "item" tower."""
        return {role: self._inputs[role].names for role in ROLES}

    def model_inputs(self, X: Any) -> list[np.ndarray]:
        """``[x_u, x_m]``, scaled, for each row of X: what the Keras ``model_`` takes."""
        users, items = self._pairs(X)
        return [self._inputs["user"].x[users], self._inputs["item"].x[items]]

    def predict(
        self, X: Any, *, user_features: Any = None, item_features: Any = None
    ) -> np.ndarray:
        """The rating of each (user, item) row. The tables describe ids that are new or changed.

        An id that is in no table gets average features and no ratings.
        """
        user_ids, item_ids = self._id_columns(X)
        users = self._vectors("user", self.users_, user_ids, user_features)
        items = self._vectors("item", self.items_, item_ids, item_features)
        return self._as_rating(self._z(paired_dots(*users, *items)))

    def _vectors(
        self, role: str, known: np.ndarray, ids: Any, table: Any
    ) -> tuple[np.ndarray, np.ndarray]:
        """Some vectors, and each id's row among them."""
        vectors, rows = self._v[role], locate(known, ids, role)
        if (table := own_columns(table, role, ids)) is None:
            return vectors, rows
        described = table.index.to_numpy()
        fresh = self._tower(
            role, self._inputs[role].described(table, locate(known, described, role))
        )
        in_table = locate(described, ids, role)
        rows = np.where(in_table < 0, rows % len(vectors), len(vectors) + in_table)
        return np.concatenate([vectors, fresh]), rows

    def recommend(self, user: Any, n: int = 10) -> pd.DataFrame:
        """The n best items that ``user`` has not rated: ``item`` and ``score``, best first."""
        j = self._user(user)
        z = self._z(self._v["item"] @ self._v["user"][j])
        return self._best_unseen(z, self._seen_items[self._rows_of(j)], n)

    def recommend_for(
        self, ratings: Any, n: int = 10, *, user_features: Mapping[str, Any] | None = None
    ) -> pd.DataFrame:
        """The same for someone new, from their ``{item: rating}`` and ``{column: value}``."""
        items, y = self._history(ratings)
        users = self._inputs["user"]
        x = users.x[-1:]
        if user_features is not None:
            x = users.described(pd.DataFrame([dict(user_features)]), np.array([-1]))
        genres, beyond_item = self._inputs["item"].genres(items), y - self._item_means[items]
        sums = features.user_sums(np.zeros_like(items), 1, genres, beyond_item)
        x = users.with_derived(x, features.user_columns(sums, self._user_shrinkage))
        return self._best_unseen(self._z(self._v["item"] @ self._tower("user", x)[0]), items, n)

    def similar_items(self, item: Any, n: int = 10) -> pd.DataFrame:
        """The n items nearest to ``item``: ``item`` and ``distance``, ‖v_m⁽ᵏ⁾ - v_m⁽ⁱ⁾‖²."""
        i, V = self._known_item(item), self.item_vectors_
        stored = check_integer("n", n) <= self._nearest.shape[1]
        nearest = self._nearest[i, :n] if stored else most_similar(V, i, n)
        return self._neighbours(nearest, sq_dist(V[nearest], V[i]))

    def _z(self, dots: np.ndarray) -> np.ndarray:
        return self._output["scale"] * dots.astype(float) + self._output["offset"]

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
            self.model_ = self._build_model(0)
            self.model_.set_weights(state["model_"])
