"""Content-based filtering, for people with data."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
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
from tfml._deferred import keras, tf
from tfml.autodiff.checks import widths
from tfml.recommend.base import Recommender, one_history, with_blank_row
from tfml.recommend.data import rating_features as features
from tfml.recommend.data.ids import locate
from tfml.recommend.data.means import positive_rate, shrunk_means
from tfml.recommend.data.ratings import Ratings, id_columns, read_ratings
from tfml.recommend.metrics import evaluate_lists
from tfml.recommend.shelf import Lists, Pairs, Shelf
from tfml.recommend.two_tower.examples import ZEROS_PER_LIKE, Examples, plan
from tfml.recommend.two_tower.id_vectors import fold_in, restraint
from tfml.recommend.two_tower.inputs import TowerInputs, own_columns
from tfml.recommend.two_tower.lecture import (
    build_tower,
    most_similar,
    predict_from_vectors,
    sq_dist,
    two_tower_model,
    unit_vectors,
    with_id_vector,
)
from tfml.recommend.two_tower.shards import read_stream
from tfml.recommend.two_tower.streams import column_names
from tfml.recommend.two_tower.training import Training

ROLES = "user", "item"
REACH = 4.0  # How many standard deviations from the mean a dot product of ±1 stands for.
LOGIT_REACH = 6.0
LIKES_REACH = 10.0


class TwoTower(RegressorMixin, Recommender):
    """Predicts from v_u · v_m, the unit vectors that two Keras networks make from features.

    To the columns of your tables, ``fit`` adds the features that come from its own training
    ratings: each item's average, and each user's average and taste for each item category.
    Each id also gets a vector of its own, for whatever the features do not tell. Labels that are
    all 0 or 1 switch it to the sigmoid and cross-entropy, and so do likes with no labels at all.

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
    id_components : int, optional
        How many of a vector's numbers are its id's own; the tower makes the rest. By default it is
        a quarter. 0 gives the notes' model, which knows an id only by its features.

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
        id_components: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.hidden_layers = hidden_layers
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.random_state = random_state
        self.id_components = id_components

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
            The ratings, or labels 0 and 1. Leave it out if every row is a like, or for a stream.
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
        means, m = shrunk_means(parts), sum(map(len, parts))
        users = TowerInputs.from_table("user", user_table, len(means.user), means.spread)
        items = TowerInputs.from_table("item", item_table, len(means.item), means.spread)
        derived = features.RatingFeatures(parts, means, items.genres(slice(-1)), kind == "likes")
        columns, names = derived.columns(), features.derived_names(items.genre_names())
        users.add_derived(columns[0], names[0])
        items.add_derived(columns[1], names[1])

        output = {"scale": REACH * means.spread, "offset": means.overall}
        if kind == "binary":
            output = {"scale": LOGIT_REACH, "offset": float(logit(positive_rate(means.overall, m)))}
        if kind == "likes":
            output = {"scale": LIKES_REACH, "offset": -float(np.log(ZEROS_PER_LIKE))}
        inputs, units = {"user": users, "item": items}, [*self.hidden_layers, self.n_components]
        rng, length, votes = generator(self.random_state), self._id_length(), derived.votes()
        model = _new_model(inputs, units, length, output, kind, rng)
        usual = [m / np.count_nonzero(each) for each in votes]
        usual_votes = float(np.mean(np.sqrt(usual)) ** 2)
        restraints = [restraint(each, usual_votes, kind) / m for each in votes]
        training = Training(model, kind, length, restraints, rng)
        batches, total = plan(parts, self.batch_size, self.epochs, rng)
        examples = map(Examples(users, items, derived, rng), batches)
        steps = training.steps(examples, total, self.learning_rate)
        costs = list(progress_bar(steps, description="Training", total=total))

        for side, E, count in zip((users, items), training.id_vectors(), votes, strict=True):
            side.id_vectors = with_blank_row(E * (count[:, None] > 0))
        vectors = _all_vectors(model, inputs)
        self._note_ratings(X, parts, kind)
        self.model_, self.cost_history_, self._v = model, np.array(costs), vectors
        self._inputs, self._widths, self._output = inputs, units, output
        self._item_means = with_blank_row(means.item, means.overall)
        self._user_shrinkage = means.user_shrinkage
        self._noise, self._usual_votes = training.noise, usual_votes
        return self

    def _id_length(self) -> int:
        most = self.n_components - 2  # At length 1, a tower of one number could only say ±1.
        if self.id_components is None:
            return self.n_components // 4
        if check_integer("id_components", self.id_components, minimum=0) > most:
            raise ValueError(
                f"id_components={self.id_components} leaves the towers fewer than 2 of the "
                f"{self.n_components} numbers in a vector. Lower it, or raise n_components."
            )
        return int(self.id_components)

    def _check_parameters(self) -> None:
        check_integer("n_components", self.n_components, minimum=2)
        self._id_length()
        check_number("learning_rate", self.learning_rate, above_low=True)
        widths(self.hidden_layers, "hidden_layers")
        for name in "epochs", "batch_size":
            if getattr(self, name) is not None:
                check_integer(name, getattr(self, name))

    def update_vectors(self) -> Self:
        """Compute all the vectors again. Call it if you train ``model_`` yourself.

        Returns
        -------
        self
        """
        self._check_fitted()
        self._v = _all_vectors(self.model_, self._inputs)
        return self

    user_vectors_ = property(lambda self: self._v["user"][:-1], doc="v_u for each of ``users_``.")
    item_vectors_ = property(lambda self: self._v["item"][:-1], doc="v_m for each of ``items_``.")

    @property
    def tower_columns_(self) -> dict[str, list[str]]:
        """The names of the inputs of the "user" tower and of the "item" tower."""
        return {role: self._inputs[role].all_names() for role in ROLES}

    def model_inputs(self, X: Any) -> list[np.ndarray]:
        """The scaled features, and then the id's own vector, as the Keras ``model_`` takes them.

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
        return [self._inputs["user"].rows(users), self._inputs["item"].rows(items)]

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
            Ratings within the range seen in training; or, for binary labels, probabilities. For
            likes it is the chance that the item is the user's like, when it is either that or,
            16 times as often, a random item.
        """
        user_ids, item_ids = self._id_columns(X)
        V_u, j = self._vectors("user", self.users_, user_ids, user_features)
        V_m, i = self._vectors("item", self.items_, item_ids, item_features)
        z = np.empty(len(i))
        for rows in blocks(len(z), V_m.shape[1]):
            v_u, v_m = V_u.take(j[rows], axis=0), V_m.take(i[rows], axis=0)
            z[rows] = predict_from_vectors.unchecked(v_u, v_m, **self._output)
        return self._as_rating(z)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """R², for scikit-learn's searches. A model of likes alone gets nDCG at 10 instead.

        Parameters
        ----------
        X, y : as for ``fit``
            Held-out rows.
        sample_weight : array, optional
            How much each row counts in R².

        Returns
        -------
        float
            Higher is better, and 1 is perfect.
        """
        self._check_fitted()
        if self.kind_ == "likes" and sample_weight is None:
            return float(evaluate_lists(self, X, y)["ndcg"])
        return float(super().score(X, y, sample_weight))

    def _vectors(
        self, role: str, known: np.ndarray, ids: Any, table: Any
    ) -> tuple[np.ndarray, np.ndarray]:
        """Some vectors, and each id's row among them."""
        vectors, rows = self._v[role], locate(known, ids, role)
        if (table := own_columns(table, role, ids)) is None:
            return vectors, rows
        described = table.index.to_numpy()
        side, places = self._inputs[role], locate(known, described, role)
        x = np.hstack([side.described(table, places), side.id_vectors[places]])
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
        shelf, n = self._shelf(include_seen, among, exclude), check_integer("n", n)
        users = self._inputs["user"]
        x = users.x[-1:]
        if user_features is not None:
            x = users.described(pd.DataFrame([dict(user_features)]), np.array([-1]))
        genres, beyond_item = self._inputs["item"].genres(items), y - self._item_means[items]
        sums = features.user_sums(np.zeros_like(items), 1, genres, beyond_item)
        taste = features.user_columns(sums, self._user_shrinkage, self.kind_ == "likes")
        x = np.hstack([users.with_derived(x, taste), users.id_vectors[-1:]])
        [v_u] = _tower_vectors(self.model_, "user", x)
        v_u = self._with_own_vector(v_u, items[items >= 0], y[items >= 0])
        return self._frame(self._best(v_u[None], one_history(items), n, shelf))

    def _with_own_vector(self, v_u: np.ndarray, items: np.ndarray, y: np.ndarray) -> np.ndarray:
        """A newcomer's v_u, with the id's vector that training would have given them."""
        length, V_m = self._inputs["user"].id_vectors.shape[1], self.item_vectors_
        if not (length and len(y)):
            return v_u
        lambda_ = self._noise * float(restraint(np.array(len(y)), self._usual_votes, self.kind_))
        weights = np.ones(len(y))
        if self.kind_ == "likes":  # As in training, each item with a like also counts as a 0.
            zeros = np.flatnonzero(np.bincount(self._seen_items))
            weights = np.append(weights, np.full(len(zeros), ZEROS_PER_LIKE * len(y) / len(zeros)))
            items, y = np.append(items, zeros), np.append(y, np.zeros(len(zeros)))
        binary = self.kind_ != "ratings"
        return fold_in(v_u, length, V_m[items], y, weights, lambda_, self._output, binary)

    def similar_items(self, item: Any, n: int = 10) -> pd.DataFrame:
        """The n items k with the smallest ‖v_m⁽ᵏ⁾ - v_m⁽ⁱ⁾‖².

        Parameters
        ----------
        item : int or str
            The id of item i.
        n : int

        Returns
        -------
        DataFrame
            Each ``item``, the nearest first, with its squared ``distance``.
        """
        i, V = self._known_item(item), self.item_vectors_
        nearest = most_similar.unchecked(V, i, check_integer("n", n))
        return self._neighbours(nearest, sq_dist(V[nearest], V[i]))

    def _state(self) -> dict[str, Any]:
        state = super()._state()
        if "model_" in state:
            state["model_"] = self.model_.get_weights()
            state["_inputs"] = {role: vars(self._inputs[role]) for role in ROLES}
        return state

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore({name: value for name, value in state.items() if name != "_nearest"})
        if "model_" in state:
            self._inputs = {  # In a file of format 2 or earlier, ids have no vectors of their own.
                role: TowerInputs(**({"id_vectors": side["x"][:, :0]} | side))
                for role, side in state["_inputs"].items()
            }
            length = self._inputs["user"].id_vectors.shape[1]
            self.model_ = _new_model(
                self._inputs, self._widths, length, self._output, self.kind_, 0
            )
            self.model_.set_weights(state["model_"])


@contextmanager
def _in_float32() -> Iterator[None]:
    """Layers made here ignore Keras's precision, so a saved model predicts alike everywhere."""
    policy = keras.config.dtype_policy()
    keras.config.set_dtype_policy("float32")
    try:
        yield
    finally:
        keras.config.set_dtype_policy(policy)


@_in_float32()
def _new_model(
    inputs: dict[str, TowerInputs],
    units: list[int],
    length: int,
    output: dict,
    kind: str,
    rng: Seed,
) -> keras.Model:
    """``two_tower_model``, where the last ``length`` numbers of a vector are its id's own."""
    user_NN, item_NN = (
        build_tower(units[-1] - length, units[:-1], name=f"{role}_NN", random_state=rng)
        for role in ROLES
    )
    n_user, n_item = (inputs[role].x.shape[1] for role in ROLES)
    if length:
        user_NN = with_id_vector(user_NN, n_user, length, name="user_NN")
        item_NN = with_id_vector(item_NN, n_item, length, name="item_NN")
    sizes = n_user + length, n_item + length
    return two_tower_model(user_NN, item_NN, *sizes, **output, binary=kind != "ratings")


def _tower_vectors(model: keras.Model, role: str, x: np.ndarray) -> np.ndarray:
    tower = model.get_layer(f"{role}_NN")
    pieces = [tower(x[rows]).numpy() for rows in blocks(len(x), x.shape[1], at_least=8192)]
    return unit_vectors.unchecked(np.concatenate(pieces))


def _all_vectors(model: keras.Model, inputs: dict[str, TowerInputs]) -> dict[str, np.ndarray]:
    """Every user's and item's vector, made ahead of time."""
    return {role: _tower_vectors(model, role, inputs[role].rows(slice(None))) for role in ROLES}
