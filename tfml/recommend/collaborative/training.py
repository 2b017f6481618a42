"""The default recipe: Adam on the list of observed ratings, with a search for λ."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from tfml._base.progress import progress_bar
from tfml.autodiff import finite_cost, optimizer_step
from tfml.backend import keras, tf
from tfml.recommend.base import with_blank_row
from tfml.recommend.collaborative._fast import pair_predictions
from tfml.recommend.collaborative.factors import Factors
from tfml.recommend.collaborative.lecture import cross_entropy, l2_penalty, squared_error
from tfml.recommend.collaborative.likes import background_cost, deal_groups
from tfml.recommend.collaborative.settings import Settings, Training
from tfml.recommend.data.means import Means, positive_rate, shrunk_means
from tfml.recommend.data.ratings import Ratings

FIRST_LAMBDA = 0.55  # As a share of the λ at which all features vanish.
LAMBDA_RATIO = 0.7
FIRST_STEPS = 8
STEPS_PER_LAMBDA = 6
MOST_LAMBDAS = 20
STEPS_AFTER_SEARCH = 10
STEPS_FROM_SCRATCH = 60
# A user's liking for popular items is shrunk as if by this many ratings that show none.
POPULARITY_SHRINKAGE = 60.0
# Added to every count, or those who favour rarities would be sent to the one-vote items.
FEW_VOTES = 10


def train(
    ratings: Ratings,
    kind: str,
    settings: Settings,
    held_out: np.ndarray | None,
    rng: np.random.Generator,
) -> Training:
    """Choose λ on the rows ``held_out``, if there are any, and then train on all the rows."""
    trainer = Trainer(ratings if held_out is None else ratings.rows(~held_out), kind, settings, rng)
    lambda_, draft = settings.lambda_, None
    if held_out is not None:
        list(progress_bar(trainer.search(ratings.rows(held_out)), description="Choosing λ"))
        lambda_, draft = trainer.lambda_, trainer.factors()
        trainer.train_on(ratings)
    if lambda_ is None:
        lambda_ = FIRST_LAMBDA * trainer.vanishing_lambda()
    count = settings.max_iter or (STEPS_AFTER_SEARCH if draft else STEPS_FROM_SCRATCH)
    costs = list(progress_bar(trainer.steps(lambda_, count), description="Training", total=count))
    return Training(trainer.factors(), costs, trainer.trials, draft)


class Inputs(NamedTuple):
    """All that the cost reads besides X, W and b. The defaults are the shapes."""

    pairs: Any = tf.TensorSpec([None, 2], tf.int64)  # A movie i and a user j, for each rating.
    y: Any = tf.TensorSpec([None])
    item_means: Any = tf.TensorSpec([None])
    known: Any = tf.TensorSpec([None, None])  # The features that are not learned, if any.
    lambda_: Any = tf.TensorSpec([])
    lambda_b: Any = tf.TensorSpec([])
    groups: Any = ()  # For likes, from ``deal_groups``.


class Trainer:
    """X, W and b, and the Adam step that moves them, for any λ and any subset of the ratings.

    Ratings are standardised here, so that one learning rate suits any scale. ``lambda_``, the
    costs and the factors are all in the ratings' own units.
    """

    def __init__(
        self, ratings: Ratings, kind: str, settings: Settings, rng: np.random.Generator
    ) -> None:
        self.kind, self.settings, self.rng = kind, settings, rng
        self.centre, self.scale = 0.0, 1.0
        if kind == "ratings":
            self.centre, self.scale = float(ratings.y.mean()), float(ratings.y.std()) or 1.0
        self.trials: list[tuple[float, float]] = []  # (λ, held-out loss per rating)
        self.train_on(ratings)

        n, n_known = settings.n_components, int(settings.use_popularity)
        shapes = (len(ratings.items), n), (len(ratings.users), n_known + n)
        X, W = (0.05 * rng.standard_normal(shape, np.float32) for shape in shapes)
        b = (self.means.user / self.scale).astype(np.float32)
        self.variables = [tf.Variable(each) for each in (X, W, b)]
        # Every step sees all the ratings, so there is no noise for long averages to smooth.
        self.optimizer = keras.optimizers.Adam(beta_1=0.6, beta_2=0.95)
        self.optimizer.build(self.variables)
        # The number of ratings is left open, so that one trace serves the search and what follows.
        groups = (tf.TensorSpec([None, None], tf.int64),) * 2 if kind == "likes" else ()
        signature = Inputs(known=tf.TensorSpec([len(X), n_known]), groups=groups), tf.TensorSpec([])
        self.step = tf.function(self._step, autograph=False).get_concrete_function(*signature)

    def cost(self, inputs: Inputs, weight: float = 1.0) -> tf.Tensor:
        """``cofiCostFuncV`` or ``binary_cofi_cost``, restated for rows in place of a matrix.

        b is penalised too, and each rating counts ``weight`` times.
        """
        learned, W, b = self.variables
        X = tf.concat([inputs.known, learned], axis=1)
        means = tf.gather(inputs.item_means, inputs.pairs[:, 0])
        z = pair_predictions(X, W, b, inputs.pairs) + means  # w⁽ʲ⁾·x⁽ⁱ⁾ + b⁽ʲ⁾ + μᵢ, (ratings,)
        loss = squared_error if self.kind == "ratings" else cross_entropy
        J = weight * tf.reduce_sum(loss(z, inputs.y)) + l2_penalty(inputs.lambda_, X, W)
        J += l2_penalty(inputs.lambda_b, b)
        if self.kind == "likes":
            J += background_cost(X, W, b, inputs.item_means, *inputs.groups)
        return J

    def _step(self, inputs: Inputs, learning_rate: tf.Tensor) -> tf.Tensor:
        self.optimizer.learning_rate.assign(learning_rate)
        return optimizer_step(lambda: self.cost(inputs), self.variables, self.optimizer)

    def train_on(self, ratings: Ratings) -> None:
        """From now on, count these ratings: in the means as well as in the cost."""
        self.ratings = ratings
        self.means = starting_means(ratings, self.kind, self.settings.shrinkage)
        self.inputs = Inputs(
            *self._observed(ratings),
            item_means=tf.constant(self._standard(self.means.item)),
            lambda_b=tf.constant(self.means.user_shrinkage, tf.float32),
        )
        # One feature is known, not learned. The last row is for an item with no ratings.
        log_votes = np.log(FEW_VOTES + np.bincount(ratings.item, minlength=len(ratings.items) + 1))
        rated, n_known = log_votes[ratings.item], int(self.settings.use_popularity)
        # Where all items are about as popular, small differences must not be blown up.
        self.popularity = ((log_votes - rated.mean()) / max(rated.std(), 1))[:, None][:, :n_known]

    def set_lambda(self, lambda_: float) -> None:
        self.lambda_, standard = lambda_, lambda_ / self.scale
        # Scaled with λ, so that the penalty on its weight has the same effect at every λ.
        self.known = (self.popularity * (standard / POPULARITY_SHRINKAGE) ** 0.5).astype(np.float32)
        self.inputs = self.inputs._replace(
            known=tf.constant(self.known[:-1]), lambda_=tf.constant(standard, tf.float32)
        )

    def steps(self, lambda_: float, count: int) -> Iterator[float]:
        """Yield the cost at each of ``count`` steps, which get shorter towards the end."""
        self.set_lambda(lambda_)
        sizes = len(self.ratings.items), len(self.ratings.users), len(self.ratings)
        for step in range(count):
            if self.kind == "likes":
                self.inputs = self.inputs._replace(groups=deal_groups(*sizes, self.rng))
            rate = np.float32(self.settings.learning_rate * min(1, 1.6 * (1 - step / count)))
            cost = self.step(self.inputs, tf.convert_to_tensor(rate))
            yield finite_cost(cost, step) * self.scale**2

    def search(self, held_out: Ratings) -> Iterator[float]:
        """Lower λ, training on as it falls, until ``held_out`` stops gaining. See ``trials``."""
        (pairs, y), m = self._observed(held_out), len(self.ratings)
        lambda_, best, kept = FIRST_LAMBDA * self.vanishing_lambda(), (0.0, np.inf), []
        for _ in range(MOST_LAMBDAS):
            yield from self.steps(lambda_, STEPS_PER_LAMBDA if self.trials else FIRST_STEPS)
            judge = self.inputs._replace(pairs=pairs, y=y, lambda_=0.0, lambda_b=0.0)
            # Weighted up to as many rows as were trained on, which is what the background balances.
            cost = finite_cost(self.cost(judge, m / len(held_out)), STEPS_PER_LAMBDA)
            self.trials.append((lambda_, cost * self.scale**2 / m))
            if self.trials[-1][1] >= best[1]:
                break
            best, kept = self.trials[-1], [each.read_value() for each in self.variables]
            lambda_ *= LAMBDA_RATIO
        self.set_lambda(best[0])
        for variable, value in zip(self.variables, kept, strict=True):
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
        X, W, b = (each.numpy() for each in self.variables)
        # The last step may have blown up.
        finite_cost(l2_penalty(1.0, X, W, b), int(self.optimizer.iterations.numpy()))
        root, means = np.float32(self.scale**0.5), self.means
        X, W = np.hstack([self.known, with_blank_row(X)]) * root, with_blank_row(W) * root
        b = with_blank_row(b.astype(float) * self.scale)
        item_means = with_blank_row(means.item, means.overall)
        return Factors(self.kind, X, W, b, item_means, self.lambda_, means.user_shrinkage)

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
    rate = positive_rate(means.overall, len(ratings))
    item = special.logit(np.clip(means.item, rate / 20, 1 - (1 - rate) / 20))
    slope = rate * (1 - rate)  # Of the sigmoid: what one label says about a logit.
    user = np.clip(means.user / slope, -2, 2)
    return Means(float(special.logit(rate)), item, user, 0.0, means.user_shrinkage * slope)
