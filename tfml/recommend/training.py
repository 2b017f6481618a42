"""Training the collaborative filter: Adam on the observed ratings, and the search for λ."""

import sys
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import special

from tfml.autodiff import descend, finite_cost
from tfml.backend import keras, tf
from tfml.recommend.base import with_blank_row
from tfml.recommend.costs import cross_entropy, penalty, squared_error
from tfml.recommend.means import Means, positive_rate, shrunk_means
from tfml.recommend.observed import Background, observed_cost
from tfml.recommend.ratings import Ratings

HELD_OUT_SHARE = 0.1
FEWEST_TO_SEARCH = 300  # With fewer ratings, those held out would be too few to judge by.
FIRST_LAMBDA = 0.55  # As a share of the λ at which all features vanish.
LAMBDA_RATIO = 0.7
FIRST_STEPS = 8
STEPS_PER_LAMBDA = 6
MOST_LAMBDAS = 20
# A user's liking for popular items is shrunk as if by this many ratings that show none.
POPULARITY_SHRINKAGE = 60.0
# Added to every count, or those who favour rarities would be sent to the one-vote items.
FEW_VOTES = 10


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
    rate = positive_rate(means.overall, len(ratings))
    item = special.logit(np.clip(means.item, rate / 20, 1 - (1 - rate) / 20))
    slope = rate * (1 - rate)  # Of the sigmoid: what one label says about a logit.
    user = np.clip(means.user / slope, -2, 2)
    return Means(float(special.logit(rate)), item, user, 0.0, means.user_shrinkage * slope)


class Trainer:
    """X, W and b, and one traced Adam step that serves every λ and every subset of the rows.

    Ratings are standardised here, so that one learning rate suits any scale. ``lambda_``, the
    costs and the results are all in the ratings' own units.
    """

    def __init__(
        self,
        ratings: Ratings,
        kind: str,
        n_components: int,
        shrinkage: float | None,
        use_popularity: bool,
        learning_rate: float,
        rng: np.random.Generator,
    ) -> None:
        if tf.distribute.has_strategy():
            raise ValueError(
                "CollaborativeFilter and RetrieveAndRank train on one device. Call fit outside "
                "strategy.scope(), or use TwoTower, which can be distributed."
            )
        self.ratings, self.kind, self.shrinkage = ratings, kind, shrinkage
        self.learning_rate, self.rng = learning_rate, rng
        self.loss = squared_error if kind == "ratings" else cross_entropy
        self.centre, self.scale = 0.0, 1.0
        if kind == "ratings":
            self.centre, self.scale = float(ratings.y.mean()), float(ratings.y.std()) or 1.0
        self.pairs = tf.constant(np.column_stack([ratings.item, ratings.user]).astype(np.int64))
        self.y = tf.constant(self._standard(ratings.y))

        sizes = len(ratings.items), len(ratings.users)
        shapes = (sizes[0], n_components), (sizes[1], use_popularity + n_components)
        self.X, self.W = (tf.Variable(0.05 * rng.standard_normal(s, np.float32)) for s in shapes)
        # One feature is known, not learned. The last row is for an item with no ratings.
        self.popularity = tf.Variable(tf.zeros((sizes[0] + 1, int(use_popularity))))
        self.b, self.item_means = tf.Variable(tf.zeros(sizes[1])), tf.Variable(tf.zeros(sizes[0]))
        self.weights, self.pair_means = (tf.Variable(tf.ones(len(ratings))) for _ in range(2))
        self.lambda_, self.lambda_b = tf.Variable(0.0), tf.Variable(0.0)
        self.background = Background(*sizes, len(ratings)) if kind == "likes" else None

        self.variables = [self.X, self.W, self.b]
        # Every step sees all the ratings, so there is no noise for long averages to smooth.
        self.optimizer = keras.optimizers.Adam(learning_rate, beta_1=0.6, beta_2=0.95)
        self.descent = descend(self.cost, self.variables, self.optimizer, sys.maxsize)
        self.means: Means
        self.trials: list[tuple[float, float]] = []  # (λ, held-out loss per rating)

    def cost(self) -> tf.Tensor:
        return self._cost(self.weights, self.lambda_) + penalty(self.lambda_b, self.b)

    def features(self) -> tf.Tensor:
        """The notes' X: the known feature, if any, and then the learned ones."""
        return tf.concat([self._known()[:-1], self.X], axis=1)

    def _known(self) -> tf.Tensor:
        # Scaled with λ, so that the penalty on its weight has the same effect at every λ.
        return self.popularity * tf.sqrt(self.lambda_ / POPULARITY_SHRINKAGE)

    def _cost(self, weights: tf.Tensor, lambda_: tf.Tensor) -> tf.Tensor:
        X, W, b = self.features(), self.W, self.b
        cost = observed_cost(
            X,
            W,
            b,
            self.pairs,
            self.y,
            lambda_,
            means=self.pair_means,
            weights=weights,
            loss=self.loss,
        )
        return cost + self.background.cost(X, W, b, self.item_means) if self.background else cost

    def train_on(self, rows: np.ndarray | None = None) -> None:
        """Count only these rows (a mask; all by default), in the means as well as in the cost."""
        chosen = self.ratings if rows is None else self.ratings.rows(rows)
        self.means = starting_means(chosen, self.kind, self.shrinkage)
        self.weights.assign(tf.ones(len(self.ratings)) if rows is None else rows.astype(np.float32))
        self.item_means.assign(self._standard(self.means.item))
        self.pair_means.assign(tf.gather(self.item_means, self.ratings.item))
        self.lambda_b.assign(self.means.user_shrinkage)
        log_votes = np.log(FEW_VOTES + np.bincount(chosen.item, minlength=len(chosen.items) + 1))
        rated = log_votes[chosen.item]
        # Where all items are about as popular, small differences must not be blown up.
        popularity = (log_votes - rated.mean()) / max(rated.std(), 1)
        self.popularity.assign(
            np.broadcast_to(popularity[:, None], self.popularity.shape).astype(np.float32)
        )
        if not self.trials:
            self.b.assign((self.means.user / self.scale).astype(np.float32))

    def steps(self, lambda_: float, count: int) -> Iterator[float]:
        """Yield the cost at each of ``count`` steps, which get shorter towards the end."""
        self.lambda_.assign(lambda_ / self.scale)
        for step in range(count):
            self.optimizer.learning_rate = self.learning_rate * min(1, 1.6 * (1 - step / count))
            if self.background:
                self.background.deal(self.rng)
            yield next(self.descent) * self.scale**2

    def search(self) -> Iterator[float]:
        """Lower λ, training on as it falls, until held-out ratings stop gaining. See ``trials``."""
        held_out = self.rng.random(len(self.ratings)) < HELD_OUT_SHARE
        self.train_on(~held_out)
        # Weighted up to as many rows as were trained on, which is what the background balances.
        judge = tf.constant(held_out * ((~held_out).sum() / held_out.sum()), tf.float32)
        lambda_, best, kept = FIRST_LAMBDA * self.vanishing_lambda(), np.inf, []
        for _ in range(MOST_LAMBDAS):
            yield from self.steps(lambda_, STEPS_PER_LAMBDA if self.trials else FIRST_STEPS)
            loss = float(self._cost(judge, 0.0)) * self.scale**2 / (~held_out).sum()
            self.trials.append((lambda_, loss))
            if loss >= best:
                break
            best, kept = loss, [each.read_value() for each in self.variables]
            lambda_ *= LAMBDA_RATIO
        for variable, value in zip(self.variables, kept, strict=True):
            variable.assign(value)

    def vanishing_lambda(self) -> float:
        """The λ above which the best features are all 0: the errors' largest singular value."""
        ratings, means = self.ratings, self.means
        z = means.item[ratings.item] + means.user[ratings.user]
        errors = (z if self.kind == "ratings" else special.expit(z)) - ratings.y
        E = ratings.by_user(errors * self.weights.numpy())
        # For likes, the background cancels the part that only says "popular" and "busy".
        busy, popular = np.zeros(E.shape[0]), np.zeros(E.shape[1])
        if self.background:
            busy, popular = np.exp(means.user), np.exp(means.item)
        direction, length = self.rng.standard_normal(E.shape[1]), 0.0
        for _ in range(10):
            across = E @ direction + busy * (popular @ direction)
            direction = E.T @ across + popular * (busy @ across)
            length = float(np.linalg.norm(direction))
            direction /= length or 1
        return length**0.5 or self.scale

    def result(self) -> tuple[np.ndarray, np.ndarray, Means]:
        """X, with a last row for a new item; W; and the means, with b as their ``user``."""
        finite_cost(self.cost(), int(self.optimizer.iterations))  # The last step may have blown up.
        X = np.hstack([self._known().numpy(), with_blank_row(self.X.numpy())])
        root = np.float32(self.scale**0.5)
        b = self.b.numpy().astype(float) * self.scale
        return X * root, self.W.numpy() * root, replace(self.means, user=b)

    def _standard(self, values: np.ndarray) -> np.ndarray:
        return ((values - self.centre) / self.scale).astype(np.float32)
