"""Adam on the list of observed ratings."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from tfml.autodiff import finite_cost, optimizer_step
from tfml.backend import keras, tf
from tfml.recommend.base import with_blank_row
from tfml.recommend.collaborative._fast import pair_predictions
from tfml.recommend.collaborative.choices import known_features
from tfml.recommend.collaborative.doubts import Doubts
from tfml.recommend.collaborative.factors import Factors
from tfml.recommend.collaborative.lecture import (
    cross_entropy,
    doubt_penalty,
    informed_vectors,
    l2_penalty,
    squared_error,
)
from tfml.recommend.collaborative.likes import background_cost, deal_groups
from tfml.recommend.collaborative.settings import Settings
from tfml.recommend.data.means import Means, positive_rate, shrunk_means
from tfml.recommend.data.ratings import Ratings

FIRST_DOUBT = 6  # At the random start nothing seems known, and doubt would nip every feature.
STEPS_PER_DOUBT = 3
MAP_PENALTY = 0.25  # On the maps of the known features, as a share of λ,
MEAN_MAP_PENALTY = 10.0  # and on those to μ and b.
MAP_ROWS = 3000  # With so few ratings, both are doubled. With far fewer, the maps fade away.
# A user's liking for popular items is shrunk as if by this many ratings that show none.
POPULARITY_SHRINKAGE = 60.0
# Added to every count, or those who favour rarities would be sent to the one-vote items.
FEW_VOTES = 10


class Inputs(NamedTuple):
    """All that the cost reads besides the variables. The defaults are the shapes."""

    pairs: Any = tf.TensorSpec([None, 2], tf.int64)  # A movie i and a user j, for each rating.
    y: Any = tf.TensorSpec([None])
    item_means: Any = tf.TensorSpec([None])
    known: Any = tf.TensorSpec([None, None])  # The columns of X that are not learned, if any.
    F: Any = tf.TensorSpec([None, None])  # The movies' features from who rated what,
    G: Any = tf.TensorSpec([None, None])  # and the users'.
    lambda_: Any = tf.TensorSpec([])
    strictness: Any = tf.TensorSpec([])  # A factor on the maps' penalty.
    lambda_mu: Any = tf.TensorSpec([])
    lambda_b: Any = tf.TensorSpec([])
    raters_doubt: Any = tf.TensorSpec([None, None])  # For each movie, its raters' variances added.
    movies_doubt: Any = tf.TensorSpec([None, None])  # For each user, those of the movies rated.
    groups: Any = ()  # For likes, from ``deal_groups``.


class Trainer:
    """The variables, and the Adam step that moves them, for any λ and any subset of the ratings.

    U + FA has a row for each movie: μ, and then x. V + GB has one for each user: b, and then w.
    Ratings are standardised here, so that one learning rate suits any scale. ``lambda_``, the
    costs and the factors are all in the ratings' own units.
    """

    def __init__(
        self,
        ratings: Ratings,
        kind: str,
        settings: Settings,
        rng: np.random.Generator,
        held_out: np.ndarray | None = None,
    ) -> None:
        self.kind, self.settings, self.rng = kind, settings, rng
        self.centre, self.scale = 0.0, 1.0
        if kind == "ratings":
            self.centre, self.scale = float(ratings.y.mean()), float(ratings.y.std()) or 1.0
        # With likes, who chose what is the very thing to predict, so it cannot be a feature.
        n_axes = 0 if kind == "likes" else settings.n_axes
        self.F, self.G, self.choices = known_features(ratings.rated, n_axes, rng)
        self.learns_means = n_axes > 0 and settings.shrinkage != 0
        self.slope = label_slope(ratings, kind)
        self.train_on(ratings if held_out is None else ratings.rows(~held_out))
        self.usual = (self.means.overall - self.centre) / self.scale  # Where μ is drawn to.

        n, n_known = settings.n_components, int(settings.use_popularity)
        shapes = (len(ratings.items), 1 + n), (len(ratings.users), 1 + n_known + n)
        U, V = (0.05 * rng.standard_normal(shape, np.float32) for shape in shapes)
        U[:, 0] = (self.means.item - self.means.overall) / self.scale
        V[:, 0] = self.means.user / self.scale
        A = np.zeros((self.F.shape[1], U.shape[1]), np.float32)
        B = np.zeros((self.G.shape[1], V.shape[1]), np.float32)
        self.variables = [tf.Variable(each) for each in (U, V, A, B)]
        self.doubts, self.last_loss = Doubts.none(len(U), len(V), n_known + n), tf.Variable(0.0)
        # Every step sees all the ratings, so there is no noise for long averages to smooth.
        self.optimizer = keras.optimizers.Adam(beta_1=0.6, beta_2=0.95)
        self.optimizer.build(self.variables)
        # The number of ratings is left open, so that one trace serves the search and what follows.
        groups = (tf.TensorSpec([None, None], tf.int64),) * 2 if kind == "likes" else ()
        known, F, G = map(tf.TensorSpec, [(len(U), n_known), self.F.shape, self.G.shape])
        signature = Inputs(known=known, F=F, G=G, groups=groups), tf.TensorSpec([])
        self.step = tf.function(self._step, autograph=False).get_concrete_function(*signature)

    def parameters(self, inputs: Inputs) -> tuple[tf.Tensor, ...]:
        """The notes' X, W, b and μ."""
        U, V, A, B = self.variables
        movies, users = informed_vectors(U, inputs.F, A), informed_vectors(V, inputs.G, B)
        mu = self.usual + movies[:, 0] if self.learns_means else inputs.item_means
        return tf.concat([inputs.known, movies[:, 1:]], axis=1), users[:, 1:], users[:, 0], mu

    def loss(self, inputs: Inputs, X: Any, W: Any, b: Any, mu: Any, weight: float = 1.0) -> Any:
        """The first term of ``cofiCostFuncV`` or ``binary_cofi_cost``, restated for rows.

        Each rating counts ``weight`` times.
        """
        z = pair_predictions(X, W, b, inputs.pairs) + tf.gather(mu, inputs.pairs[:, 0])
        loss = squared_error if self.kind == "ratings" else cross_entropy
        J = weight * tf.reduce_sum(loss(z, inputs.y))
        return J + background_cost(X, W, b, mu, *inputs.groups) if self.kind == "likes" else J

    def cost(self, inputs: Inputs) -> tf.Tensor:
        """The notes' cost, with the penalty on all that is learned, and the price of doubt."""
        U, V, A, B = self.variables
        X, W, b, mu = self.parameters(inputs)
        J = self.loss(inputs, X, W, b, mu)
        self.last_loss.assign(J)  # This spares ``weigh_doubts`` a pass over the ratings.
        J += l2_penalty(inputs.lambda_, U[:, 1:], V[:, 1:])
        J += l2_penalty(inputs.lambda_mu, U[:, 0]) + l2_penalty(inputs.lambda_b, V[:, 0])
        J += l2_penalty(MAP_PENALTY * inputs.strictness * inputs.lambda_, A[:, 1:], B[:, 1:])
        J += l2_penalty(MEAN_MAP_PENALTY * inputs.strictness * self.slope, A[:, 0], B[:, 0])
        return J + doubt_penalty(X, inputs.raters_doubt) + doubt_penalty(W, inputs.movies_doubt)

    def _step(self, inputs: Inputs, learning_rate: tf.Tensor) -> tf.Tensor:
        rate = self.optimizer.learning_rate  # Its type follows Keras's settings; ours do not.
        rate.assign(tf.cast(learning_rate, rate.dtype))
        return optimizer_step(lambda: self.cost(inputs), self.variables, self.optimizer)

    def train_on(self, ratings: Ratings) -> None:
        """From now on, count these ratings: in the means as well as in the cost."""
        self.ratings = ratings
        self.means = starting_means(ratings, self.kind, self.settings.shrinkage)
        self.R = (self.slope * ratings.rated).astype(np.float32).T
        self.inputs = Inputs(
            *self._observed(ratings),
            item_means=tf.constant(self._standard(self.means.item)),
            F=tf.constant(self.F),
            G=tf.constant(self.G),
            lambda_mu=tf.constant(self.learns_means * self.means.item_shrinkage, tf.float32),
            lambda_b=tf.constant(self.means.user_shrinkage, tf.float32),
        )
        # One feature is known, not learned. The last row is for an item with no ratings.
        log_votes = np.log(FEW_VOTES + np.bincount(ratings.item, minlength=len(ratings.items) + 1))
        rated, n_known = log_votes[ratings.item], int(self.settings.use_popularity)
        # Where all items are about as popular, small differences must not be blown up.
        self.popularity = ((log_votes - rated.mean()) / max(rated.std(), 1))[:, None][:, :n_known]

    def set_penalties(self, lambda_: float, strictness: float) -> None:
        self.lambda_, self.strictness, standard = lambda_, strictness, lambda_ / self.scale
        # Scaled with λ, so that the penalty on its weight has the same effect at every λ.
        self.known = (self.popularity * (standard / POPULARITY_SHRINKAGE) ** 0.5).astype(np.float32)
        self.inputs = self.inputs._replace(
            known=tf.constant(self.known[:-1]),
            lambda_=tf.constant(standard, tf.float32),
            strictness=tf.constant(strictness * (1 + MAP_ROWS / len(self.ratings)), tf.float32),
        )

    def steps(self, lambda_: float, count: int, strictness: float = 1.0) -> Iterator[float]:
        """Yield the cost at each of ``count`` steps, which get shorter towards the end."""
        self.set_penalties(lambda_, strictness)
        sizes = len(self.ratings.items), len(self.ratings.users), len(self.ratings)
        for step in range(count):
            if step % STEPS_PER_DOUBT == 0:
                self.weigh_doubts()
            if self.kind == "likes":
                self.inputs = self.inputs._replace(groups=deal_groups(*sizes, self.rng))
            rate = np.float32(self.settings.learning_rate * min(1, 1.6 * (1 - step / count)))
            cost = self.step(self.inputs, tf.convert_to_tensor(rate))
            yield finite_cost(cost, step) * self.scale**2

    def weigh_doubts(self) -> None:
        """Bring the variances up to date. Between such calls, Adam takes them as fixed."""
        if self.settings.use_doubt and self.lambda_ and self.optimizer.iterations >= FIRST_DOUBT:
            X, W = (each.numpy() for each in self.parameters(self.inputs)[:2])
            errors = 2 * float(self.last_loss) if self.kind == "ratings" else None
            lambda_, n_known = self.lambda_ / self.scale, self.known.shape[1]
            self.doubts = self.doubts.updated(self.R, X, W, lambda_, errors, n_known)
        self.inputs = self.inputs._replace(
            raters_doubt=tf.constant(self.R @ self.doubts.W),
            movies_doubt=tf.constant(self.R.T @ self.doubts.X),
        )

    def held_out_loss(self, held_out: Ratings) -> float:
        """The loss for each rating, on ratings that are not being trained on."""
        (pairs, y), m = self._observed(held_out), len(self.ratings)
        judge = self.inputs._replace(pairs=pairs, y=y)
        X, W, b, mu = self.parameters(judge)
        # Weighted up to as many rows as were trained on, which is what the background balances.
        loss = self.loss(judge, X, W, b, mu, weight=m / len(held_out))
        return finite_cost(loss, int(self.optimizer.iterations.numpy())) * self.scale**2 / m

    def snapshot(self) -> tuple[Any, ...]:
        values = [each.read_value() for each in [*self.variables, self.last_loss]]
        return values, self.doubts, self.lambda_, self.strictness

    def go_back(self, snapshot: tuple[Any, ...]) -> None:
        values, self.doubts, lambda_, strictness = snapshot
        self.set_penalties(lambda_, strictness)
        for variable, value in zip([*self.variables, self.last_loss], values, strict=True):
            variable.assign(value)

    def vanishing_lambda(self) -> float:
        """The λ above which the best features are all 0: the errors' largest singular value."""
        ratings, means = self.ratings, self.means
        z = means.item[ratings.item] + means.user[ratings.user]
        errors = (z if self.kind == "ratings" else special.expit(z)) - ratings.y
        E = ratings.by_user(errors)
        # For likes, the background cancels the part that only says "popular" and "busy".
        busy, popular = np.zeros(E.shape[0]), np.zeros(E.shape[1])
        if self.kind == "likes":
            busy, popular = np.exp(means.user), np.exp(means.item)
        direction, length = self.rng.standard_normal(E.shape[1]), 0.0
        for _ in range(10):
            across = E @ direction + busy * (popular @ direction)
            direction = E.T @ across + popular * (busy @ across)
            length = float(np.linalg.norm(direction))
            direction /= length or 1
        return length**0.5 or self.scale

    def factors(self) -> Factors:
        """What has been learned so far, in the ratings' own units."""
        # The last step may have blown up.
        finite_cost(l2_penalty(1.0, *self.variables), int(self.optimizer.iterations.numpy()))
        U, V, A, B = (each.numpy() for each in self.variables)
        movies = with_blank_row(informed_vectors(U, self.F, A).numpy())
        users = with_blank_row(informed_vectors(V, self.G, B).numpy())
        root, means = np.float32(self.scale**0.5), self.means
        X, W = np.hstack([self.known, movies[:, 1:]]) * root, users[:, 1:] * root
        b, mu = users[:, 0].astype(float) * self.scale, means.item
        if self.learns_means:
            mu = self.centre + (self.usual + movies[:-1, 0].astype(float)) * self.scale
        mu = with_blank_row(mu, means.overall)
        B = B * np.append(self.scale, np.full(W.shape[1], root))
        doubt = with_blank_row(self.doubts.X) * np.float32(self.slope * self.scale)
        penalties = self.lambda_, means.user_shrinkage
        return Factors(self.kind, X, W, b, mu, *penalties, self.choices, B, doubt)

    def _observed(self, ratings: Ratings) -> tuple[tf.Tensor, tf.Tensor]:
        pairs = np.column_stack([ratings.item, ratings.user]).astype(np.int64)
        return tf.constant(pairs), tf.constant(self._standard(ratings.y))

    def _standard(self, values: np.ndarray) -> np.ndarray:
        return ((values - self.centre) / self.scale).astype(np.float32)


def starting_means(ratings: Ratings, kind: str, shrinkage: float | None) -> Means:
    """μᵢ and a first guess at b: in rating units, or as logits for binary labels and likes."""
    if kind == "likes":
        per_item = np.bincount(ratings.item, minlength=len(ratings.items)) + 0.5
        per_user = np.bincount(ratings.user, minlength=len(ratings.users)) + 0.5
        item, user = np.log(per_item / len(per_user)), np.log(per_user / per_user.mean())
        return Means(float(np.log(0.5 / len(per_user))), item, user, 0.0, 1.0)
    means = shrunk_means([ratings], shrinkage)
    if kind == "ratings":
        return means
    rate, slope = positive_rate(means.overall, len(ratings)), label_slope(ratings, kind)
    item = special.logit(np.clip(means.item, rate / 20, 1 - (1 - rate) / 20))
    user = np.clip(means.user / slope, -2, 2)
    shrinkages = means.item_shrinkage * slope, means.user_shrinkage * slope
    return Means(float(special.logit(rate)), item, user, *shrinkages)


def label_slope(ratings: Ratings, kind: str) -> float:
    """How much one row says about its z: 1 for a rating, and the sigmoid's slope for a label."""
    if kind != "binary":
        return 0.5 if kind == "likes" else 1.0  # A like is a 1 and a 0, each with a slope of ¼.
    rate = positive_rate(ratings.y.mean(), len(ratings))
    return rate * (1 - rate)
